//! The options that control how input files are parsed.

use outsample_data::{Condition, Decimal, Delimiter, Encoding, LabelCase, Mapping, ReadOptions};

/// The options of every command that reads a table.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadingOptions {
    /// Keep the rows that meet this condition, such as "price<50"; also <= > >= = !=; repeatable
    #[arg(long, value_name = "CONDITION")]
    pub r#where: Vec<Condition>,
    /// Drop the rows with a missing value in a column in use, and count them
    #[arg(long)]
    pub drop_missing: bool,
    /// Rename a label in the truth and the predictions; repeatable
    #[arg(long, value_name = "OLD=NEW", allow_hyphen_values = true)]
    pub map: Vec<Mapping>,
    /// Whether labels that differ only in case are distinct (keep) or the same (fold)
    #[arg(long, value_name = "keep|fold")]
    pub label_case: Option<LabelCase>,
    /// The field delimiter. Default: detected
    #[arg(long, value_name = "C")]
    pub delimiter: Option<Delimiter>,
    /// The decimal separator. Default: detected
    #[arg(long, value_name = ".|,")]
    pub decimal: Option<Decimal>,
    /// The text encoding, such as windows-1252 or gbk. Default: UTF-8
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The first row is data; the columns are named 1, 2, ...
    #[arg(long)]
    pub no_header: bool,
}

impl ReadingOptions {
    /// Returns the reader's configuration. `known_column` is a column that the command requires,
    /// which distinguishes the header from a title above it.
    pub(crate) fn to_read_options(&self, known_column: Option<&str>) -> ReadOptions {
        ReadOptions {
            delimiter: self.delimiter,
            decimal: self.decimal,
            encoding: self.encoding,
            sheet: self.sheet.clone(),
            no_header: self.no_header,
            known_column: known_column.map(str::to_owned),
            drop_missing: self.drop_missing,
            label_case: self.label_case,
            map: self.map.clone(),
            conditions: self.r#where.clone(),
        }
    }
}
