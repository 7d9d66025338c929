//! The commands, called as functions on tables in memory.

mod column_roles;
mod compare;
mod fixtures;
mod fold_parity;
mod labels;
mod probabilities;
mod results;
