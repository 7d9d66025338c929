use std::fmt::Debug;

use models::ndarray::array;
use models::{Line, Scores, TaskKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fixtures::fit_regressor;

#[track_caller]
fn assert_round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value);
}

#[test]
fn linear_fit_round_trips_with_its_order_and_redundant_features() {
    let model =
        fit_regressor("linear", &array![[0.0, 0.0], [1.0, 2.0], [2.0, 4.0]], &[1.0, 3.0, 5.0]);
    let fit = model.linear_fit(&["z".into(), "a".into()]).unwrap();
    let expected = r#"{"intercept":1.0,"coefficients":{"z":2.0,"a":null},"rank":1}"#;
    assert_eq!(serde_json::to_string(&fit).unwrap(), expected);
    assert_round_trips(&fit);
}

#[test]
fn line_task_and_scores_round_trip() {
    assert_round_trips(&Line { slope: 0.1, intercept: -2.5 });
    assert_round_trips(&TaskKind::Classification);
    assert_round_trips(&Scores::from_probabilities(array![[0.3, 0.7], [1.0, 0.0]]));
}
