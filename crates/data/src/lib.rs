#![doc = include_str!("../README.md")]

#[cfg(feature = "datasets")]
pub mod datasets;
#[cfg(any(feature = "read", feature = "datasets"))]
mod error;
#[cfg(feature = "read")]
pub mod option_id;
#[cfg(feature = "synthetic")]
pub mod synthetic;

#[cfg(feature = "read")]
mod batch;
#[cfg(feature = "read")]
mod byte_stream;
#[cfg(feature = "read")]
mod cell;
#[cfg(feature = "read")]
mod column;
#[cfg(feature = "read")]
mod condition;
#[cfg(feature = "read")]
mod format;
#[cfg(feature = "read")]
mod input;
#[cfg(feature = "read")]
mod join;
#[cfg(feature = "read")]
mod label_map;
#[cfg(feature = "read")]
mod limits;
#[cfg(feature = "read")]
mod names;
#[cfg(feature = "read")]
mod options;
#[cfg(feature = "read")]
mod origin;
#[cfg(feature = "read")]
mod output;
#[cfg(feature = "read")]
mod request;
#[cfg(feature = "read")]
mod runs;
#[cfg(feature = "read")]
mod source;
#[cfg(feature = "read")]
mod table;
#[cfg(feature = "read")]
mod table_builder;
#[cfg(feature = "read")]
mod totals;

#[cfg(any(feature = "read", feature = "datasets"))]
pub use error::{Error, ErrorKind, Location, Position, Result, quote, quote_names};
#[cfg(feature = "arrow")]
pub use format::arrow::ArrowSource;
#[cfg(feature = "read")]
pub use {
    batch::{Batch, BatchSink, BatchSource, Projection, Schema},
    cell::label::LabelCase,
    cell::number::{Decimal, Rule},
    cell::timestamp::Timestamp,
    cell::value::Cell,
    column::feature::{Feature, InferredColumn},
    column::key_codes::KeyCodes,
    column::keys::Keys,
    column::label_space::LabelSpace,
    column::labels::Labels,
    column::tags::Tags,
    column::times::{TimeKind, Times},
    condition::Condition,
    input::Input,
    join::join_tables,
    label_map::validate_map,
    options::{Delimiter, Encoding, Mapping, ReadOptions},
    output::csv_writer::CsvWriter,
    output::directory::OutputDirectory,
    output::file::OutputFile,
    output::temporary::{OutputLock, remove_temporary_files},
    request::{ColumnHandle, Request},
    source::Source,
    table::Table,
};
