//! Intervals and paired tests on a test set of independent rows or groups.

use anyhow::Result;
use evalcore::{Evaluation, Metric};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rayon::prelude::*;

use crate::cell::Cell;
use crate::design::Design::{self, Counted, Grouped, Independent, Weighted};
use crate::experiment::{Case, Experiment, parse_metrics};
use crate::mode::Mode;
use crate::table::Quantity::{self, Coverage, FalsePositiveRate};
use crate::table::Table;
use crate::task::ErrorDistribution::{Laplace, Normal, Rounded, StudentT};
use crate::task::Task;

#[rustfmt::skip]
const DESIGNS: &[Design] = &[
    Independent(30), Independent(100), Independent(200), Independent(1000), Independent(5000),
    Weighted(400), Counted(10_000), Grouped(400, 10), Grouped(400, 100),
];
#[rustfmt::skip]
const MANY_CLASS_DESIGNS: &[Design] = &[
    Independent(100), Independent(300), Independent(1000), Independent(3000), Independent(10_000),
    Weighted(1000), Grouped(1000, 50),
];
const QUICK_DESIGNS: &[Design] = &[Independent(200), Weighted(200), Grouped(200, 25)];
const QUICK_MANY_CLASS_DESIGNS: &[Design] = &[Independent(300)];

#[rustfmt::skip]
const METRICS: &[Case] = &[
    ("normal errors", &[Task::regression(Normal, 0.6)], "mse mae r2 explained_variance median_ae mean_error mape wape pinball@0.9"),
    ("Laplace errors", &[Task::regression(Laplace, 0.6)], "mse r2"),
    ("t(5) errors", &[Task::regression(StudentT, 0.6)], "mse rmse mae r2"),
    ("tied errors", &[Task::regression(Rounded(0.0625), 0.6)], "median_ae"),
    ("2 classes, AUC 0.9", &[Task::binary(0.5, 1.81)], "accuracy precision f1 mcc kappa lr_positive roc_auc average_precision log_loss brier ece"),
    ("2 classes, overconfident", &[OVERCONFIDENT], "ece"),
    ("2 classes, AUC 0.97", &[Task::binary(0.5, 2.66)], "mcc roc_auc average_precision log_loss"),
    ("10% positive, AUC 0.9", &[Task::binary(0.1, 1.81)], "recall f1 fbeta@2 balanced_accuracy g_mean mcc lr_negative roc_auc average_precision log_loss brier ece"),
    ("2% positive, AUC 0.97", &[Task::binary(0.02, 2.66)], "f1 mcc roc_auc average_precision log_loss"),
    ("10 classes", &[Task::multiclass(10, 2.5)], "f1_macro f1_weighted precision_macro balanced_accuracy g_mean mcc top_k@3 log_loss roc_auc_ovr roc_auc_ovo ece"),
    ("5 grades, kappa 0.98", &[Task::Ordinal { error_scale: 0.3, random_fraction: 0.0 }], "kappa_linear kappa_quadratic"),
    ("5 grades, 2% random", &[Task::Ordinal { error_scale: 0.3, random_fraction: 0.02 }], "kappa_linear kappa_quadratic"),
    ("6 labels", &[Task::Multilabel { separation: 2.5 }], "accuracy hamming_loss f1_micro f1_macro f1_samples"),
];
const OVERCONFIDENT: Task =
    Task::Binary { positive_fraction: 0.5, separation: 1.81, logit_scale: 2.0 };

#[rustfmt::skip]
const DIFFERENCES: &[Case] = &[
    ("normal errors", &[Task::regression(Normal, 0.6), Task::regression(Normal, 0.7)], "mse mae r2 median_ae"),
    ("normal and t(5) errors", &[Task::regression(Normal, 0.6), Task::regression(StudentT, 0.6)], "mse mae median_ae"),
    ("tied errors", &[Task::regression(Rounded(0.0625), 0.6), Task::regression(Rounded(0.0625), 0.7)], "median_ae"),
    ("2 classes", &[Task::binary(0.5, 1.81), Task::binary(0.5, 1.5)], "accuracy f1 roc_auc log_loss"),
    ("10% positive", &[Task::binary(0.1, 1.81), Task::binary(0.1, 1.5)], "recall f1 mcc roc_auc average_precision"),
    ("10% positive, AUC 0.99", &[Task::binary(0.1, 3.3), Task::binary(0.1, 3.0)], "accuracy recall f1 mcc roc_auc average_precision"),
    ("2 classes, AUC 0.99 and 0.96", &[Task::binary(0.5, 3.3), Task::binary(0.5, 2.5)], "roc_auc"),
    ("10 classes", &[Task::multiclass(10, 2.5), Task::multiclass(10, 2.2)], "f1_macro"),
];

#[rustfmt::skip]
const EQUAL_MODELS: &[Case] = &[
    ("normal errors", &[Task::regression(Normal, 0.6); 2], "mse mae r2 median_ae"),
    ("t(5) errors", &[Task::regression(StudentT, 0.6); 2], "mse mae"),
    ("tied errors", &[Task::regression(Rounded(0.0625), 0.6); 2], "median_ae"),
    ("2 classes", &[Task::binary(0.5, 1.81); 2], "accuracy f1 roc_auc log_loss"),
    ("10% positive", &[Task::binary(0.1, 1.81); 2], "recall precision f1 mcc roc_auc average_precision"),
    ("10% positive, AUC 0.99", &[Task::binary(0.1, 3.3); 2], "roc_auc"),
    ("10 classes", &[Task::multiclass(10, 2.5); 2], "f1_macro"),
    ("6 labels", &[Task::Multilabel { separation: 2.5 }; 2], "f1_macro"),
];

const CLASS_AVERAGES: &str = "f1_macro precision_macro balanced_accuracy f1_weighted";

#[rustfmt::skip]
const MANY_CLASS_METRICS: &[Case] = &[
    ("50 balanced classes", &[Task::many_classes(50, 0.0, 0.7)], CLASS_AVERAGES),
    ("100 balanced classes", &[Task::many_classes(100, 0.0, 0.7)], CLASS_AVERAGES),
    ("1,000 balanced classes", &[Task::many_classes(1000, 0.0, 0.7)], CLASS_AVERAGES),
    ("50 long-tailed classes", &[Task::many_classes(50, 1.0, 0.7)], CLASS_AVERAGES),
    ("1,000 long-tailed classes", &[Task::many_classes(1000, 1.0, 0.7)], CLASS_AVERAGES),
    ("100 balanced labels", &[Task::many_labels(100, 0.0, 0.7)], "f1_macro recall_macro"),
    ("100 long-tailed labels", &[Task::many_labels(100, 1.0, 0.7)], "f1_macro recall_macro"),
];

#[rustfmt::skip]
const MANY_CLASS_DIFFERENCES: &[Case] = &[
    ("100 balanced classes", &[Task::many_classes(100, 0.0, 0.7), Task::many_classes(100, 0.0, 0.55)], "f1_macro balanced_accuracy"),
    ("50 long-tailed classes", &[Task::many_classes(50, 1.0, 0.7), Task::many_classes(50, 1.0, 0.55)], "f1_macro balanced_accuracy"),
];

#[rustfmt::skip]
const MANY_CLASS_EQUAL_MODELS: &[Case] = &[
    ("100 balanced classes", &[Task::many_classes(100, 0.0, 0.7); 2], "f1_macro balanced_accuracy"),
    ("1,000 balanced classes", &[Task::many_classes(1000, 0.0, 0.7); 2], "f1_macro balanced_accuracy"),
    ("1,000 long-tailed classes", &[Task::many_classes(1000, 1.0, 0.7); 2], "f1_macro balanced_accuracy"),
    ("100 long-tailed labels", &[Task::many_labels(100, 1.0, 0.7); 2], "f1_macro"),
];

pub(crate) fn simulate(mode: Mode, filter: &str) -> Result<Vec<Table>> {
    let designs = mode.select(DESIGNS, QUICK_DESIGNS);
    let many_class_designs = mode.select(MANY_CLASS_DESIGNS, QUICK_MANY_CLASS_DESIGNS);
    #[rustfmt::skip]
    let tables = [
        ("Test set: coverage of a metric", Coverage, METRICS, designs),
        ("Test set: coverage of a difference", Coverage, DIFFERENCES, designs),
        ("Test set: false positives", FalsePositiveRate, EQUAL_MODELS, designs),
        ("Many classes: coverage of a metric", Coverage, MANY_CLASS_METRICS, many_class_designs),
        ("Many classes: coverage of a difference", Coverage, MANY_CLASS_DIFFERENCES, many_class_designs),
        ("Many classes: false positives", FalsePositiveRate, MANY_CLASS_EQUAL_MODELS, many_class_designs),
    ];
    tables
        .into_iter()
        .map(|(title, quantity, cases, designs)| {
            simulate_table(title, quantity, cases, designs, mode, filter)
        })
        .collect()
}

fn simulate_table(
    title: &'static str,
    quantity: Quantity,
    cases: &[Case],
    designs: &[Design],
    mode: Mode,
    filter: &str,
) -> Result<Table> {
    let mut table = Table::new(title, quantity, designs);
    for &(case, tasks, metrics) in cases {
        table.add_rows(case, metrics, filter, |metrics| {
            let populations: Vec<_> = (0..tasks.len())
                .map(|index| tasks[index].generate_population(index, mode.population_size()))
                .collect::<Result<_, _>>()?;
            let metrics = parse_metrics(metrics)?;
            let simulate_design = |&design: &Design| {
                let empty_cell = Cell::new(design.row_count(), tasks[0].min_class_fraction());
                simulate_column(&populations, &metrics, design, mode, empty_cell)
            };
            designs.par_iter().map(simulate_design).collect()
        })?;
    }
    Ok(table)
}

/// Returns a cell for each of the `metrics`.
fn simulate_column(
    populations: &[Evaluation<'_>],
    metrics: &[Metric],
    design: Design,
    mode: Mode,
    empty_cell: Cell,
) -> Result<Vec<Cell>> {
    let frame_rows = Vec::from_iter(0..design.frame_size(mode.population_size()));
    let frames: Vec<_> =
        populations.iter().map(|model| model.select(&frame_rows)).collect::<Result<_, _>>()?;
    let mut experiment = Experiment::new(&frames, metrics, empty_cell)?;
    let mut rng = SmallRng::seed_from_u64(design.row_count() as u64);
    for _ in 0..mode.sample_count(design.row_count()) {
        let sample = design.draw_sample(frame_rows.len(), &mut rng);
        let models: Vec<_> =
            frames.iter().map(|frame| sample.select_from(frame)).collect::<Result<_, _>>()?;
        experiment.add_sample(&models)?;
    }
    Ok(experiment.cells)
}
