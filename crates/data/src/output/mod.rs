//! Writers of delimited text, and files and directories that are replaced atomically.

pub(crate) mod csv_writer;
pub(crate) mod directory;
pub(crate) mod file;
pub(crate) mod row_copier;
pub(crate) mod temporary;
