//! Baselines, slices and all-pairs comparisons. Expected values are from exact arithmetic.

use std::assert_matches;

use evalcore::significance::{SignedRankSums, signed_rank_sums};
use evalcore::{
    BaselinePrediction, Error, Evaluation, InputError, InputKind, Level, Metric, PairedTest,
    ScoreDesign, Undefined, compare_evaluations, compare_score_table, estimate_slices,
    evaluate_baseline,
};
use ndarray::array;

use crate::assert_near;

#[test]
fn mean_baseline_has_an_r2_of_exactly_zero() {
    let truth = [0.1, 0.7, 0.2, 1e3 / 7.0, 0.3];
    let weights = [1.0, 2.0, 0.1, 3.0, 7.0];
    let model = Evaluation::regression(&truth, &truth).unwrap().with_weights(&weights).unwrap();
    let baseline = evaluate_baseline(&[&model], &[Metric::R2, Metric::Accuracy]).unwrap().unwrap();
    assert_eq!(baseline.values, [Ok(0.0), Err(Undefined::MissingInput(InputKind::Labels))]);

    let constant = Evaluation::regression(&[2.0; 3], &[1.0; 3]).unwrap();
    let baseline = evaluate_baseline(&[&constant], &[Metric::R2]).unwrap().unwrap();
    assert_eq!(baseline.prediction, BaselinePrediction::Mean(2.0));
    assert_eq!(baseline.values, [Err(Undefined::ConstantTruth)]);
}

#[test]
fn majority_baseline_predicts_the_weighted_priors() {
    let model = Evaluation::classification([0, 0, 1], [1, 1, 1]).unwrap();
    let model = model.with_counts(&[1.0, 1.0, 6.0]).unwrap();
    let metrics = [Metric::Accuracy, Metric::RocAuc, Metric::Brier];
    let baseline = evaluate_baseline(&[&model], &metrics).unwrap().unwrap();
    assert_eq!(baseline.prediction, BaselinePrediction::MajorityClass(1));
    assert_eq!(baseline.values, [Ok(0.75), Ok(0.5), Ok(0.75 * 0.25)]);

    let probabilities = array![[1.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
    let model = Evaluation::probabilities([0, 1], &probabilities, [0, 1, 2]).unwrap();
    let baseline = evaluate_baseline(&[&model], &[Metric::Brier]).unwrap().unwrap();
    assert_eq!(baseline.prediction, BaselinePrediction::MajorityClass(0));
    assert_eq!(baseline.values, [Ok(0.5)]);
}

#[test]
fn slices_use_their_own_rows_and_counts() {
    let model = Evaluation::regression(&[1.0, 2.0, 3.0], &[2.0, 7.0, 6.0]).unwrap();
    let model = model.with_counts(&[3.0, 2.0, 1.0]).unwrap();
    let estimate =
        |codes| estimate_slices(&[&model], &[Metric::Mae, Metric::R2], codes, 2, Level::default());
    let slices = estimate(&[1, 0, 1]).unwrap();
    let summaries = slices.iter().map(|slice| (slice.row_count, slice.models[0][0].unwrap().value));
    assert!(summaries.eq([(2.0, 5.0), (4.0, 1.5)]));
    assert_eq!(slices[0].models[0][1], Err(Undefined::ConstantTruth));
    assert_matches!(estimate(&[0, 1, 2]), Err(Error::Input(InputError::Value { row: 2, .. })));
}

#[test]
fn holm_adjusts_over_the_pairs_that_have_a_p_value() {
    let truth = [1; 8];
    let [best, middle, worst] = [8, 6, 0].map(|correct_count| {
        Evaluation::classification(
            truth,
            std::array::from_fn::<_, 8, _>(|row| i32::from(row < correct_count)),
        )
        .unwrap()
    });
    let scores_only = Evaluation::scores(truth, &[0.5; 8]).unwrap();
    let models = [&best, &middle, &worst, &scores_only];
    let pairs =
        compare_evaluations(&models, &[Metric::Accuracy], Level::default()).unwrap().remove(0);
    // The exact McNemar p-values of 2, 8 and 6 discordant rows are 2⁻¹, 2⁻⁷ and 2⁻⁵.
    for (index, expected) in [(0, 0.5), (1, 3.0 / 128.0), (3, 2.0 / 32.0)] {
        assert_near(Ok(pairs[index].p_adjusted.unwrap()), expected);
        assert_eq!(pairs[index].is_significant(Level::default()), index == 1);
    }
    assert_eq!((pairs[2].a, pairs[2].b, pairs[2].p_adjusted), (0, 3, None));
    assert_eq!(pairs[2].comparison, Err(Undefined::MissingInput(InputKind::Labels)));
}

#[test]
fn table_of_fold_scores_uses_the_corrected_t_test() {
    let scores = array![[0.81, 0.78], [0.84, 0.83], [0.79, 0.75], [0.86, 0.855], [0.83, 0.805]];
    let design = ScoreDesign::ResampledSplits { test_to_train: 0.25 };
    let comparison =
        compare_score_table(&scores, design, Level::default()).unwrap()[0].comparison.unwrap();
    assert_eq!(comparison.test, PairedTest::CorrectedT);
    assert_near(Ok(comparison.difference.value), 0.022);
    assert_near(Ok(comparison.p_value.unwrap()), 0.08509506183944382);
}

#[test]
fn signed_rank_sums_drop_zeros_and_average_ties() {
    let sums = signed_rank_sums([5.0, 1.0, 2.0, 9.0], [4.0, 2.0, 2.0, 1.0]);
    assert_eq!(sums, Ok(SignedRankSums { positive: 4.5, negative: 1.5 }));
}
