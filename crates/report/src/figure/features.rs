use outsample_base::{Column, FloatColumn, Real};

use super::definition::{Chart, Figure};
use super::plot::{Plot, Scale, SeriesStyle};
use super::scatter::{Resolution, Scatter, build_strip_mark};
use super::truncation::{ClassSubset, count_class_sizes, take_first};

const MAX_FEATURE_COUNT: usize = 32;
const MAX_CLASS_COUNT: usize = 12;
/// A pair plot needs a distinct colour for each class.
const MAX_PAIR_PLOT_CLASS_COUNT: usize = 6;
/// A pair plot needs a panel for each pair of features.
const MAX_PAIR_PLOT_FEATURE_COUNT: usize = 4;

/// Figures of a data set, with a panel for each of the first 32 features.
impl Figure {
    /// Plots the target against each of the `(name, values)` `features`.
    pub fn features_against_target(
        features: impl IntoIterator<Item = (impl AsRef<str>, impl Column<Item: Real>)>,
        (target_name, target): (impl AsRef<str>, impl Column<Item: Real>),
    ) -> Self {
        let target_name = target_name.as_ref();
        let (features, feature_count) = take_first(MAX_FEATURE_COUNT, features);
        let panels = features.iter().map(|(name, values)| {
            let points = FloatColumn::new(values).iter().zip(FloatColumn::new(&target).iter());
            let scatter = Scatter::new(points, Resolution::PANEL);
            let plot = Plot::new((name.as_ref(), Scale::Linear), (target_name, Scale::Linear));
            plot.with_layer(scatter.mark, SeriesStyle::Palette(0), "")
        });
        let caption = "The narrower and steeper a panel's cloud, the more that feature alone says \
                       about the target.";
        let title = format!("Features against {target_name}");
        Self::new("features", title, caption, Chart::Grid(panels.collect()))
            .with_binning_note()
            .with_truncation_note("first", MAX_FEATURE_COUNT, feature_count, "features")
    }

    /// Plots each of the `(name, values)` `features` by class, as a strip plot. A small data set of
    /// two to four features gets a scatter plot of each pair instead.
    ///
    /// `codes` has each row's index into `classes`.
    pub fn features_by_class(
        features: impl IntoIterator<Item = (impl AsRef<str>, impl Column<Item: Real>)>,
        classes: &[impl AsRef<str>],
        codes: &[u32],
    ) -> Self {
        let (features, feature_count) = take_first(MAX_FEATURE_COUNT, features);
        let class_sizes = count_class_sizes(codes, classes.len());
        let subset = ClassSubset::select_largest(MAX_CLASS_COUNT, &class_sizes);
        let class_names = subset.gather_labels(classes);
        let grouped_features = features.iter().map(|(name, values)| {
            GroupedFeature::new(name.as_ref(), FloatColumn::new(values), codes, &subset)
        });

        let is_binned = codes.len() > Resolution::PANEL.max_point_count;
        let is_pair_plot = !is_binned
            && class_names.len() <= MAX_PAIR_PLOT_CLASS_COUNT
            && (2..=MAX_PAIR_PLOT_FEATURE_COUNT).contains(&feature_count);
        let mut panels = Vec::new();
        if is_pair_plot {
            let features: Vec<_> = grouped_features.collect();
            for (index, x) in features.iter().enumerate() {
                panels.extend(
                    features[index + 1..].iter().map(|y| build_pair_plot(x, y, &class_names)),
                );
            }
        } else {
            panels.extend(grouped_features.map(|x| build_strip_plot(&x, &class_names, is_binned)));
        }
        let caption = "The less the classes overlap in a panel, the better it tells them apart.";
        Self::new("features", "Features by class", caption, Chart::Grid(panels))
            .with_binning_note()
            .with_truncation_note("first", MAX_FEATURE_COUNT, feature_count, "features")
            .with_truncation_note("largest", MAX_CLASS_COUNT, classes.len(), "classes")
    }
}

/// The values of one feature, grouped by class.
struct GroupedFeature<'a> {
    name: &'a str,
    class_values: Vec<Vec<f64>>,
}

impl<'a> GroupedFeature<'a> {
    fn new(name: &'a str, values: FloatColumn<'_>, codes: &[u32], subset: &ClassSubset) -> Self {
        let mut class_values = vec![Vec::new(); subset.indices.len()];
        for (value, &code) in values.iter().zip(codes) {
            if let Some(position) = subset.find_position(code as usize) {
                class_values[position].push(value);
            }
        }
        Self { name, class_values }
    }
}

fn build_strip_plot(feature: &GroupedFeature, class_names: &[String], is_binned: bool) -> Plot {
    let y_axis = ("", Scale::Categorical(class_names.to_vec()));
    let plot = Plot::new((feature.name, Scale::Linear), y_axis);
    feature.class_values.iter().enumerate().fold(plot, |plot, (class, values)| {
        plot.with_layer(build_strip_mark(values, class, is_binned), SeriesStyle::Palette(class), "")
    })
}

fn build_pair_plot(x: &GroupedFeature, y: &GroupedFeature, class_names: &[String]) -> Plot {
    let plot = Plot::new((x.name, Scale::Linear), (y.name, Scale::Linear));
    class_names.iter().enumerate().fold(plot, |plot, (class, name)| {
        let points =
            x.class_values[class].iter().copied().zip(y.class_values[class].iter().copied());
        let scatter = Scatter::new(points, Resolution::PANEL);
        plot.with_layer(scatter.mark, SeriesStyle::Palette(class), name)
    })
}
