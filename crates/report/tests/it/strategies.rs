//! Proptest strategies for edge-case inputs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
#[cfg(any(feature = "figures", feature = "serde"))]
use report::{Curve, Figure};

pub(crate) fn create_seeded_config(case_count: u32) -> ProptestConfig {
    ProptestConfig {
        cases: case_count,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Generates text with markup, control characters and wide characters.
pub(crate) fn arbitrary_text() -> impl Strategy<Value = String> {
    let fragments = vec![
        "a",
        "猫",
        " ",
        "\n",
        "\r",
        "\t",
        "\0",
        "\u{1b}[31m",
        "\u{9b}",
        "\u{202e}",
        "\u{2066}",
        "e\u{301}",
        "🙂",
        "<b>",
        "&",
        "\"",
        ",",
        "|",
        "=",
        "-",
        "*",
        "`",
        "\\",
        "wwwwwwwwwwwwwwwwwwwwwwww",
    ];
    prop::collection::vec(prop::sample::select(fragments), 0..8).prop_map(|parts| parts.concat())
}

/// Generates floats of every class, including boundary values.
pub(crate) fn arbitrary_float() -> impl Strategy<Value = f64> {
    let boundary_values = vec![
        0.0,
        1.0,
        1.0 + f64::EPSILON,
        5e-324,
        1e300,
        -1e300,
        f64::MAX,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    prop_oneof![prop::num::f64::ANY, -2.0..2.0, prop::sample::select(boundary_values)]
}

/// Generates one figure from each constructor.
#[cfg(any(feature = "figures", feature = "serde"))]
pub(crate) fn arbitrary_figures() -> impl Strategy<Value = Vec<Figure>> {
    let inputs = (
        prop::collection::vec(arbitrary_text(), 0..4),
        prop::collection::vec(arbitrary_float(), 0..5),
        prop::collection::vec(arbitrary_float(), 0..5),
        prop::collection::vec(0..4u32, 0..5),
        (arbitrary_text(), arbitrary_float(), arbitrary_float()),
    );
    inputs.prop_map(|(names, x, y, codes, (name, first, second))| {
        let build_curves = || {
            names
                .iter()
                .map(|name| Curve::new(name, &x, &y).with_band(&y, &x).with_marker(first, second))
        };
        let build_columns = || names.iter().zip([&x, &y, &x]);
        let build_rows = || names.iter().zip(&x).map(|(name, &x)| (name, x, Some((first, second))));
        let build_cells =
            || codes.iter().zip(&x).enumerate().map(|(row, (&code, &x))| (row, code as usize, x));
        [
            Figure::fitted_line((&name, &x), (&name, &y), first, second),
            Figure::predicted_against_true(&x, &y),
            Figure::residuals(&x, &y),
            Figure::features_against_target(build_columns(), (&name, &y)),
            Figure::features_by_class(build_columns(), &names, &codes),
            Figure::confusion(&names, build_cells()),
            Figure::contingency(&names, &[&name], build_cells()),
            Figure::roc(build_curves()),
            Figure::precision_recall(build_curves(), first),
            Figure::calibration(build_curves()),
            Figure::gain(build_curves(), first),
            Figure::thresholds(build_curves(), Some(first)),
            Figure::cost(build_curves(), Some(first)),
            Figure::forest(&name, build_rows(), Some(first)),
            Figure::differences(&name, build_rows()),
            Figure::folds(&name, build_columns()),
            Figure::critical_difference(names.iter().zip(x.iter().copied()), first),
            Figure::learning_curve(&name, build_curves()),
            Figure::validation_curve(&name, &name, build_curves()),
            Figure::candidates(
                &name,
                build_rows().map(|(name, x, interval)| (name, x, interval, Some(second))),
            ),
            Figure::bias_variance(&name, build_curves()),
            Figure::permutation_test(&name, &x, first),
            Figure::silhouette(&names, &codes, &x),
        ]
        .map(|figure| figure.of(&name))
        .into()
    })
}
