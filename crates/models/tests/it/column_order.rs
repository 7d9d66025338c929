//! Least squares drops the same columns, whatever the order of numeric and categorical inputs.

use models::ndarray::{Array2, Axis};
use models::{Feature, LinearFit, Regression, Training};

use crate::fixtures::{assert_close, build_learner, describe_category, generate_uniform};

const ROW_COUNT: usize = 36;

const COLUMN_ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// Twelve streets, each within one of three towns and with one altitude. The street indicators
/// therefore span both the town indicators and every power of the altitude.
struct Streets {
    features: Array2<f64>,
    columns: Vec<Feature>,
    target: Vec<f64>,
}

impl Streets {
    /// The target is 5 + 2·altitude + 7·(town = 0). Column order `[0, 1, 2]` is street, town, altitude.
    fn new(column_order: [usize; 3]) -> Self {
        let altitudes = generate_uniform(14, 12, 1);
        let features = Array2::from_shape_fn((ROW_COUNT, 3), |(row, column)| {
            [(row % 12) as f64, (row % 3) as f64, altitudes[[row % 12, 0]]][column]
        });
        let columns = [
            describe_category("street", 12),
            describe_category("town", 3),
            Feature::numeric("altitude"),
        ];
        let rows = features.outer_iter();
        Self {
            target: rows.map(|x| 5.0 + 2.0 * x[2] + 7.0 * f64::from(x[1] == 0.0)).collect(),
            features: features.select(Axis(1), &column_order),
            columns: column_order.map(|column| columns[column].clone()).into(),
        }
    }

    fn as_training(&self) -> Training<'_, Regression> {
        Training::regression(self.features.view(), &self.target).unwrap()
    }

    fn list_names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }
}

fn find_coefficient(fit: &LinearFit, name: &str) -> Option<f64> {
    fit.coefficients.iter().find(|term| term.name == name).unwrap().value
}

#[track_caller]
fn assert_true_coefficients(fit: &LinearFit, case: &str) {
    let get_value = |name| find_coefficient(fit, name).expect(case);
    let actual = [get_value("altitude"), get_value("town=0") - get_value("town=1")];
    assert_close(&actual, &[2.0, 7.0], 1e-9, case);
}

#[test]
fn category_with_many_levels_makes_no_other_feature_redundant() {
    for column_order in COLUMN_ORDERS {
        let streets = Streets::new(column_order);
        for spec in ["linear", "linear:intercept=false", "ridge:alpha=0", "linear:degree=2"] {
            let model = build_learner(spec, &streets.columns).fit(&streets.as_training()).unwrap();
            let fit = model.linear_fit(&streets.list_names()).unwrap();
            let case = format!("{spec} with the order {column_order:?}");
            assert_true_coefficients(&fit, &case);
            assert_close(
                &model.predict(streets.features.view()).unwrap(),
                &streets.target,
                1e-9,
                &case,
            );
            if spec == "linear:degree=2" {
                assert_close(&[find_coefficient(&fit, "altitude^2").unwrap()], &[0.0], 1e-9, &case);
            }
        }
    }
}

#[test]
fn fast_cross_validation_keeps_the_same_features() {
    let folds = [0, 12, 24].map(|start| Vec::from_iter(start..start + 12));
    for column_order in COLUMN_ORDERS {
        let streets = Streets::new(column_order);
        let learner = build_learner("linear", &streets.columns);
        let validator = learner.shortcut(&streets.as_training()).unwrap();
        for model in validator.fit_splits(&folds.each_ref().map(Vec::as_slice)) {
            let fit = model.unwrap().linear_fit(&streets.list_names()).unwrap();
            assert_true_coefficients(&fit, &format!("{column_order:?}"));
        }
    }
}

#[test]
fn coefficients_are_listed_in_input_order() {
    let streets = Streets::new([1, 2, 0]);
    let model = build_learner("linear", &streets.columns).fit(&streets.as_training()).unwrap();
    let fit = model.linear_fit(&streets.list_names()).unwrap();
    let names = Vec::from_iter(fit.coefficients.iter().map(|term| term.name.as_str()));
    assert_eq!(names[..5], ["town=0", "town=1", "town=2", "altitude", "street=0"]);
}

#[test]
fn numeric_feature_after_a_unique_category_predicts_unseen_rows() {
    let areas = generate_uniform(15, 25, 1);
    let features =
        Array2::from_shape_fn((25, 2), |(row, column)| [row as f64, areas[[row, 0]]][column]);
    let target = Vec::from_iter(areas.iter().map(|area| 1.0 + 3.0 * area));
    let data = Training::regression(features.view(), &target).unwrap();
    let learner =
        build_learner("linear", &[describe_category("name", 25), Feature::numeric("area")]);
    let train = data.subset(&Vec::from_iter(0..20)).unwrap();
    let model = learner.fit(&train.as_training()).unwrap();
    assert_close(&model.predict(features.view()).unwrap(), &target, 1e-9, "unique names");
}

#[test]
fn shifted_and_scaled_terms_keep_their_names_after_reordering() {
    let features =
        Array2::from_shape_fn((12, 2), |(row, column)| [row % 2, 2000 + row][column] as f64);
    let target = Vec::from_iter(features.outer_iter().map(|x| x[1] * (x[1] + 3.0 * (1.0 - x[0]))));
    let data = Training::regression(features.view(), &target).unwrap();
    let columns = [describe_category("parity", 2), Feature::numeric("year")];
    for spec in ["linear:degree=3", "linear:degree=2,intercept=false,scale=true"] {
        let model = build_learner(spec, &columns).fit(&data).unwrap();
        let fit = model.linear_fit(&["parity".into(), "year".into()]).unwrap();
        let actual = ["year^2", "parity=0*year"].map(|name| find_coefficient(&fit, name).unwrap());
        assert_close(&actual, &[1.0, 3.0], 1e-5, spec);
    }
}
