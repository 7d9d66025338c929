//! A plot: layers of marks on two axes.

use crate::extent::is_drawable;

/// An `(x, y)` pair. The points of a [`Plot`] are finite.
pub(crate) type Point = (f64, f64);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Plot {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "deserialize_x_axis"))]
    pub(crate) x_axis: Axis,
    pub(crate) y_axis: Axis,
    pub(crate) layers: Vec<Layer>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Axis {
    pub(crate) label: String,
    pub(crate) scale: Scale,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(crate) enum Scale {
    Linear,
    /// Linear, with a range that includes these two values.
    LinearIncluding(
        #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))] f64,
        #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))] f64,
    ),
    /// Linear, with ticks at integers only.
    Integer,
    Log,
    /// Named categories at 0, 1, 2 and so on, from top to bottom. Only for the y axis.
    Categorical(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Layer {
    pub(crate) mark: Mark,
    pub(crate) style: SeriesStyle,
    /// Empty if the layer has no legend entry.
    pub(crate) legend_label: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(crate) enum SeriesStyle {
    /// The palette colour of the model or class with this index.
    Palette(usize),
    /// Grey and dashed, for a reference line.
    Reference,
    /// The text colour, for a highlighted value.
    Emphasis,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(crate) enum Mark {
    Line(Vec<Point>),
    /// A line with a dot at each point.
    LineWithDots(Vec<Point>),
    /// A translucent polygon.
    Band(Vec<Point>),
    /// A nearly opaque polygon.
    Area(Vec<Point>),
    /// Small translucent dots.
    Scatter(Vec<Point>),
    /// Large opaque dots.
    Markers(Vec<Point>),
    /// A two-dimensional histogram: rectangles of one `size`, each with its centre and row count.
    Tiles {
        size: (f64, f64),
        tiles: Vec<(Point, u64)>,
    },
    /// One estimate for each category. Its value is also printed to the right of the plot.
    Estimates(Vec<Estimate>),
    VerticalLine(f64),
    HorizontalLine(f64),
    /// A line from corner to corner, for axes with the same range.
    Diagonal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Estimate {
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float"))]
    pub(crate) value: f64,
    #[cfg_attr(feature = "serde", serde(with = "crate::serde_float::interval"))]
    pub(crate) interval: Option<(f64, f64)>,
}

impl Plot {
    /// Creates an empty plot from the label and scale of each axis.
    pub(super) fn new(x_axis: (&str, Scale), y_axis: (&str, Scale)) -> Self {
        let build_axis = |(label, scale): (&str, Scale)| Axis { label: label.into(), scale };
        Self { x_axis: build_axis(x_axis), y_axis: build_axis(y_axis), layers: Vec::new() }
    }

    /// Adds `mark` as the top layer, without its points that are not drawable.
    pub(super) fn with_layer(
        mut self,
        mut mark: Mark,
        style: SeriesStyle,
        legend_label: impl Into<String>,
    ) -> Self {
        match &mut mark {
            Mark::VerticalLine(value) | Mark::HorizontalLine(value) if !is_drawable(*value) => {
                return self;
            }
            Mark::Line(points) | Mark::LineWithDots(points) | Mark::Markers(points) => {
                points.retain(is_drawable_point);
            }
            _ => {}
        }
        self.layers.push(Layer { mark, style, legend_label: legend_label.into() });
        self
    }
}

#[inline]
pub(super) fn is_drawable_point(&(x, y): &Point) -> bool {
    is_drawable(x) && is_drawable(y)
}

#[cfg(feature = "serde")]
fn deserialize_x_axis<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Axis, D::Error> {
    use serde::de::{Deserialize, Error};

    match Axis::deserialize(deserializer)? {
        Axis { scale: Scale::Categorical(_), .. } => {
            Err(Error::custom("`x_axis` has a categorical scale, which only `y_axis` supports"))
        }
        axis => Ok(axis),
    }
}
