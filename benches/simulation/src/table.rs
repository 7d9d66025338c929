//! Simulation results, their goals and their Markdown form.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::Result;

use crate::cell::Cell;

/// The percentage that a table compares with its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// The percentage of the 95% intervals that contain the true value.
    Coverage,
    /// The percentage of the samples in which a test at 5% rejects a true null hypothesis.
    FalsePositiveRate,
}

impl Quantity {
    /// Returns the percentages that meet the goal.
    pub fn goal(self) -> RangeInclusive<f64> {
        match self {
            Self::Coverage => 93.0..=100.0,
            Self::FalsePositiveRate => 0.0..=7.0,
        }
    }

    /// Returns the numerator and the denominator of this quantity in `cell`.
    pub fn get_counts(self, cell: &Cell) -> (usize, usize) {
        match self {
            Self::Coverage => cell.coverage_counts(),
            Self::FalsePositiveRate => cell.rejection_counts(),
        }
    }

    /// Returns the fraction of the samples in `cell` that have an interval or a p-value.
    fn compute_defined_fraction(self, cell: &Cell) -> f64 {
        match self {
            Self::Coverage => cell.coverage_counts().1 as f64 / cell.sample_count() as f64,
            Self::FalsePositiveRate => cell.p_value_fraction(),
        }
    }

    /// Returns this quantity in `cell` as a percentage with one decimal, or `None` if too few
    /// samples have an interval or a p-value to measure it.
    pub fn compute_percentage(self, cell: &Cell) -> Option<f64> {
        let (numerator, denominator) = self.get_counts(cell);
        (self.compute_defined_fraction(cell) >= MIN_DEFINED_FRACTION)
            .then(|| (1000.0 * numerator as f64 / denominator as f64).round() / 10.0)
    }
}

/// A cell with an interval or a p-value in a smaller fraction of its samples is shown as `none`.
const MIN_DEFINED_FRACTION: f64 = 0.05;

/// The results of several cases under several conditions.
pub struct Table {
    /// The heading.
    pub title: &'static str,
    /// The percentage that is compared with the goal.
    pub quantity: Quantity,
    /// The names of the conditions.
    pub columns: Vec<String>,
    /// The results.
    pub rows: Vec<Row>,
}

/// The results of one metric or test in one case.
pub struct Row {
    /// The kind of data.
    pub case: &'static str,
    /// The metric or the test.
    pub subject: &'static str,
    /// One cell for each column.
    pub cells: Vec<Cell>,
}

impl Table {
    pub(crate) fn new(
        title: &'static str,
        quantity: Quantity,
        columns: impl IntoIterator<Item: ToString>,
    ) -> Self {
        let columns = columns.into_iter().map(|column| column.to_string()).collect();
        Self { title, quantity, columns, rows: Vec::new() }
    }

    /// Adds a row for each of the space-separated `subjects` of `case` that matches `filter`.
    ///
    /// `simulate` receives the matching subjects and returns their cells, indexed by column and then
    /// by subject. It is not called if none matches.
    pub(crate) fn add_rows(
        &mut self,
        case: &'static str,
        subjects: &'static str,
        filter: &str,
        simulate: impl FnOnce(&[&str]) -> Result<Vec<Vec<Cell>>>,
    ) -> Result<()> {
        let matches_filter = |subject: &&str| {
            let names = format!("{} {case} {subject}", self.title).to_lowercase();
            filter.to_lowercase().split_whitespace().all(|word| names.contains(word))
        };
        let subjects: Vec<_> = subjects.split(' ').filter(matches_filter).collect();
        if !subjects.is_empty() {
            let columns = simulate(&subjects)?;
            self.rows.extend(subjects.into_iter().enumerate().map(|(index, subject)| Row {
                case,
                subject,
                cells: columns.iter().map(|cells| cells[index].clone()).collect(),
            }));
        }
        Ok(())
    }

    /// Writes `percentage / width / power`, as far as `cell` has them.
    fn write_cell(&self, f: &mut fmt::Formatter<'_>, cell: &Cell) -> fmt::Result {
        let Some(percentage) = self.quantity.compute_percentage(cell) else {
            return write!(f, "none");
        };
        if cell.is_small {
            write!(f, "({percentage:.0})")?;
        } else if self.quantity.goal().contains(&percentage) {
            write!(f, "{percentage:.1}")?;
        } else {
            write!(f, "**{percentage:.1}**")?;
        }
        if self.quantity == Quantity::Coverage {
            match cell.relative_width() {
                Some(width) => write!(f, " / {width:.2}")?,
                None => write!(f, " / -")?,
            }
            if let (rejection_count, test_count @ 1..) = cell.rejection_counts() {
                write!(f, " / {:.0}", 100.0 * rejection_count as f64 / test_count as f64)?;
            }
        }
        let defined_fraction = self.quantity.compute_defined_fraction(cell);
        if defined_fraction < 0.99 {
            write!(f, " [{:.0}%]", 100.0 * defined_fraction)?;
        }
        Ok(())
    }
}

/// Formats the table as a Markdown section. A miss is bold, a small sample is in parentheses, and
/// the percentage of samples with a result is in square brackets if it is below 99.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "### {}\n", self.title)?;
        writeln!(f, "| Case | | {} |", self.columns.join(" | "))?;
        writeln!(f, "|---|---|{}", "--:|".repeat(self.columns.len()))?;
        let mut previous_case = "";
        for Row { case, subject, cells } in &self.rows {
            write!(f, "| {} | {subject} |", if *case == previous_case { "" } else { case })?;
            for cell in cells {
                write!(f, " ")?;
                self.write_cell(f, cell)?;
                write!(f, " |")?;
            }
            writeln!(f)?;
            previous_case = case;
        }
        Ok(())
    }
}
