//! Confidence intervals.
//!
//! [`Evaluation::estimate`](crate::Evaluation::estimate) gives any metric's default interval. The
//! functions here take counts or scores that are already computed.

mod adjustment;
mod bootstrap;
mod dependence;
mod design;
mod estimate;
mod groups;
mod hoeffding;
mod influence;
mod jackknife;
mod level;
mod moments;
mod proportion;
mod resampled;
mod serial;
mod transform;
mod variance;

pub use adjustment::VarianceAdjustment;
pub use bootstrap::{bca, percentile};
pub use dependence::{Dependence, SerialDependence};
pub(crate) use design::SamplingDesign;
pub use estimate::{Estimate, Interval, IntervalMethod};
pub(crate) use groups::{GroupSums, apply_variance_floor, compute_group_moments, sum_by_group};
pub use hoeffding::{hoeffding_margin, hoeffding_rows};
pub(crate) use influence::Influence;
pub(crate) use jackknife::{JackknifeEstimate, compute_corrected_range, compute_jackknife_moments};
pub use level::Level;
pub(crate) use moments::{InfluenceMoments, PowerSums, SamplingError};
pub use proportion::wilson;
pub(crate) use proportion::{
    TrialStatistic, bonett_price_interval, compute_effective_size, wilson_interval,
};
pub use resampled::corrected_t_interval;
pub(crate) use transform::Transform;
