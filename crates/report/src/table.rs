use crate::cell::Cell;

/// Creates a `Vec` of [`Cell`]s from values of mixed types.
///
/// ```
/// assert_eq!(report::row!["setosa", 0.98, 50_usize].len(), 3);
/// ```
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => {
        ::std::vec![$($crate::Cell::from($cell)),*]
    };
}

/// Rows of [`Cell`]s under a header. Its `Display` is aligned text.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Table {
    pub(crate) title: Option<String>,
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Row>,
    pub(crate) key_column_count: usize,
    pub(crate) digits: Option<usize>,
    has_pending_separator: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Row {
    pub(crate) cells: Vec<Cell>,
    pub(crate) follows_separator: bool,
}

impl Table {
    /// Creates a table with the column names in `header` and no rows.
    pub fn new(header: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            title: None,
            header: header.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
            key_column_count: 1,
            digits: None,
            has_pending_separator: false,
        }
    }

    /// Sets the `title` above the table. It also identifies the table in CSV.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Sets the number of leading columns that identify a row. The default is 1.
    ///
    /// They form the `row` field in CSV, and are repeated when a wide table is split.
    pub fn with_key_column_count(self, key_column_count: usize) -> Self {
        Self { key_column_count, ..self }
    }

    /// Sets the number of decimals that applies if the [`Style`](crate::Style) sets none.
    pub fn with_digits(self, digits: usize) -> Self {
        Self { digits: Some(digits), ..self }
    }

    /// Appends `rows`.
    pub fn with_rows(
        mut self,
        rows: impl IntoIterator<Item: IntoIterator<Item: Into<Cell>>>,
    ) -> Self {
        for row in rows {
            self.push(row);
        }
        self
    }

    /// Appends `row`. A short row is padded with empty cells, and a long row adds unnamed columns.
    pub fn push(&mut self, row: impl IntoIterator<Item: Into<Cell>>) -> &mut Self {
        let cells: Vec<Cell> = row.into_iter().map(Into::into).collect();
        self.header.resize(self.header.len().max(cells.len()), String::new());
        let follows_separator = std::mem::take(&mut self.has_pending_separator);
        self.rows.push(Row { cells, follows_separator });
        self
    }

    /// Adds a separator before the next row, for example before totals.
    pub fn push_separator(&mut self) -> &mut Self {
        self.has_pending_separator = true;
        self
    }
}
