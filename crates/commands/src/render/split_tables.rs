//! The metrics on each split.

use evalcore::Level;
use report::{Cell, Document, Figure, Table, format_count};

use crate::results::{MetricResult, ModelComparison, ModelResult, SplitSizes};
use crate::text::format_quantity;

const MAX_LISTED_SPLIT_COUNT: usize = 20;
const MAX_PLOTTED_SPLIT_COUNT: usize = 1000;

/// Adds a table of each model's values on the splits called `split_names`, and a figure of them.
pub(super) fn write_split_tables(
    document: &mut Document,
    comparison: &ModelComparison,
    split_names: &[String],
) {
    if comparison.leave_one_out {
        return;
    }
    let models = &comparison.models;
    document.section(if split_names.len() == 1 {
        "Test and training rows"
    } else {
        "Over the splits"
    });
    for model in models {
        let table = create_split_table(model, split_names);
        document.table(if models.len() > 1 { table.with_title(&model.name) } else { table });
    }
    if (2..=MAX_PLOTTED_SPLIT_COUNT).contains(&split_names.len()) {
        let series = models.iter().filter_map(|model| {
            let values = model.metrics[0].1.splits.iter().map(|value| value.unwrap_or(f64::NAN));
            (values.len() > 0).then(|| (&model.name, values.collect::<Vec<_>>()))
        });
        document.figure(Figure::folds(&models[0].metrics[0].0.name, series));
    }
}

fn create_split_table(model: &ModelResult, split_names: &[String]) -> Table {
    let metric_names = model.metrics.iter().map(|(named, _)| &*named.name);
    let mut table = Table::new(["split"].into_iter().chain(metric_names));
    let lists_splits = split_names.len() <= MAX_LISTED_SPLIT_COUNT;
    let has_several_splits = split_names.len() > 1;
    if lists_splits {
        for (index, name) in split_names.iter().enumerate() {
            let title = if has_several_splits { name } else { "test" };
            push_row(&mut table, model, title, |result| result.splits.get(index).copied());
        }
    }
    if has_several_splits {
        if lists_splits {
            table.push_separator();
        }
        push_row(&mut table, model, "mean", |result| Some(result.value));
        push_row(&mut table, model, "pooled", |result| result.pooled);
        push_row(&mut table, model, "of means", |result| result.of_means);
    }
    push_row(&mut table, model, "train", |result| result.train);
    push_row(&mut table, model, ".632", |result| result.point_632.map(Some));
    push_row(&mut table, model, ".632+", |result| result.point_632_plus.map(Some));
    table
}

/// Appends a row with the figure that `select` returns for each metric, unless it applies to none.
fn push_row(
    table: &mut Table,
    model: &ModelResult,
    title: &str,
    select: impl Fn(&MetricResult) -> Option<Option<f64>>,
) {
    let results = model.metrics.iter().map(|(_, result)| result);
    if results.clone().all(|result| select(result).is_none()) {
        return;
    }
    let cells = results.map(|result| match select(result) {
        None => Cell::empty(),
        Some(Some(value)) => Cell::number(value),
        Some(None) => {
            Cell::undefined(result.undefined.as_deref().unwrap_or("it has no value on a split"))
        }
    });
    table.push([Cell::text(title)].into_iter().chain(cells).collect::<Vec<_>>());
}

/// Describes how the values of `model` and their intervals were aggregated over `splits`.
pub(super) fn describe_aggregation(
    splits: &[SplitSizes],
    model: &ModelResult,
    level: Level,
) -> String {
    let tested_count: usize = splits.iter().map(|split| split.test).sum();
    let (values, intervals) = match splits {
        [split] => {
            let train = format_quantity(split.train as f64, "row");
            (
                format!("Trained on {train} and tested on {}.", format_count(split.test as f64)),
                "those of the test rows",
            )
        }
        [first, ..] if tested_count == first.train + first.test => (
            "Each value is the mean over the folds.".to_owned(),
            "corrected for shared training rows",
        ),
        _ => (
            "Each value is the mean over the splits.".to_owned(),
            "corrected for shared training rows",
        ),
    };
    let has_intervals = model.metrics.iter().any(|(_, result)| result.interval.is_some());
    if has_intervals { format!("{values} The {level} intervals are {intervals}.") } else { values }
}
