//! Detection of a final row that holds the sums or means of the rows above it.

use std::ops::Range;

/// The number of final rows that are checked for a label, since `Total` may precede `Average`.
const MAX_SUMMARY_ROWS: usize = 3;

/// A row with a label such as `Total`.
#[derive(Clone, Debug)]
pub(crate) struct SummaryRow {
    pub(crate) row: usize,
    pub(crate) label: String,
}

/// Returns those of the last of `rows` whose first text cell is a summary label that no other of
/// `rows` has in that column. `get_cell` takes a row and a column.
pub(crate) fn find_summary_rows<'a>(
    rows: Range<usize>,
    column_count: usize,
    get_cell: impl Fn(usize, usize) -> &'a [u8],
) -> Vec<SummaryRow> {
    let starts_with_letter =
        |cell: &[u8]| matches!(cell.trim_ascii_start(), [b'A'..=b'Z' | b'a'..=b'z' | 0x80.., ..]);
    let find_label = |row| {
        let column = (0..column_count).find(|&column| starts_with_letter(get_cell(row, column)))?;
        let cell = get_cell(row, column);
        let label = str::from_utf8(cell).ok().filter(|label| is_summary_label(label))?;
        let is_unique = rows.clone().all(|other| other == row || get_cell(other, column) != cell);
        is_unique.then(|| SummaryRow { row, label: label.trim().into() })
    };
    rows.clone().skip(rows.len().saturating_sub(MAX_SUMMARY_ROWS)).filter_map(find_label).collect()
}

fn is_summary_label(text: &str) -> bool {
    const TOTAL_WORDS: [&str; 12] = [
        "total",
        "totals",
        "subtotal",
        "sum",
        "totale",
        "totaal",
        "gesamt",
        "summe",
        "итого",
        "合计",
        "总计",
        "合計",
    ];
    const OTHER_LABELS: [&str; 5] = ["mean", "average", "avg", "all", "overall"];
    let text = text.to_lowercase();
    let words: Vec<_> = text
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    match words[..] {
        [word] if OTHER_LABELS.contains(&word) => true,
        _ => words.len() <= 3 && words.iter().any(|word| TOTAL_WORDS.contains(word)),
    }
}

/// One column of a row-major matrix of numbers. NaN is a cell that is not a number.
#[derive(Clone, Copy)]
pub(crate) struct StridedColumn<'a> {
    pub(crate) values: &'a [f64],
    pub(crate) stride: usize,
}

impl StridedColumn<'_> {
    fn get(self, row: usize) -> f64 {
        self.values[row * self.stride]
    }

    fn iter_numbers(self, rows: Range<usize>) -> impl Iterator<Item = f64> + Clone {
        rows.map(move |row| self.get(row)).filter(|value| !value.is_nan())
    }
}

/// Returns whether the value in `row` is the sum or the mean of `data_rows`, up to the rounding of
/// displayed values.
pub(crate) fn holds_sum_or_mean(
    column: StridedColumn<'_>,
    data_rows: Range<usize>,
    row: usize,
) -> bool {
    let numbers = column.iter_numbers(data_rows);
    let count = numbers.clone().count();
    let sum: f64 = numbers.clone().sum();
    let range =
        numbers.clone().fold(f64::NEG_INFINITY, f64::max) - numbers.fold(f64::INFINITY, f64::min);
    let value = column.get(row);
    count >= 2
        && ((value - sum).abs() < 0.005 * sum.abs()
            || (value - sum / count as f64).abs() < 0.01 * range)
}

/// Returns whether the last of `rows` holds column sums although it has no label. That takes more
/// evidence: two different exact sums of at least four nonzero terms, and most columns agreeing.
pub(crate) fn ends_with_sums(columns: &[StridedColumn<'_>], rows: Range<usize>) -> bool {
    const MIN_TERM_COUNT: usize = 4;
    let Some(last_row) = rows.clone().next_back() else { return false };
    let find_sum = |column: &StridedColumn<'_>| {
        let value = column.get(last_row);
        let terms = column.iter_numbers(rows.start..last_row).filter(|&term| term != 0.0);
        // The first test fails within a few rows on ordinary data, which avoids a pass over it.
        let is_sum = terms.clone().all(|term| term.abs() < value.abs())
            && terms.clone().count() >= MIN_TERM_COUNT
            && (terms.sum::<f64>() - value).abs() <= 1e-6 * value.abs();
        is_sum.then_some(value)
    };
    let sums: Vec<_> = columns.iter().filter_map(find_sum).collect();
    2 * sums.len() > columns.len() && sums.iter().any(|&sum| sum != sums[0])
}
