//! Six small, well-known data sets, with the same rows and values as in scikit-learn.
//!
//! ```
//! let boston = outsample_data::datasets::boston();
//! let uncapped = boston.select(&["RM"])?.filter(|_, price| price < 50.0);
//! assert_eq!(uncapped.features.dim(), (490, 1));
//! # Ok::<(), outsample_data::Error>(())
//! ```

mod catalog;

use ndarray::{Array1, Array2, ArrayView1, Axis};

pub use self::catalog::{ALL, DatasetInfo};
use crate::error::{Error, Result};

/// Features and a target: class indices (`usize`) or values (`f64`).
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset<T> {
    /// A row for each observation and a column for each feature.
    pub features: Array2<f64>,
    /// The target. A class is an index into [`DatasetInfo::class_names`].
    pub target: Array1<T>,
    /// The name of each column of `features`.
    pub feature_names: Vec<&'static str>,
    /// The description and the authors.
    pub about: &'static DatasetInfo,
}

/// Returns the data set called `name`, ignoring letter case and treating `_` as `-`.
pub fn find(name: &str) -> Option<&'static DatasetInfo> {
    ALL.into_iter().find(|about| about.name.eq_ignore_ascii_case(&name.replace('_', "-")))
}

/// Loads 150 irises of three species, with four measurements.
pub fn iris() -> Dataset<usize> {
    load_classification(&catalog::IRIS)
}

/// Loads 178 wines from three cultivars, with 13 chemical measurements.
pub fn wine() -> Dataset<usize> {
    load_classification(&catalog::WINE)
}

/// Loads 569 breast masses, malignant (0) or benign (1), with 30 features of their cell nuclei.
pub fn breast_cancer() -> Dataset<usize> {
    load_classification(&catalog::BREAST_CANCER)
}

/// Loads 1,797 handwritten digits of 8 by 8 pixels.
pub fn digits() -> Dataset<usize> {
    load_classification(&catalog::DIGITS)
}

/// Loads the median house values of 506 tracts of Boston. Read the [description](DatasetInfo)
/// before using the column `B`.
pub fn boston() -> Dataset<f64> {
    load_dataset(&catalog::BOSTON, parse_number)
}

/// Loads the progression of diabetes in 442 patients, with ten measurements in their raw units.
pub fn diabetes() -> Dataset<f64> {
    load_dataset(&catalog::DIABETES, parse_number)
}

impl<T: Copy> Dataset<T> {
    /// Returns the feature called `name`.
    ///
    /// # Errors
    ///
    /// If no feature has this name, in any letter case.
    pub fn column(&self, name: &str) -> Result<ArrayView1<'_, f64>> {
        Ok(self.features.column(self.find_feature(name)?))
    }

    /// Returns a copy with only the features in `names`, in that order.
    ///
    /// # Errors
    ///
    /// If no feature has one of the names, in any letter case.
    pub fn select(&self, names: &[&str]) -> Result<Self> {
        let columns =
            names.iter().map(|name| self.find_feature(name)).collect::<Result<Vec<_>>>()?;
        let shape = (self.target.len(), columns.len());
        Ok(Self {
            features: Array2::from_shape_fn(shape, |(row, index)| {
                self.features[[row, columns[index]]]
            }),
            target: self.target.clone(),
            feature_names: columns.iter().map(|&column| self.feature_names[column]).collect(),
            about: self.about,
        })
    }

    /// Returns a copy with only the rows whose features and target satisfy `predicate`.
    #[must_use]
    pub fn filter(&self, mut predicate: impl FnMut(ArrayView1<'_, f64>, T) -> bool) -> Self {
        let rows = (0..self.target.len())
            .filter(|&row| predicate(self.features.row(row), self.target[row]));
        let rows: Vec<_> = rows.collect();
        Self {
            features: self.features.select(Axis(0), &rows),
            target: self.target.select(Axis(0), &rows),
            feature_names: self.feature_names.clone(),
            about: self.about,
        }
    }

    fn find_feature(&self, name: &str) -> Result<usize> {
        let index =
            self.feature_names.iter().position(|feature| feature.eq_ignore_ascii_case(name));
        index.ok_or_else(|| {
            Error::no_such_column(name, &self.feature_names).with_source(self.about.name)
        })
    }
}

const VALID_LAYOUT: &str = "an embedded set is a header and rows of numbers, with the target last";

fn parse_number(cell: &str) -> f64 {
    cell.parse().expect(VALID_LAYOUT)
}

fn load_classification(about: &'static DatasetInfo) -> Dataset<usize> {
    let find_class = |cell: &str| about.class_names.iter().position(|&name| name == cell);
    load_dataset(about, |cell| find_class(cell).or_else(|| cell.parse().ok()).expect(VALID_LAYOUT))
}

fn load_dataset<T>(about: &'static DatasetInfo, parse_target: impl Fn(&str) -> T) -> Dataset<T> {
    let mut lines = about.csv.lines().map(|line| line.rsplit_once(',').expect(VALID_LAYOUT));
    let feature_names: Vec<_> = lines.next().expect(VALID_LAYOUT).0.split(',').collect();
    let features =
        lines.clone().flat_map(|(features, _)| features.split(',').map(parse_number)).collect();
    let target: Array1<T> = lines.map(|(_, cell)| parse_target(cell)).collect();
    let features =
        Array2::from_shape_vec((target.len(), feature_names.len()), features).expect(VALID_LAYOUT);
    Dataset { features, target, feature_names, about }
}
