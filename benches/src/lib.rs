//! The benchmarks and their two reports.
//!
//! [`targets`] defines each benchmark once, for criterion and for [`side_by_side`], which times it
//! against the peer libraries in `peers/`. [`wide`] sweeps every other operation over input sizes
//! and shapes.
//!
//! A debug build is a smoke test: it runs everything once on a few rows.

#![expect(clippy::missing_errors_doc, reason = "every error ends the run with its message")]

mod command;
mod data;
mod memory;
mod paths;
mod peers;
pub mod side_by_side;
mod table_writer;
pub mod targets;
mod timing;
pub mod wide;
