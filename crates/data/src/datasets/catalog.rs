//! The metadata of the embedded data sets. `cargo xtask data --embed` writes the CSV files.

use std::fmt::{self, Debug};

/// The metadata of an embedded data set.
#[derive(PartialEq, Eq)]
pub struct DatasetInfo {
    /// The name on the command line.
    pub name: &'static str,
    /// A short description.
    pub title: &'static str,
    /// The name of the target's column.
    pub target: &'static str,
    /// The classes in scikit-learn's order; empty for a regression target.
    pub class_names: &'static [&'static str],
    /// The meaning of the rows and columns, with any caveats.
    pub description: &'static str,
    /// The authors and the publication.
    pub credit: &'static str,
    pub(crate) csv: &'static str,
}

impl Debug for DatasetInfo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DatasetInfo").field("name", &self.name).finish_non_exhaustive()
    }
}

/// All embedded data sets.
pub static ALL: [&DatasetInfo; 6] = [&IRIS, &BOSTON, &WINE, &BREAST_CANCER, &DIABETES, &DIGITS];

pub(super) static IRIS: DatasetInfo = DatasetInfo {
    name: "iris",
    title: "Three species of iris",
    target: "species",
    class_names: &["setosa", "versicolor", "virginica"],
    description: "The length and width of sepals and petals, in centimetres, of 50 flowers from \
        each of three species. The rows are sorted by species. A line separates setosa from the \
        other two, which overlap.",
    credit: "R. A. Fisher, \"The use of multiple measurements in taxonomic problems\" (1936), from \
        Edgar Anderson's measurements; as distributed with scikit-learn 1.1.3.",
    csv: include_str!("iris.csv"),
};

pub(super) static BOSTON: DatasetInfo = DatasetInfo {
    name: "boston",
    title: "House values around Boston in 1970",
    target: "MEDV",
    class_names: &[],
    description: "The median value of owner-occupied homes (MEDV, in thousands of dollars) in 506 \
        census tracts, with 13 features such as the mean number of rooms (RM). Values were capped \
        at 50, which 16 tracts reach. The column B is computed from the share of Black residents \
        and encodes its authors' assumption that racial segregation raises house prices. The set is \
        here because textbooks use it; do not use that column.",
    credit: "D. Harrison and D. L. Rubinfeld, \"Hedonic prices and the demand for clean air\" \
        (1978), through StatLib; as distributed with scikit-learn 1.1.3.",
    csv: include_str!("boston.csv"),
};

pub(super) static WINE: DatasetInfo = DatasetInfo {
    name: "wine",
    title: "Wines from three cultivars",
    target: "cultivar",
    class_names: &["class_0", "class_1", "class_2"],
    description: "Thirteen chemical measurements of 178 wines from one region of Italy. The \
        features differ in scale by a factor of thousands, and the rows are sorted by cultivar.",
    credit: "M. Forina and others, PARVUS, Institute of Pharmaceutical and Food Analysis and \
        Technologies, Genoa, through the UCI Machine Learning Repository; as distributed with \
        scikit-learn 1.1.3.",
    csv: include_str!("wine.csv"),
};

pub(super) static BREAST_CANCER: DatasetInfo = DatasetInfo {
    name: "breast-cancer",
    title: "Breast masses, malignant or benign",
    target: "benign",
    class_names: &["malignant", "benign"],
    description: "The mean, standard error and worst value of ten features of the cell nuclei in \
        images of 569 fine-needle samples. As in scikit-learn, the 212 malignant masses are 0 and \
        the 357 benign ones are 1, so name 0 as the positive class to measure finding cancer.",
    credit: "W. H. Wolberg, W. N. Street and O. L. Mangasarian, University of Wisconsin (1995), \
        through the UCI Machine Learning Repository; as distributed with scikit-learn 1.1.3.",
    csv: include_str!("breast-cancer.csv"),
};

pub(super) static DIABETES: DatasetInfo = DatasetInfo {
    name: "diabetes",
    title: "The progress of diabetes over a year",
    target: "progression",
    class_names: &[],
    description: "Age, sex, body mass index, mean blood pressure and six blood serum measurements \
        of 442 patients, with a measure of the disease one year later. The features are in their \
        raw units, as scikit-learn gives them with scaled=False.",
    credit: "B. Efron, T. Hastie, I. Johnstone and R. Tibshirani, \"Least angle regression\" \
        (2004); as distributed with scikit-learn 1.1.3.",
    csv: include_str!("diabetes.csv"),
};

pub(super) static DIGITS: DatasetInfo = DatasetInfo {
    name: "digits",
    title: "Handwritten digits",
    target: "digit",
    class_names: &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"],
    description: "1,797 images of 8 by 8 pixels. Each pixel counts the inked points, 0 to 16, in a \
        block of a larger scan. Three pixels are 0 in every image.",
    credit: "E. Alpaydin and C. Kaynak, Bogazici University (1998), through the UCI Machine \
        Learning Repository; as distributed with scikit-learn 1.1.3.",
    csv: include_str!("digits.csv"),
};
