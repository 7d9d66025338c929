//! Model specs: learners described by text, such as `ridge:alpha=10`.

mod build;
mod error;
mod model_spec;

pub use build::{AnyLearner, Feature};
pub use error::SpecError;
pub use model_spec::ModelSpec;
