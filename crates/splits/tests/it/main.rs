//! Tests of the splitters through the public interface.

mod edge_cases;
mod errors;
mod fixtures;
mod golden;
mod properties;
mod scikit_learn;
