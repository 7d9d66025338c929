//! A heat map: a dense matrix with labelled rows and columns.

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct HeatMap {
    pub(crate) rows: HeatMapAxis,
    pub(crate) columns: HeatMapAxis,
    /// In row-major order.
    pub(crate) weights: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct HeatMapAxis {
    pub(crate) title: String,
    pub(crate) labels: Vec<String>,
}

#[cfg(feature = "serde")]
impl HeatMap {
    /// Deserializes a heat map and checks that it has one weight for each cell.
    pub(super) fn deserialize_checked<'de, D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        use serde::de::{Deserialize, Error};

        let heat_map = Self::deserialize(deserializer)?;
        let cell_count = heat_map.rows.labels.len() * heat_map.columns.labels.len();
        let weight_count = heat_map.weights.len();
        if weight_count != cell_count {
            return Err(Error::custom(format_args!(
                "`weights` has {weight_count} values but the heat map has {cell_count} cells"
            )));
        }
        Ok(heat_map)
    }
}
