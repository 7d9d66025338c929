use std::fmt::Debug;

use proptest::prelude::*;
use report::{Cell, Curve, Figure, Table, Tone, row};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::error::Category;
use serde_json::json;

use crate::gallery;
use crate::strategies::{arbitrary_figures, arbitrary_float, arbitrary_text, create_seeded_config};

/// Compares `Debug` output, because NaN is not equal to itself.
#[track_caller]
fn assert_round_trips<T: Debug + Serialize + DeserializeOwned>(value: &T) {
    let restored: T = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    assert_eq!(format!("{restored:?}"), format!("{value:?}"));
}

#[test]
fn gallery_figures_round_trip() {
    gallery::build_typical_document().figures().for_each(assert_round_trips);
    gallery::build_edge_case_document().figures().for_each(assert_round_trips);
}

#[test]
fn non_finite_numbers_are_strings() {
    let cell = Cell::estimate(f64::NAN, Some((f64::NEG_INFINITY, f64::INFINITY)));
    assert_eq!(
        serde_json::to_value(cell).unwrap()["value"],
        json!({"number": {"value": "NaN", "interval": ["-inf", "inf"]}})
    );
}

#[test]
fn invalid_figure_is_a_data_error() {
    let heat_map = Figure::confusion(&["a", "b"], [(0, 1, 2.0)]);
    let plot = Figure::forest("mse", [("a", 1.0, None)], None);
    for (figure, pointer, value, expected_message) in [
        (&plot, "/stem", json!("../other"), "expected a file stem"),
        (&plot, "/chart/plot/x_axis/scale", json!({"categorical": []}), "categorical scale"),
        (&plot, "/chart/plot/layers/0/mark/estimates/0/value", json!("one"), "expected a number"),
        (&heat_map, "/chart/heat_map/columns/labels", json!([]), "`weights` has 4 values"),
    ] {
        let mut json = serde_json::to_value(figure).unwrap();
        *json.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<Figure>(json).unwrap_err();
        assert_eq!(error.classify(), Category::Data);
        assert!(error.to_string().contains(expected_message), "{error}");
    }
}

proptest! {
    #![proptest_config(create_seeded_config(150))]

    #[test]
    fn any_figure_round_trips(figures in arbitrary_figures()) {
        figures.iter().for_each(assert_round_trips);
    }

    #[test]
    fn any_curve_and_table_round_trip(
        text in arbitrary_text(),
        [value, low, high] in prop::array::uniform3(arbitrary_float()),
    ) {
        let curve = Curve::new(&text, [value, 1.0], [1.0, value]);
        assert_round_trips(&curve.with_band([low; 2], [high; 2]).with_marker(low, high));

        let mut table = Table::new([&text]).with_title(&text).with_digits(3);
        table.push(row![&text, Cell::count(value), Cell::p_value(value), Cell::undefined(&text)]);
        table.push_separator().push([Cell::estimate(value, Some((low, high))).with_tone(Tone::Bad).bold()]);
        assert_round_trips(&table);
    }
}
