use evalcore::Direction;

/// The expected fraction of distinct rows in a large bootstrap sample, as the estimators round it.
const IN_BAG_FRACTION: f64 = 0.632;

/// Estimates that combine the pessimistic out-of-bag value, whose models are trained on 63.2% of
/// the rows, with the optimistic value on the training rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BootstrapEstimates {
    /// The mean over the bootstrap samples of the value on the out-of-bag rows.
    pub out_of_bag: f64,
    /// The value of a model that is trained and evaluated on all rows.
    pub apparent: f64,
    /// The value of that model's predictions paired with every row's truth. Above about 500 rows,
    /// a fixed random subset of the pairs is used.
    pub no_information: f64,
    /// Efron's .632 estimate: 0.368 × `apparent` + 0.632 × `out_of_bag`. It is optimistic for a
    /// learner that interpolates its training rows.
    pub point_632: f64,
    /// Efron and Tibshirani's .632+ estimate, which moves toward `out_of_bag` as that approaches
    /// `no_information`.
    pub point_632_plus: f64,
}

impl BootstrapEstimates {
    pub(crate) fn new(
        out_of_bag: f64,
        apparent: f64,
        no_information: f64,
        direction: Direction,
    ) -> Self {
        let apparent_weight = 1.0 - IN_BAG_FRACTION;
        let point_632 = apparent_weight * apparent + IN_BAG_FRACTION * out_of_bag;
        let capped_out_of_bag = if direction.gain(out_of_bag, no_information) > 0.0 {
            out_of_bag
        } else {
            no_information
        };
        let optimism = capped_out_of_bag - apparent;
        let overfitting_rate = if direction.gain(apparent, capped_out_of_bag) > 0.0 {
            (optimism / (no_information - apparent)).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let extra_weight = apparent_weight * IN_BAG_FRACTION * overfitting_rate
            / (1.0 - apparent_weight * overfitting_rate);
        let point_632_plus = point_632 + optimism * extra_weight;
        Self { out_of_bag, apparent, no_information, point_632, point_632_plus }
    }
}
