//! Linear classifiers that minimise ½‖w‖² + c·Σ loss, with an unpenalised intercept.

mod classes;
mod design_block;
mod fitted;
mod interior_point;
mod logistic;
mod newton;
mod softmax_loss;
mod svm;

pub use logistic::Logistic;
pub use svm::LinearSvm;
