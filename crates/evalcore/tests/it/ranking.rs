//! Rankings, their areas and their thresholds.

use std::assert_matches;

use approx::assert_relative_eq;
use evalcore::ranking::{Ranking, ScoreCounts, ThresholdRule, roc_auc};
use evalcore::{Error, Evaluation, InputError, Metric, Undefined};
use rand::prelude::*;

/// Score distributions that together exercise every path of the sort.
const SCORE_GENERATORS: [fn(&mut StdRng) -> f64; 8] = [
    |rng| rng.random(),
    |rng| rng.random_range(-3.0..3.0),
    |rng| f64::from(rng.random_range(-4..5)) * [1.0, -1.0].choose(rng).unwrap(),
    |rng| f64::from(rng.random_range(0..30_000)),
    |rng| 1.0 - rng.random::<f64>().powi(40),
    |rng| f64::from_bits(rng.random::<u64>() & !(1 << 52)),
    |rng| [1.0, 1.7e9].choose(rng).unwrap() * (1.0 + 1e-9 * rng.random::<f64>()),
    |rng| *[0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, rng.random()].choose(rng).unwrap(),
];

fn count_scores_naively(truth: &[bool], scores: &[f64], weights: &[f64]) -> Vec<ScoreCounts> {
    let mut rows: Vec<_> = (0..truth.len()).filter(|&row| weights[row] > 0.0).collect();
    rows.sort_by(|&a, &b| scores[b].partial_cmp(&scores[a]).unwrap());
    let counts = |tied: &[usize]| {
        let weight =
            |class| tied.iter().filter(|&&row| truth[row] == class).map(|&row| weights[row]).sum();
        ScoreCounts { score: scores[tied[0]], positives: weight(true), negatives: weight(false) }
    };
    rows.chunk_by(|&a, &b| scores[a] == scores[b]).map(counts).collect()
}

#[test]
fn every_sort_path_matches_a_comparison_sort() {
    let rng = &mut StdRng::seed_from_u64(1);
    for (generate_score, row_count) in SCORE_GENERATORS
        .iter()
        .flat_map(|generate_score| [40, 3000, 50_000].map(|n| (generate_score, n)))
    {
        let truth: Vec<bool> = (0..row_count).map(|_| rng.random()).collect();
        let scores: Vec<f64> = (0..row_count).map(|_| generate_score(rng)).collect();
        let weights: Vec<f64> = (0..row_count).map(|_| f64::from(rng.random_range(0..4))).collect();
        let ranking = Ranking::new(&truth, &scores).unwrap();
        assert!(ranking.score_counts().eq(count_scores_naively(
            &truth,
            &scores,
            &vec![1.0; row_count]
        )));
        assert_eq!(ranking.distinct_score_count(), ranking.score_counts().count());

        let score_counts: Vec<_> =
            Ranking::weighted(&truth, &scores, &weights).unwrap().score_counts().collect();
        assert!(score_counts == count_scores_naively(&truth, &scores, &weights));
    }
}

#[test]
fn a_bucket_too_large_for_the_cache_is_sorted_too() {
    // Two tight clusters far apart; the odd rows of each are positive.
    let score = |row: u32| f64::from(row * 7 % 600_001) + if row < 60_000 { 1e15 } else { 1e12 };
    let scores: Vec<_> = (0..600_000).map(score).collect();
    let ranking = Ranking::new(vec![true; scores.len()], &scores).unwrap();
    assert_eq!(ranking.distinct_score_count(), scores.len());
    assert!(ranking.score_counts().is_sorted_by(|a, b| a.score > b.score));
}

#[test]
fn merged_batches_equal_one_ranking() {
    let rng = &mut StdRng::seed_from_u64(2);
    let truth: Vec<bool> = (0..20_000).map(|_| rng.random()).collect();
    let scores: Vec<f64> = truth.iter().map(|_| SCORE_GENERATORS[3](rng)).collect();
    let mut merged = Ranking::default();
    for (batch, (truth, scores)) in truth.chunks(100).zip(scores.chunks(100)).enumerate() {
        merged.merge(&Ranking::new(truth, scores).unwrap());
        if batch % 70 == 0 {
            assert_eq!(merged.positives() + merged.negatives(), 100.0 * (batch + 1) as f64);
        }
    }
    assert!(merged.score_counts().eq(Ranking::new(&truth, &scores).unwrap().score_counts()));
}

#[test]
fn the_scale_of_the_weights_does_not_matter() {
    for scale in [1e-300, 1.0, 1e300] {
        let weights = [3.0, 2.0, 1.0, 4.0, 2.0, 1.0].map(|weight| weight * scale);
        let scores = [0.7, 0.7, 0.4, 0.4, 0.1, 0.9];
        let ranking = Ranking::weighted([1, 0, 1, 0, 0, 1], scores, weights).unwrap();
        assert_relative_eq!(ranking.roc_auc().unwrap(), 0.825, max_relative = 1e-14);
        assert_eq!(ranking.threshold(ThresholdRule::Youden), Ok(0.7));
    }
}

#[test]
fn the_positive_class_is_never_guessed() {
    let scores = [0.1, 0.9, 0.5];
    assert_eq!(roc_auc([-1, 1, -1], scores), Ok(1.0));
    assert_eq!(roc_auc([1, 2, 1], scores), Err(Error::PositiveClassRequired));
    assert_eq!(roc_auc([0, 1, 2], scores), Err(Error::PositiveClassRequired));
    assert_eq!(roc_auc([0, 0, 0], scores), Err(Undefined::NoPositives.into()));
    assert_eq!(Ranking::weighted([0, 1, 2], scores, [1.0, 1.0, 0.0]).unwrap().roc_auc(), Ok(1.0));
    assert_eq!(Ranking::for_class(["a", "b", "c"], scores, &"c").unwrap().roc_auc(), Ok(0.5));
}

#[test]
fn a_missing_score_is_named_with_its_row() {
    for row_count in [10, 60_000] {
        let mut scores = vec![0.5; row_count];
        scores[row_count - 2] = f64::NAN;
        let message = roc_auc(vec![true; row_count], scores).unwrap_err().to_string();
        assert_eq!(
            message,
            format!("`scores` contains NaN at row {}: it must be a number", row_count - 2)
        );
    }
}

#[test]
fn each_rule_chooses_its_threshold() {
    let ranking = Ranking::new([0, 1, 1, 0, 0, 1, 0], [7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0]).unwrap();
    for (text, threshold) in [
        ("0.25", 0.25),
        ("youden", 5.0),
        ("f1", 5.0),
        ("recall:0.3", 6.0),
        ("recall:1", 2.0),
        ("cost:fp=1,fn=10", 2.0),
        ("cost:fp=10,fn=1", f64::INFINITY),
    ] {
        let rule: ThresholdRule = text.parse().unwrap();
        assert_eq!((rule.to_string().as_str(), ranking.threshold(rule)), (text, Ok(threshold)));
    }
    for text in ["", "nan", "best", "recall:90", "cost:fp=1", "cost:fp=1,fp=2", "cost:fp=0,fn=1"] {
        assert_matches!(
            text.parse::<ThresholdRule>(),
            Err(InputError::Setting { argument: "threshold", .. }),
            "{text}"
        );
    }
}

#[test]
fn a_tie_across_the_boundary_gains_in_proportion() {
    let ranking = Ranking::new([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1]).unwrap();
    assert_eq!(
        [0.25, 0.5, 1.0].map(|fraction| ranking.gain_at(fraction).unwrap()),
        [0.5, 0.75, 1.0]
    );
    assert_eq!(ranking.lift_at(0.5), Ok(1.5));
}

#[test]
fn tied_scores_share_one_threshold() {
    let constant = Ranking::new([1, 0, 0, 0, 0], [0.4; 5]).unwrap();
    assert_eq!(
        [constant.roc_auc(), constant.average_precision(), constant.ks()],
        [Ok(0.5), Ok(0.2), Ok(0.0)]
    );
    for tie in [[0.0, -0.0], [f64::INFINITY; 2], [-1.5e308; 2]] {
        assert_eq!(roc_auc([1, 0], tie), Ok(0.5));
    }
}

#[test]
fn scores_that_differ_at_all_are_ranked_and_never_flipped() {
    for [low, high] in
        [[0.0, 5e-324], [-5e-324, 0.0], [1f64.next_down(), 1.0], [f64::MAX, f64::INFINITY]]
    {
        assert_eq!(
            [roc_auc([0, 1], [low, high]), roc_auc([1, 0], [low, high])],
            [Ok(1.0), Ok(0.0)]
        );
    }
}

#[test]
fn the_areas_over_many_chunks_follow_their_definitions() {
    let rng = &mut StdRng::seed_from_u64(3);
    let truth: Vec<bool> = (0..150_000).map(|_| rng.random()).collect();
    // Scores above zero are distinct, and those below it tie.
    let mut draw = |positive: &bool| match rng.random::<f64>() + f64::from(*positive) / 4.0 - 0.4 {
        score if score < 0.0 => (score * 1e4).floor(),
        score => score,
    };
    let scores: Vec<f64> = truth.iter().map(&mut draw).collect();
    let ranking = Ranking::new(&truth, &scores).unwrap();
    let mut true_positives = 0.0;
    let mut false_positives = 0.0;
    let mut pairs = 0.0;
    let mut precisions = 0.0;
    for counts in count_scores_naively(&truth, &scores, &vec![1.0; truth.len()]) {
        pairs += counts.negatives * (true_positives + counts.positives / 2.0);
        (true_positives, false_positives) =
            (true_positives + counts.positives, false_positives + counts.negatives);
        precisions += counts.positives * true_positives / (true_positives + false_positives);
    }
    assert_eq!(ranking.roc_auc(), Ok(pairs / (true_positives * false_positives)));
    crate::assert_near(ranking.average_precision(), precisions / true_positives);
}

#[test]
fn presorted_area_equals_the_area_of_the_reweighted_rows() {
    let rng = &mut StdRng::seed_from_u64(4);
    let metrics = [Metric::RocAuc, Metric::AveragePrecision];
    for (generate_score, metric) in
        SCORE_GENERATORS.iter().flat_map(|generator| metrics.map(|metric| (generator, metric)))
    {
        let truth: Vec<bool> = (0..60).map(|_| rng.random()).collect();
        let scores: Vec<f64> = (0..60).map(|_| generate_score(rng)).collect();
        let weights: Vec<f64> = (0..60).map(|_| f64::from(rng.random_range(0..4))).collect();
        let copies: Vec<u32> = (0..60).map(|_| rng.random_range(0..3)).collect();
        let counts = Vec::from_iter(copies.iter().copied().map(f64::from));
        let model = Evaluation::scores(&truth, &scores).unwrap().with_weights(&weights).unwrap();
        let area = model.presort_area(metric).unwrap();
        crate::assert_near(
            area.value(&copies),
            model.with_counts(&counts).unwrap().value(metric).unwrap(),
        );
        assert_eq!(area.value(&[0; 60]), Err(Undefined::NoPositives.into()));
        assert_matches!(area.value(&[1]), Err(Error::Input(InputError::Length { .. })));
    }
}
