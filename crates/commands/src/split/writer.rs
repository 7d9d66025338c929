//! Copies the rows of the input by split, with every cell unchanged.

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use outsample_base::message;
use outsample_data::{self as data, Delimiter, OutputDirectory, Source, quote};
use splits::Splits;

use super::result::SplitIndices;
use crate::error::{Error, ErrorKind, Result};
use crate::option_id::{FORMAT, OUT};

const MAX_ADDED_COLUMN_COUNT: usize = 1000;
const MAX_FILE_PAIR_COUNT: usize = 1000;

/// The input of `split` and its splits.
#[derive(Debug)]
pub struct SplitWriter {
    source: Source,
    splits: Splits,
    row_numbers: Arc<[usize]>,
}

/// A row's part in one split or one round of folds.
#[derive(Clone, Copy)]
enum Assignment {
    Fold(u32),
    Train { copy_count: u32 },
    Test,
}

impl fmt::Display for Assignment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fold(number) => write!(formatter, "{number}"),
            Self::Train { copy_count: 0 } => formatter.write_str("unused"),
            Self::Train { copy_count: 1 } => formatter.write_str("train"),
            Self::Train { copy_count } => write!(formatter, "train*{copy_count}"),
            Self::Test => formatter.write_str("test"),
        }
    }
}

impl SplitWriter {
    pub(super) fn new(source: Source, splits: Splits, row_numbers: Arc<[usize]>) -> Self {
        Self { source, splits, row_numbers }
    }

    /// Writes all rows to `output`, whose `path` chooses the delimiter, with their assignments added.
    ///
    /// Folds add the column `fold`, from 1. Other splits add `split`, which holds `train`, `test`,
    /// `unused`, or `train*K` for a row drawn K times. Repeats add a numbered column each.
    ///
    /// # Errors
    ///
    /// If reading or writing fails, a cell cannot be written unchanged, there would be too many
    /// columns, or a new column's name is taken.
    pub fn write_assignments(
        &mut self,
        output: impl Write + Send,
        path: Option<&Path>,
    ) -> Result<()> {
        let (stem, splits_per_column) =
            self.splits.fold_count().map_or(("split", 1), |count| ("fold", count));
        let names: Vec<_> = match self.splits.len() / splits_per_column {
            1 => vec![stem.to_owned()],
            count @ ..=MAX_ADDED_COLUMN_COUNT => {
                (1..=count).map(|number| format!("{stem}_{number}")).collect()
            }
            count => {
                let message = format!(
                    "these splits would add {count} columns, and the limit is {MAX_ADDED_COLUMN_COUNT}"
                );
                return Err(Error::new(ErrorKind::LimitExceeded, message)
                    .with_hint(message!["pass ", FORMAT.with_value("json")]));
            }
        };
        if let Some(existing) = names.iter().find_map(|name| self.source.find_column(name)) {
            let message = format!("there already is a column {}", quote(existing));
            return Err(Error::new(ErrorKind::Data(data::ErrorKind::DuplicateColumn), message)
                .with_source(self.source.name())
                .with_hint(message![
                    "rename it, or give ",
                    OUT,
                    " a directory for train and test files"
                ]));
        }
        let mut columns =
            vec![vec![Assignment::Train { copy_count: 0 }; self.row_numbers.len()]; names.len()];
        for (index, split) in self.splits.iter().enumerate() {
            let assignments = &mut columns[index / splits_per_column];
            if self.splits.fold_count().is_some() {
                let fold = Assignment::Fold((index % splits_per_column) as u32 + 1);
                split.test().iter().for_each(|&row| assignments[row] = fold);
                continue;
            }
            split.test().iter().for_each(|&row| assignments[row] = Assignment::Test);
            for copies in split.train().chunk_by(|lhs, rhs| lhs == rhs) {
                assignments[copies[0]] = Assignment::Train { copy_count: copies.len() as u32 };
            }
        }
        let added_columns: Vec<_> =
            names.iter().map(String::as_str).zip(columns.iter().map(Vec::as_slice)).collect();
        let delimiter = self.source.delimiter().choose_for_path(path);
        Ok(self.source.write_rows(output, delimiter, &self.row_numbers, &added_columns)?)
    }

    /// Writes a train and a test file for each split to `directory`: all of them, or none. No file
    /// replaces one of `protected_paths`.
    ///
    /// # Errors
    ///
    /// If reading or writing fails, a cell cannot be written unchanged, there are too many splits, or
    /// the directory has files of an earlier split that these would not replace.
    pub fn write_to_directory(
        &mut self,
        directory: &Path,
        protected_paths: &[impl AsRef<Path>],
    ) -> Result<()> {
        let split_count = self.splits.len();
        if split_count > MAX_FILE_PAIR_COUNT {
            let message = format!(
                "{split_count} splits are too many for two files each; the limit is {MAX_FILE_PAIR_COUNT}"
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message).with_hint(message![
                "give ",
                OUT,
                " a .csv file, which gets a column of fold numbers"
            ]));
        }
        let delimiter = self.source.delimiter();
        let extension = if delimiter == Delimiter::TAB { "tsv" } else { "csv" };
        let format_file_name = |part: &str, number: Option<usize>| match number {
            Some(number) => format!("{part}_{number}.{extension}"),
            None => format!("{part}.{extension}"),
        };
        let stale_numbers: &[_] =
            if split_count == 1 { &[Some(1)] } else { &[None, Some(split_count + 1)] };
        let mut stale_paths =
            stale_numbers.iter().map(|&number| directory.join(format_file_name("test", number)));
        if let Some(path) = stale_paths.find(|path| path.exists()) {
            let kind = ErrorKind::Data(data::ErrorKind::Io(std::io::ErrorKind::AlreadyExists));
            return Err(Error::new(
                kind,
                "this file is from another split, and would be mistaken for part of this one",
            )
            .with_source(path.display())
            .with_hint(message!["give ", OUT, " another directory, or empty this one"]));
        }
        let mut output = OutputDirectory::create(directory, protected_paths)?;
        for (split, number) in self.splits.iter().zip(1..) {
            let SplitIndices { train, test } = SplitIndices::new(&split, &self.row_numbers);
            for (part, rows) in [("train", train), ("test", test)] {
                let mut file = output
                    .create_file(&format_file_name(part, (split_count > 1).then_some(number)))?;
                self.source.write_subset(&mut file, delimiter, &rows)?;
                file.commit()?;
            }
        }
        Ok(output.commit()?)
    }
}
