//! The table and the text form of a [`Validation`].

use std::fmt;

use evalcore::Interval;
use report::{Cell, Document, Style, Table};

use super::result::Validation;
use crate::aggregation::MetricSummary;
use crate::metric_value::MetricValue;
use crate::task::Supervised;

/// The maximum number of splits that have a table row each.
const MAX_LISTED_SPLIT_COUNT: usize = 20;

type ValueGetter = fn(&MetricSummary) -> Option<MetricValue>;

/// The rows below the mean. A row is omitted if no metric has a value for it.
const OPTIONAL_ROWS: [(&str, ValueGetter); 5] = [
    ("pooled", |summary| (summary.splits.len() > 1).then_some(summary.pooled)),
    ("of means", |summary| summary.of_means.filter(|_| summary.splits.len() > 1)),
    ("train", |summary| summary.train),
    (".632", |summary| Some(summary.bootstrap?.map(|estimates| estimates.point_632))),
    (".632+", |summary| Some(summary.bootstrap?.map(|estimates| estimates.point_632_plus))),
];

impl<T: Supervised> Validation<T> {
    /// Returns a table with a column for each metric, and rows for the splits (if there are at most
    /// 20) and the aggregates.
    pub fn to_table(&self) -> Table {
        let names = self.metrics.iter().map(|summary| summary.name.as_str());
        let mut table = Table::new(std::iter::once("split").chain(names));
        let create_row = |title: &str, create_cell: &dyn Fn(&MetricSummary) -> Cell| {
            let cells = self.metrics.iter().map(create_cell);
            Vec::from_iter(std::iter::once(title.into()).chain(cells))
        };
        if (2..=MAX_LISTED_SPLIT_COUNT).contains(&self.splits.len()) {
            for (index, split) in self.splits.iter().enumerate() {
                let title = (split.index + 1).to_string();
                table
                    .push(create_row(&title, &|summary| summary.splits.get(index).copied().into()));
            }
            table.push_separator();
        }
        table.push(create_row(if self.splits.len() > 1 { "mean" } else { "test" }, &|summary| {
            let bounds = summary.interval.ok().map(Interval::bounds);
            summary.mean.map_or_else(Cell::undefined, |mean| Cell::estimate(mean, bounds))
        }));
        for (title, get_value) in OPTIONAL_ROWS {
            if self.metrics.iter().any(|summary| get_value(summary).is_some()) {
                table.push(create_row(title, &|summary| get_value(summary).into()));
            }
        }
        table
    }
}

impl<T: Supervised> fmt::Display for Validation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { row_count, level, .. } = self;
        let mut document = Document::new(match self.splits.len() {
            1 => {
                format!("One split of {row_count} rows, with {level} intervals from its test rows")
            }
            split_count => {
                format!(
                    "{split_count} splits of {row_count} rows, with corrected {level} intervals"
                )
            }
        });
        document.table(self.to_table());
        f.write_str(&document.to_text(&Style::new().with_digits(f.precision())))
    }
}
