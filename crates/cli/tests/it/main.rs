//! The binary, run as a user runs it. The examples in the docs check its text output.

mod classifiers;
mod files;
mod fixtures;
mod lessons;
mod outputs;
mod score;
mod split;
mod stored;
mod training;
mod verdicts;
