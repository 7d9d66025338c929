//! Metrics of how scores rank the rows: curves, their areas, and thresholds.
//!
//! A higher score means "more likely positive", and a score at or above a threshold is predicted
//! positive. Tied scores are one threshold, and infinite scores rank like any other.
//!
//! ```
//! use evalcore::ranking::{Ranking, ThresholdRule};
//!
//! let ranking = Ranking::new([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])?; // sorts once
//! assert_eq!(ranking.roc_auc()?, 0.75);
//! assert_eq!(ranking.threshold(ThresholdRule::F1)?, 0.35);
//! # Ok::<(), evalcore::Error>(())
//! ```

mod curves;
mod few_scores;
mod influence;
mod interval;
mod key;
mod metrics;
mod presorted;
mod radix;
mod rows;
mod score_counts;
mod sort;
mod sorted_scores;
mod summary;
mod threshold;
mod threshold_counts;
mod trapezoid;

pub use curves::{GainPoint, PrecisionRecallPoint, RocPoint};
pub(crate) use influence::DerivativeTable;
pub(crate) use interval::compute_extreme_auc_interval;
pub use metrics::{average_precision, ks, roc_auc};
pub use presorted::PresortedArea;
pub use score_counts::ScoreCounts;
pub use summary::Ranking;
pub use threshold::ThresholdRule;
pub use threshold_counts::ThresholdCounts;
pub use trapezoid::trapezoid_area;
