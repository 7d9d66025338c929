use std::fmt;

use evalcore::classification::{ClassCounts, Confusion};
use evalcore::multilabel::Multilabel;
use evalcore::{Average, Error, InputError, Label, Metric, Result};
use outsample_base::escape_unprintable;
use unicode_width::UnicodeWidthStr;

use crate::cell::{Cell, CellValue};
use crate::number_format::{MAX_DECIMALS, format_count};
use crate::table::Table;

const COLUMN_NAMES: [&str; 4] = ["precision", "recall", "f1-score", "support"];
/// A wider class name overflows its column instead of widening every line.
const MAX_NAME_WIDTH: usize = 80;

/// Precision, recall, F1 and support for each class, and their averages.
///
/// Its `Display` has the layout of scikit-learn's `classification_report`. An undefined per-class
/// value counts as 0 in the averages, so it is printed as 0 with a footnote that gives the cause.
///
/// ```
/// use evalcore::classification::Confusion;
/// use report::ClassificationReport;
///
/// let counts = Confusion::new([1, 0, 1, 1, 0], [1, 0, 1, 0, 0])?;
/// let report = ClassificationReport::new(&counts).with_names(["ham", "spam"])?.with_digits(3);
/// assert_eq!(format!("\n{report}"), "
///               precision    recall  f1-score   support
///
///          ham      0.667     1.000     0.800         2
///         spam      1.000     0.667     0.800         3
///
///     accuracy                          0.800         5
///    macro avg      0.833     0.833     0.800         5
/// weighted avg      0.867     0.800     0.800         5
/// ");
/// # Ok::<(), evalcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClassificationReport<'a, L: Label> {
    counts: Counts<'a, L>,
    class_names: Vec<String>,
    digits: Option<usize>,
}

#[derive(Clone, Debug)]
enum Counts<'a, L: Label> {
    SingleLabel(&'a Confusion<L>),
    Multilabel(&'a Multilabel<L>),
}

impl<'a, L: Label> ClassificationReport<'a, L> {
    /// Creates the report of `confusion`. If its counts are weighted, so is the report.
    ///
    /// [`Confusion::with_labels`] selects and orders the classes. If it excludes a class, the micro
    /// average replaces accuracy.
    pub fn new(confusion: &'a Confusion<L>) -> Self {
        Self::from_counts(Counts::SingleLabel(confusion), confusion.averaged_labels())
    }

    /// Creates the report of multilabel `counts`, which includes the micro and samples averages.
    pub fn multilabel(counts: &'a Multilabel<L>) -> Self {
        Self::from_counts(Counts::Multilabel(counts), counts.averaged_labels())
    }

    fn from_counts(counts: Counts<'a, L>, labels: &[L]) -> Self {
        Self { counts, class_names: labels.iter().map(Label::name).collect(), digits: None }
    }

    /// Sets the display `names` of the classes, in the order of the report's rows.
    ///
    /// # Errors
    ///
    /// [`InputError::Length`] if the number of `names` differs from the number of classes.
    pub fn with_names(self, names: impl IntoIterator<Item: Into<String>>) -> Result<Self> {
        let class_names: Vec<String> = names.into_iter().map(Into::into).collect();
        InputError::check_length("names", class_names.len(), self.class_names.len())?;
        Ok(Self { class_names, ..self })
    }

    /// Sets the number of decimals. By default `Display` has 2, and the table follows its document.
    pub fn with_digits(self, digits: usize) -> Self {
        Self { digits: Some(digits), ..self }
    }

    /// Converts the report to a table for a [`Document`](crate::Document).
    pub fn to_table(&self) -> Table {
        let build_row = |name: &str, values: [Cell; 3], support| {
            [Cell::text(name)].into_iter().chain(values).chain([Cell::count(support)])
        };
        // The counts of the reported classes come first.
        let class_counts = match self.counts {
            Counts::SingleLabel(counts) => counts.class_counts(),
            Counts::Multilabel(counts) => counts.class_counts(),
        };
        let mut table = Table::new(["class"].into_iter().chain(COLUMN_NAMES));
        table.digits = self.digits;
        let mut total_support = 0.0;
        for (name, counts) in self.class_names.iter().zip(class_counts) {
            table.push(build_row(name, compute_class_cells(counts), counts.support()));
            total_support += counts.support();
        }
        table.push_separator();
        for (name, values) in self.compute_average_rows() {
            table.push(build_row(name, values, total_support));
        }
        table
    }

    fn compute_average_rows(&self) -> Vec<(&'static str, [Cell; 3])> {
        let compute_cell = |metric| {
            let value = match self.counts {
                Counts::SingleLabel(counts) => counts.value(metric),
                Counts::Multilabel(counts) => counts.value(metric),
            };
            Cell::from(value.map_err(format_cause))
        };
        let compute_cells = |average| {
            [Metric::Precision(average), Metric::Recall(average), Metric::F1(average)]
                .map(compute_cell)
        };
        let first_row = match self.counts {
            Counts::SingleLabel(counts) if self.class_names.len() == counts.labels().len() => {
                ("accuracy", [Cell::empty(), Cell::empty(), compute_cell(Metric::Accuracy)])
            }
            _ => ("micro avg", compute_cells(Average::Micro)),
        };
        let mut rows = vec![
            first_row,
            ("macro avg", compute_cells(Average::Macro)),
            ("weighted avg", compute_cells(Average::Weighted)),
        ];
        if let Counts::Multilabel(_) = self.counts {
            rows.push(("samples avg", compute_cells(Average::Samples)));
        }
        rows
    }
}

/// Computes the precision, recall and F1 cells of one class.
fn compute_class_cells(counts: &ClassCounts) -> [Cell; 3] {
    let build_cell = |value: Result<f64>, undefined_cause: &str| match value {
        Ok(value) => Cell::number(value),
        Err(_) => Cell::number(0.0)
            .with_note(format!("undefined and counted as 0: the class {undefined_cause}")),
    };
    [
        build_cell(counts.precision(), "is never predicted"),
        build_cell(counts.recall(), "is not in the truth"),
        build_cell(counts.f1(), "is on no row"),
    ]
}

fn format_cause(error: Error) -> String {
    match error {
        Error::Undefined(cause) => cause.to_string(),
        error => error.to_string(),
    }
}

impl<L: Label> fmt::Display for ClassificationReport<'_, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits.unwrap_or(2).min(MAX_DECIMALS);
        let format_cell = |cell: &Cell| match cell.value {
            CellValue::Text(ref name) => escape_unprintable(name).into(),
            CellValue::Number { value, .. } => format!("{value:.digits$}"),
            CellValue::Count(support) => format_count(support).replace(',', ""),
            CellValue::Undefined => "undefined".into(),
            CellValue::Empty | CellValue::PValue(_) => String::new(),
        };
        let rows = self.to_table().rows;
        let name_widths = rows.iter().map(|row| format_cell(&row.cells[0]).width());
        let name_width = name_widths.filter(|&width| width <= MAX_NAME_WIDTH).max().unwrap_or(0);
        let value_width = 9.max(digits + 2);

        let header = COLUMN_NAMES.map(|name| format!(" {name:>value_width$}")).concat();
        writeln!(f, "{:name_width$} {header}\n", "")?;
        let mut notes = Vec::new();
        for row in &rows {
            if row.follows_separator {
                writeln!(f)?;
            }
            let name = format_cell(&row.cells[0]);
            write!(f, "{}{name} ", " ".repeat(name_width.saturating_sub(name.width())))?;
            // A footnote marker replaces the space before the next column.
            let mut separator = ' ';
            for cell in &row.cells[1..] {
                write!(f, "{separator}{:>value_width$}", format_cell(cell))?;
                separator = if cell.note.is_some() { '*' } else { ' ' };
                notes.extend(cell.note.as_ref().filter(|note| !notes.contains(note)));
            }
            writeln!(f)?;
        }
        if !notes.is_empty() {
            writeln!(f)?;
        }
        notes.iter().try_for_each(|note| writeln!(f, "* {note}"))
    }
}
