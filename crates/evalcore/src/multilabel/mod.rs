//! Metrics of predicted sets of labels.
//!
//! ```
//! use evalcore::multilabel::{Multilabel, LabelSets};
//! use evalcore::{Average, Metric};
//!
//! let truth = LabelSets::new([vec!["art", "news"], vec!["sport"]]);
//! let predicted = LabelSets::new([vec!["news"], vec!["sport"]]);
//! let counts = Multilabel::new(&truth, &predicted)?;
//! assert_eq!(counts.value(Metric::Accuracy)?, 0.5);
//! assert_eq!(counts.value(Metric::Recall(Average::Samples))?, 0.75);
//! # Ok::<(), evalcore::Error>(())
//! ```

mod indicators;
mod label_sets;
mod outcomes;
mod summary;

pub use indicators::Indicators;
pub use label_sets::LabelSets;
pub(crate) use outcomes::{LabelOutcomes, Outcome};
pub use summary::Multilabel;
