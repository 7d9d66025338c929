//! Agreement with scikit-learn, imbalanced-learn, SciPy, statsmodels and mlxtend.

use evalcore::significance::{self as tests, Alternative, Friedman, PairedTTest, TestResult};
use evalcore::{Direction, Level, Metric, interval};
use serde_json::Value;

use crate::fixtures::{Columns, Kind, list_metric_variants, load_cases};

#[track_caller]
fn assert_agree(actual: &[f64], expected: &[f64], context: impl std::fmt::Debug) {
    let is_close = approx::relative_eq!(actual, expected, epsilon = 0.0, max_relative = 1e-9);
    assert!(is_close, "{context:?}: {actual:?} is not {expected:?}");
}

#[test]
fn every_metric_agrees_with_its_reference_weighted_and_not() {
    let mut checked = Vec::new();
    for case in load_cases() {
        let columns = Columns::new(&case.rows);
        let weighted = columns.weights.iter().any(|&weight| weight != 1.0);
        for (kind, name, expected) in case.values {
            let metric: Metric = name.parse().unwrap();
            let evaluation =
                if weighted { columns.weighted(kind) } else { columns.unweighted(kind) };
            assert_agree(&[evaluation.value(metric).unwrap()], &[expected], (kind, name));
            checked.push((metric, weighted));
        }
    }
    for required in list_metric_variants().flat_map(|metric| [(metric, false), (metric, true)]) {
        assert!(checked.contains(&required), "{required:?} has no reference case");
    }
}

#[test]
fn curves_agree_with_their_reference() {
    for case in load_cases() {
        let columns = Columns::new(&case.rows);
        let evaluation = columns.weighted(Kind::Scores);
        let ranking = evaluation.ranking().unwrap();
        let points =
            ranking.roc_curve().unwrap().skip(1).zip(ranking.precision_recall_curve().unwrap());
        let actual: Vec<_> =
            points.flat_map(|(a, b)| [a.threshold, a.fpr, a.tpr, b.precision, b.recall]).collect();
        assert_agree(&actual, case.curve.as_flattened(), "curve");
    }
}

#[test]
fn every_test_agrees_with_its_reference() {
    for line in include_str!("../reference/significance.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let function = case["function"].as_str().unwrap();
        let actual = run_function(function, case["arguments"].as_array().unwrap()).unwrap();
        assert_agree(&actual, &parse_numbers(&case["values"]), line);
    }
}

fn parse_numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

fn run_function(function: &str, arguments: &[Value]) -> evalcore::Result<Vec<f64>> {
    let count = |index: usize| arguments[index].as_u64().unwrap();
    let number = |index: usize| arguments[index].as_f64().unwrap();
    let list = |index: usize| parse_numbers(&arguments[index]);
    let to_values = |test: TestResult| vec![test.statistic, test.p_value];
    let with_interval = |t_test: PairedTTest| {
        let interval = t_test.interval(Level::default())?;
        t_test.test().map(|test| [to_values(test), vec![interval.low, interval.high]].concat())
    };
    Ok(match function {
        "mcnemar" => to_values(tests::mcnemar(count(0), count(1))),
        "mcnemar_chi_squared" => to_values(tests::mcnemar_chi_squared(count(0), count(1))),
        "wilson" => interval::wilson(count(0), count(1), Level::default())
            .map(|interval| vec![interval.low, interval.high])?,
        "binomial_test" => {
            let alternative = match arguments[3].as_str().unwrap() {
                "less" => Alternative::Less,
                "greater" => Alternative::Greater,
                _ => Alternative::TwoSided,
            };
            to_values(tests::binomial_test(count(0), count(1), number(2), alternative)?)
        }
        "paired" => with_interval(PairedTTest::paired(list(0), list(1))?)?,
        "stated" => with_interval(PairedTTest::one_sample(list(0), number(1))?)?,
        "five_by_two_t" => to_values(tests::five_by_two_t(list(0), list(1))?),
        "five_by_two_f" => to_values(tests::five_by_two_f(list(0), list(1))?),
        "wilcoxon" => to_values(tests::wilcoxon(list(0), list(1))?),
        "friedman" => {
            let shape = (arguments.len(), list(0).len());
            let scores = ndarray::Array2::from_shape_fn(shape, |(set, model)| list(set)[model]);
            let ranks = Friedman::new(&scores, Direction::Higher)?;
            let chi_squared = to_values(ranks.chi_squared());
            let f = to_values(ranks.iman_davenport()?);
            [&chi_squared, &f, ranks.mean_ranks()].concat()
        }
        "nemenyi_quantile" => {
            vec![tests::nemenyi_quantile(count(0) as usize, Level::new(number(1))?)?]
        }
        "holm" => tests::holm(list(0))?,
        "cochran_q" => {
            let labels: Vec<Vec<u8>> = serde_json::from_value(arguments.into()).unwrap();
            to_values(tests::cochran_q(&labels[0], &labels[1..])?)
        }
        other => panic!("no function is called {other}"),
    })
}
