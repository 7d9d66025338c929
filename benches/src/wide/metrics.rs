//! Every metric of the catalogue, alone and with its interval, and every test.

use anyhow::Result;
use ndarray::{Array1, Array2, Axis, stack};
use outsample::evalcore::multilabel::LabelSets;
use outsample::evalcore::significance::{self, Friedman, PairedTTest};
use outsample::evalcore::{
    self, Error, InputKind, MetricInfo, ScoreDesign, catalogue, compare_score_table,
};
use outsample::{Average, Direction, Evaluation, Level, Metric, Resampling};

use super::recorder::Recorder;
use super::series::Series;
use crate::data::Data;

/// The element type, memory layout and sampling design of the input.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Plain,
    Weights,
    Groups,
    F32,
    Strided,
    Text,
}

pub(super) fn list_series() -> Vec<Series> {
    use Layout::{F32, Groups, Plain, Strided, Text, Weights};
    let build_series = |name, input, layout, generate_data: fn(usize) -> Data| {
        Series::new(name, move |row_count, recorder| {
            time_metrics_in_layout(recorder, input, layout, generate_data(row_count))
        })
    };
    let build_values_series =
        |name, layout| build_series(name, InputKind::Values, layout, Data::generate_values);
    let build_labels_series =
        |name, layout, generate_data| build_series(name, InputKind::Labels, layout, generate_data);
    let build_scores_series =
        |name, layout, generate_data| build_series(name, InputKind::Scores, layout, generate_data);
    let build_clusters_series = |name, layout, generate_data| {
        build_series(name, InputKind::Clusters, layout, generate_data)
    };
    let build_classes_series = |name, layout, generate_data| {
        build_series(name, InputKind::ClassScores, layout, generate_data)
    };
    let build_features_series = |name, layout, generate_data| {
        build_series(name, InputKind::Features, layout, generate_data)
            .with_quadratic_complexity()
            .with_max_row_count(10_000)
    };
    vec![
        build_values_series("values", Plain),
        build_values_series("values/weights", Weights),
        build_values_series("values/groups", Groups),
        build_values_series("values/f32", F32),
        build_values_series("values/strided", Strided),
        build_labels_series("labels", Plain, |row_count| Data::generate_labels(row_count, 2)),
        build_labels_series("labels/weights", Weights, |row_count| {
            Data::generate_labels(row_count, 10)
        }),
        build_labels_series("labels/groups", Groups, |row_count| {
            Data::generate_labels(row_count, 10)
        }),
        build_labels_series("labels/strided", Strided, |row_count| {
            Data::generate_labels(row_count, 10)
        }),
        build_labels_series("labels/text", Text, |row_count| Data::generate_labels(row_count, 10)),
        build_labels_series("labels/1000-classes", Plain, |row_count| {
            Data::generate_labels(row_count, 1000)
        }),
        build_scores_series("scores", Plain, Data::generate_scores),
        build_scores_series("scores/weights", Weights, Data::generate_scores),
        build_scores_series("scores/groups", Groups, Data::generate_scores),
        build_scores_series("scores/f32", F32, Data::generate_scores),
        build_scores_series("scores/strided", Strided, Data::generate_scores),
        build_scores_series("scores/sorted", Plain, |row_count| Data {
            predicted: Array1::linspace(0.01, 0.99, row_count),
            ..Data::generate_scores(row_count)
        }),
        build_scores_series("scores/constant", Plain, |row_count| {
            Data::generate_scores(row_count).map_scores(|_| 0.25)
        }),
        build_scores_series("scores/tied", Plain, |row_count| {
            Data::generate_scores(row_count)
                .map_scores(|score| ((score * 99.0).floor() + 0.5) / 100.0)
        }),
        build_scores_series("scores/skewed", Plain, |row_count| {
            Data::generate_scores(row_count).map_scores(|score| score.powi(100))
        }),
        build_scores_series("scores/crowded", Plain, |row_count| {
            Data::generate_scores(row_count)
                .map_scores(|score| if score < 0.95 { 0.5 + 1e-9 * score } else { score })
        }),
        build_classes_series("probabilities", Plain, |row_count| {
            Data::generate_probabilities(row_count, 10)
        }),
        build_classes_series("probabilities/weights", Weights, |row_count| {
            Data::generate_probabilities(row_count, 10)
        }),
        build_classes_series("probabilities/1000-classes", Plain, |row_count| {
            Data::generate_probabilities(row_count, 1000.min(row_count / 5))
        })
        .with_max_row_count(20_000),
        Series::new("tags", time_multilabel_metrics),
        build_clusters_series("clusters", Plain, |row_count| Data::generate_labels(row_count, 10)),
        build_clusters_series("clusters/1000-classes", Plain, |row_count| {
            Data::generate_labels(row_count, 1000)
        }),
        build_features_series("features", Plain, |row_count| Data::generate_blobs(row_count, 8, 5)),
        build_features_series("features/1000-classes", Plain, |row_count| {
            Data::generate_blobs(row_count, 8, 1000.min(row_count / 5))
        }),
        build_features_series("features/500-columns", Plain, |row_count| {
            Data::generate_blobs(row_count, 500, 5)
        }),
        Series::new("tests", time_tests),
        Series::new("resampling", time_resampling).with_max_row_count(100_000),
    ]
}

/// Converts `data` to `layout`, and times every metric of `input` on it.
fn time_metrics_in_layout(
    recorder: &mut Recorder,
    input: InputKind,
    layout: Layout,
    data: Data,
) -> Result<()> {
    let data = match layout {
        Layout::Weights => data.with_weights(),
        Layout::Groups => data.with_groups(),
        _ => data,
    };
    recorder.register_data(&data)?;
    let Data { truth, predicted, labels, predicted_labels, matrix, .. } = &data;
    let f32_columns = [truth, predicted].map(|column| column.mapv(|value| value as f32));
    let float_matrices = [truth, predicted].map(duplicate_column);
    let integer_matrices = [labels, predicted_labels].map(duplicate_column);
    let floats = float_matrices.each_ref().map(|matrix| matrix.column(0));
    let integers = integer_matrices.each_ref().map(|matrix| matrix.column(0));
    let format_label = |&label: &i64| {
        if layout == Layout::Text { format!("class {label}") } else { String::new() }
    };
    let text = [labels, predicted_labels].map(|column| column.map(format_label));
    let codes = [labels, predicted_labels]
        .map(|column| Vec::from_iter(column.iter().map(|&label| label as u32)));
    let classes = Vec::from_iter(0..matrix.ncols() as i64);
    time_metrics(recorder, input, || {
        let evaluation = match (input, layout) {
            (InputKind::Values, Layout::F32) => {
                Evaluation::regression(&f32_columns[0], &f32_columns[1])
            }
            (InputKind::Values, Layout::Strided) => Evaluation::regression(&floats[0], &floats[1]),
            (InputKind::Values, _) => Evaluation::regression(truth, predicted),
            (InputKind::Labels, Layout::Text) => Evaluation::classification(&text[0], &text[1]),
            (InputKind::Labels, Layout::Strided) => {
                Evaluation::classification(integers[0], integers[1])
            }
            (InputKind::Labels, _) => Evaluation::classification(labels, predicted_labels),
            (InputKind::Scores, Layout::F32) => Evaluation::scores(labels, &f32_columns[1]),
            (InputKind::Scores, Layout::Strided) => Evaluation::scores(integers[0], &floats[1]),
            (InputKind::Scores, _) => Evaluation::scores(labels, predicted),
            (InputKind::ClassScores, _) => Evaluation::probabilities(labels, matrix, &classes),
            (InputKind::Clusters, _) => Evaluation::clustering(Some(&codes[0]), &codes[1], None),
            _ => Evaluation::clustering(None, &codes[0], Some(matrix.view())),
        }?;
        match layout {
            Layout::Weights => evaluation.with_weights(&data.weights),
            Layout::Groups => evaluation.with_groups(&data.groups),
            _ => Ok(evaluation),
        }
    })
}

/// Builds a row-major matrix with two copies of `column`, so that each is a strided view.
fn duplicate_column<T: Clone>(column: &Array1<T>) -> Array2<T> {
    Array2::from_shape_fn((column.len(), 2), |(row, _)| column[row].clone())
}

/// Times the multilabel metrics on rows with up to three of 20 labels.
fn time_multilabel_metrics(row_count: usize, recorder: &mut Recorder) -> Result<()> {
    let data = Data::generate_labels(row_count, 8000);
    recorder.register_data(&data)?;
    let build_label_sets = |column: &Array1<i64>| {
        LabelSets::new(column.iter().map(|label| [label % 20, label / 20 % 20, label / 400]))
    };
    let truth = build_label_sets(&data.labels);
    let predicted = build_label_sets(&data.predicted_labels);
    time_metrics(recorder, InputKind::LabelSets, || Evaluation::multilabel(&truth, &predicted))
}

/// Times each metric on a new evaluation, so that no cached summary is reused.
fn time_metrics<'a>(
    recorder: &mut Recorder,
    input: InputKind,
    build_evaluation: impl Fn() -> evalcore::Result<Evaluation<'a>>,
) -> Result<()> {
    let sample = build_evaluation()?;
    let is_binary = sample.as_encoded().is_some_and(|encoded| encoded.positive.is_some());
    let is_applicable = |&metric: &Metric| {
        let accepts = |input| metric.inputs().contains(&input);
        let has_scores = matches!(input, InputKind::Scores | InputKind::ClassScores);
        (accepts(input) || has_scores && accepts(InputKind::Probabilities))
            && sample.supports(metric)
            && (is_binary || !metric.requires_positive_class())
    };
    for metric in catalogue().iter().flat_map(MetricInfo::variants).filter(is_applicable) {
        // scikit-learn has no groups, and no weights for the one-vs-one AUC.
        let lacks_peer =
            sample.groups().is_some() || sample.weights().is_some() && metric == Metric::RocAucOvo;
        let peer_call = metric.info().scikit_learn.filter(|_| !lacks_peer);
        recorder
            .time_case(metric, peer_call, || allow_undefined(build_evaluation()?.value(metric)))?;
        let estimate = || allow_undefined(build_evaluation()?.estimate(metric, Level::default()));
        recorder.time_case(format_args!("{metric} with interval"), None, estimate)?;
    }
    Ok(())
}

/// Maps an undefined metric to `None`, because it is a valid result.
fn allow_undefined<T>(result: evalcore::Result<T>) -> evalcore::Result<Option<T>> {
    match result {
        Err(Error::Undefined(_)) => Ok(None),
        other => other.map(Some),
    }
}

fn time_tests(row_count: usize, recorder: &mut Recorder) -> Result<()> {
    let Data { truth: lhs, predicted: rhs, .. } = Data::generate_values(row_count);
    let data = Data { truth: lhs.clone(), predicted: rhs.clone(), ..Data::default() };
    recorder.register_data(&data)?;
    let table = stack![Axis(1), lhs, rhs, &lhs + &rhs - 50.0];
    let p_values = lhs.mapv(|value| 1.0 / (1.0 + value));
    let Data { labels, predicted: old, predicted_labels: old_labels, .. } =
        Data::generate_scores(row_count).with_predicted_labels();
    let new = &old * 0.9 + &p_values;
    let new_labels = new.mapv(|score| i64::from(score >= 0.5));
    let level = Level::default();
    let trial_count = row_count as u64;

    recorder
        .time_case("paired t", Some("ttest_rel"), || PairedTTest::paired(&lhs, &rhs)?.test())?;
    recorder.time_case("corrected t", Some("ttest_rel"), || {
        PairedTTest::corrected(&lhs, &rhs, 0.25)?.test()
    })?;
    let first_ten = [&lhs, &rhs].map(|scores| scores.slice_axis(Axis(0), (..10).into()));
    recorder
        .time_case("5 × 2 t", None, || significance::five_by_two_t(first_ten[0], first_ten[1]))?;
    recorder
        .time_case("5 × 2 F", None, || significance::five_by_two_f(first_ten[0], first_ten[1]))?;
    recorder.time_case("Wilcoxon", Some("wilcoxon"), || significance::wilcoxon(&lhs, &rhs))?;
    recorder.time_case("pairwise Wilcoxon", None, || {
        compare_score_table(&table, ScoreDesign::IndependentDatasets, level)
    })?;
    recorder.time_case("Friedman", Some("friedmanchisquare"), || {
        Friedman::new(&table, Direction::Higher).map(|test| test.chi_squared())
    })?;
    recorder.time_case("Nemenyi", Some("studentized_range"), || {
        significance::nemenyi_quantile(3, level)
    })?;
    recorder.time_case("Holm", None, || significance::holm(&p_values))?;
    recorder.time_case("binomial", Some("binomtest"), || {
        significance::binomial_test(
            trial_count * 3 / 10,
            trial_count,
            0.31,
            significance::Alternative::TwoSided,
        )
    })?;
    recorder.time_case("McNemar", None, || {
        significance::count_discordant(&labels, &old_labels, &new_labels)
            .map(|(lhs, rhs)| significance::mcnemar(lhs, rhs))
    })?;
    recorder.time_case("Cochran's Q", None, || {
        significance::cochran_q(&labels, &[&old_labels, &new_labels, &labels])
    })?;
    for metric in [Metric::RocAuc, Metric::AveragePrecision, Metric::LogLoss] {
        recorder.time_case(format_args!("difference in {metric}"), None, || {
            Evaluation::scores(&labels, &old)?.compare(
                &Evaluation::scores(&labels, &new)?,
                metric,
                level,
            )
        })?;
    }
    for metric in [Metric::Accuracy, Metric::F1(Average::Macro)] {
        let build_evaluation = |predicted| Evaluation::classification(&labels, predicted);
        recorder.time_case(format_args!("difference in {metric}"), None, || {
            build_evaluation(&old_labels)?.compare(&build_evaluation(&new_labels)?, metric, level)
        })?;
    }
    Ok(())
}

/// Times the bootstrap and the permutation test with 200 resamples, on each of their code paths.
fn time_resampling(row_count: usize, recorder: &mut Recorder) -> Result<()> {
    let values = Data::generate_values(row_count);
    let scores = Data::generate_scores(row_count).with_predicted_labels().with_groups();
    recorder.register_data(&values)?;
    let [other_values, other_scores] =
        [&values, &scores].map(|data| data.predicted.mapv(|value| value.powf(0.99)));
    let evaluate_values = |predicted| Evaluation::regression(&values.truth, predicted);
    let evaluate_scores = |predicted| Evaluation::scores(&scores.labels, predicted);
    let evaluate_labels = |predicted| Evaluation::classification(&scores.labels, predicted);
    let evaluate_grouped_scores =
        |predicted| evaluate_scores(predicted)?.with_groups(&scores.groups);
    let pairs = [
        (
            "",
            [evaluate_values(&values.predicted)?, evaluate_values(&other_values)?],
            &[Metric::Mse, Metric::R2, Metric::MedianAe][..],
        ),
        (
            "",
            [evaluate_scores(&scores.predicted)?, evaluate_scores(&other_scores)?],
            &[Metric::RocAuc, Metric::AveragePrecision, Metric::Ece],
        ),
        (
            "",
            [evaluate_labels(&scores.predicted_labels)?, evaluate_labels(&scores.labels)?],
            &[Metric::Mcc],
        ),
        (
            " by group",
            [evaluate_grouped_scores(&scores.predicted)?, evaluate_grouped_scores(&other_scores)?],
            &[Metric::RocAuc],
        ),
    ];
    let resampling = Resampling::new().resamples(200);
    for (suffix, [lhs, rhs], metrics) in &pairs {
        for &metric in *metrics {
            recorder.time_case(format_args!("BCa of {metric}{suffix}"), None, || {
                resampling.interval(lhs, metric)
            })?;
            recorder.time_case(format_args!("permutations of {metric}{suffix}"), None, || {
                resampling.permutation_test(lhs, rhs, metric)
            })?;
        }
    }
    Ok(())
}
