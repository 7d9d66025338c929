//! Documents with every kind of cell and figure, on synthetic data.

use report::{Cell, Curve, Document, Figure, Table, Tone, row};

const LONG_LABEL: &str =
    "gradient boosting with monotone constraints, retrained weekly on all regions";
const CHINESE_LABEL: &str = "信用卡欺诈交易检测模型（第二版，含全部地区）";
const MARKUP_LABEL: &str = "<script>alert(\"&\")</script>|*x*\u{1b}[2J\u{202e}";

/// Generates approximately normal noise from integer arithmetic, so that snapshots are portable.
fn generate_noise(seed: u64, row_count: usize) -> Vec<f64> {
    let mut state = seed;
    let mut uniform = move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f64 / f64::from(1 << 24)
    };
    (0..row_count).map(|_| 2.0 * ((0..3).map(|_| uniform()).sum::<f64>() - 1.5)).collect()
}

fn map_values(values: &[f64], f: impl Fn(f64) -> f64) -> Vec<f64> {
    values.iter().copied().map(f).collect()
}

/// Returns `f(x)` plus noise with standard deviation `scale`.
fn add_noise(x: &[f64], seed: u64, scale: f64, f: impl Fn(f64) -> f64) -> Vec<f64> {
    x.iter().zip(generate_noise(seed, x.len())).map(|(&x, error)| f(x) + scale * error).collect()
}

/// Samples `f` on the unit interval.
fn sample_curve(name: &str, step_count: u32, f: impl Fn(f64) -> f64) -> Curve {
    let x: Vec<f64> =
        (0..=step_count).map(|step| f64::from(step) / f64::from(step_count)).collect();
    Curve::new(name, &x, map_values(&x, f))
}

fn build_banded_curve(name: &str, x: &[f64], y: &[f64], half_width: f64) -> Curve {
    Curve::new(name, x, y)
        .with_band(map_values(y, |y| y - half_width), map_values(y, |y| y + half_width))
}

/// Returns a function from (0, 0) to (1, 1) with `initial_slope`, which is concave if that exceeds 1.
fn build_concave_function(initial_slope: f64) -> impl Fn(f64) -> f64 {
    move |x| initial_slope * x / (1.0 + (initial_slope - 1.0) * x)
}

/// Generates a mostly diagonal matrix, in which each class is confused with two others.
fn generate_confusion_cells(class_count: usize) -> impl Iterator<Item = (usize, usize, f64)> {
    (0..class_count).flat_map(move |class| {
        [
            (class, 40 + class % 17),
            ((class + 1) % class_count, class % 7),
            (class * 7 % class_count, 2),
        ]
        .map(|(predicted, count)| (class, predicted, count as f64))
    })
}

fn generate_labels(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number}")).collect()
}

pub(crate) fn build_typical_document() -> Document {
    let auc = Cell::estimate(0.9123, Some((0.8941, 0.9277)));
    let mut metrics = Table::new(["metric", "old", "new"]);
    metrics.push(row![
        "roc_auc",
        Cell::estimate(0.8412, Some((0.8169, 0.8630))),
        auc.clone().bold()
    ]);
    metrics.push(row![
        "cost",
        Cell::estimate(24.15, Some((9.2, 41.9))),
        Cell::estimate(19.5, Some((8.1, 33.0)))
    ]);
    metrics.push(row!["lr_positive", 12.5, Cell::undefined("there are no false positives")]);
    metrics.push_separator().push(row!["rows", 12_000_usize, 12_000_usize]);
    let differences = Table::new(["a", "b", "difference", "p", "finding"])
        .with_key_column_count(2)
        .with_title("Paired differences")
        .with_rows([
            row![
                "new",
                "old",
                Cell::estimate(0.0711, Some((0.052, 0.090))),
                Cell::p_value(3e-9),
                Cell::text("better").with_tone(Tone::Good)
            ],
            row![
                "new",
                "rules",
                Cell::estimate(-0.012, Some((-0.031, 0.007))),
                Cell::p_value(0.2157),
                "unclear"
            ],
        ]);

    let mut document = Document::new("A gallery of reports");
    document
        .subtitle("Made-up data, 95% intervals")
        .verdict(Tone::Neutral, "new ranks customers better than old, by 0.0711 of roc_auc.")
        .verdict(Tone::Good, "roc_auc.gain.low >= -0.01 holds.")
        .verdict(Tone::Bad, "recall >= 0.9 fails: it is 0.8400.")
        .headline("roc_auc", auc)
        .headline("recall", Cell::estimate(0.84, Some((0.81, 0.87))).with_tone(Tone::Bad))
        .headline("lr_positive", Cell::undefined("there are no false positives"))
        .headline("rows", 12_000_usize)
        .section("Metrics")
        .paragraph("Both models were scored on the same rows.")
        .table(metrics)
        .table(differences)
        .note("Intervals treat each customer as one unit.")
        .add_provenance("command", "cargo run -p outsample-report --example gallery")
        .add_provenance("seed", 0);
    add_classification_figures(document.section("Classification"));
    add_regression_figures(document.section("Regression"));
    add_comparison_figures(document.section("Comparison"));
    add_diagnosis_figures(document.section("Diagnosis"));
    add_data_figures(document.section("Clusters and data"));
    document
}

fn add_classification_figures(document: &mut Document) {
    let build_roc_curves = || {
        [
            sample_curve("old (AUC 0.84)", 40, build_concave_function(10.0)),
            sample_curve("new (AUC 0.91)", 40, build_concave_function(28.0))
                .with_marker(0.1, build_concave_function(28.0)(0.1)),
        ]
    };
    let precision = |name, initial_slope: f64| {
        sample_curve(name, 40, move |recall| {
            1.0 - 0.8 * recall / (initial_slope - (initial_slope - 1.0) * recall)
        })
    };
    let cells = [(0, 0, 13.0), (1, 1, 10.0), (1, 2, 6.0), (2, 2, 9.0)];
    let metrics = [
        sample_curve("precision", 40, |t| 0.2 + 0.8 * build_concave_function(2.0)(t)),
        sample_curve("recall", 40, |t| 1.0 - t * t),
    ];
    document
        .figure(Figure::confusion(&["setosa", "versicolor", "virginica"], cells))
        .figure(Figure::roc(build_roc_curves()))
        .figure(Figure::precision_recall([precision("old", 2.0), precision("new", 6.0)], 0.2))
        .figure(Figure::calibration([
            sample_curve("old", 9, build_concave_function(0.5)),
            sample_curve("new", 9, build_concave_function(1.1)),
        ]))
        .figure(Figure::thresholds(metrics, Some(0.4)))
        .figure(Figure::cost(
            [sample_curve("new", 40, |t| 3.0 + 22.0 * (t - 0.4) * (t - 0.4))],
            Some(0.4),
        ))
        .figure(Figure::gain(
            [
                sample_curve("old", 40, build_concave_function(3.0)),
                sample_curve("new", 40, build_concave_function(6.0)),
            ],
            0.15,
        ))
        .figure(
            Figure::confusion(&generate_labels("", 10), generate_confusion_cells(10)).of("digits"),
        );
}

fn add_regression_figures(document: &mut Document) {
    let rooms = map_values(&generate_noise(1, 120), |z| 6.2 + 0.7 * z);
    let line = |rooms| 7.86 * rooms - 27.46;
    let price = add_noise(&rooms, 2, 4.0, line);
    let predicted = map_values(&rooms, line);
    document
        .figure(Figure::fitted_line(("rooms", &rooms), ("price", &price), 7.86, -27.46))
        .figure(Figure::predicted_against_true(&price, &predicted))
        .figure(Figure::residuals(&price, &predicted));
}

fn add_comparison_figures(document: &mut Document) {
    let slices = [
        ("north", 0.91, 0.02),
        ("south", 0.88, 0.03),
        ("east", 0.93, 0.02),
        ("islands", 0.74, 0.11),
    ];
    let to_interval_row = |(name, value, half_width): (&'static str, f64, f64)| {
        (name, value, Some((value - half_width, value + half_width)))
    };
    let ranks =
        [("boosting", 1.6), ("forest", 2.1), ("svm", 3.0), ("logistic", 3.5), ("majority", 4.8)];
    let generate_scores = |seed, mean: f64, split_count| {
        map_values(&generate_noise(seed, split_count), |z| mean + 0.02 * z)
    };
    document
        .figure(Figure::forest("recall", slices.map(to_interval_row), Some(0.9)))
        .figure(Figure::differences(
            "roc_auc",
            [("new − old", 0.07, 0.02), ("new − rules", -0.01, 0.02)].map(to_interval_row),
        ))
        .figure(Figure::folds(
            "accuracy",
            [("svm", generate_scores(3, 0.95, 5)), ("logistic", generate_scores(4, 0.92, 5))],
        ))
        .figure(Figure::folds(
            "r2",
            [("ridge", generate_scores(5, 0.7, 50)), ("linear", generate_scores(6, 0.68, 50))],
        ))
        .figure(Figure::critical_difference(ranks, 1.36));
}

fn add_diagnosis_figures(document: &mut Document) {
    let row_counts = [40.0, 130.0, 220.0, 310.0, 400.0];
    let c = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0];
    let learning = [
        build_banded_curve("training", &row_counts, &[0.99, 0.95, 0.94, 0.93, 0.93], 0.01),
        build_banded_curve("test", &row_counts, &[0.72, 0.84, 0.88, 0.9, 0.91], 0.025),
    ];
    let validation = [
        build_banded_curve("training", &c, &[0.6, 0.8, 0.93, 0.97, 0.99, 1.0], 0.01),
        build_banded_curve("test", &c, &[0.58, 0.78, 0.9, 0.94, 0.92, 0.87], 0.03)
            .with_marker(1.0, 0.94),
    ];
    let degrees = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
    let bias = |d: f64| 2.0 / (d * d);
    let variance = |d: f64| d * d / 40.0;
    let components = [
        Curve::new("total", degrees, map_values(&degrees, |d| bias(d) + variance(d) + 0.3)),
        Curve::new("bias²", degrees, map_values(&degrees, bias)),
        Curve::new("variance", degrees, map_values(&degrees, variance)),
        Curve::new("noise", degrees, [0.3; 7]),
    ];
    let candidates = [
        ("scale=true", 0.94, Some((0.91, 0.97)), Some(0.98)),
        ("scale=false", 0.88, Some((0.83, 0.93)), Some(0.9)),
    ];
    document
        .figure(Figure::learning_curve("accuracy", learning))
        .figure(Figure::validation_curve("c", "accuracy", validation))
        .figure(Figure::candidates("accuracy", candidates))
        .figure(Figure::bias_variance("degree", components))
        .figure(Figure::permutation_test(
            "accuracy",
            map_values(&generate_noise(7, 200), |z| 0.33 + 0.05 * z),
            0.72,
        ));
}

fn add_data_figures(document: &mut Document) {
    let classes = ["setosa", "versicolor", "virginica"];
    let codes: Vec<u32> = (0..60).map(|row| row % 3).collect();
    let class: Vec<f64> = codes.iter().map(|&code| code.into()).collect();
    let features = |count| {
        (1..=count).map(|n| {
            (format!("feature {n}"), add_noise(&class, 10 + n, 0.2 * n as f64, |class| 4.0 + class))
        })
    };
    let cells = [(0, 1, 50.0), (1, 0, 47.0), (1, 2, 3.0), (2, 0, 14.0), (2, 2, 30.0), (2, 3, 6.0)];
    document
        .figure(Figure::silhouette(
            &generate_labels("", 3),
            &codes,
            add_noise(&class, 8, 0.12, |class| 0.7 - 0.28 * class),
        ))
        .figure(Figure::contingency(&classes, &generate_labels("", 4), cells))
        .figure(Figure::features_by_class(features(3), &classes, &codes))
        .figure(Figure::features_by_class(features(5), &classes, &codes))
        .figure(Figure::features_against_target(
            features(4),
            ("target", add_noise(&class, 9, 0.3, |class| class)),
        ));
}

pub(crate) fn build_edge_case_document() -> Document {
    let mut scales = Table::new(["label", "value", "weight"]);
    for (label, value) in [
        (LONG_LABEL, 1.234_56e-9),
        (CHINESE_LABEL, 1_234_567_890.1),
        (MARKUP_LABEL, -0.5),
        ("=1+1", 3e200),
        ("猫", f64::INFINITY),
    ] {
        scales.push(row![
            label,
            Cell::estimate(value, Some((value - value.abs() / 8.0, value + value.abs() / 8.0))),
            Cell::count(12.5)
        ]);
    }
    let wide = Table::new(generate_labels("model ", 12))
        .with_key_column_count(0)
        .with_rows([vec![Cell::estimate(0.5, Some((0.4, 0.6))); 12]]);
    let mut document = Document::new(format!("{CHINESE_LABEL} {MARKUP_LABEL}"));
    document
        .verdict(Tone::Bad, LONG_LABEL.replace(' ', "_").repeat(2))
        .headline(LONG_LABEL, Cell::estimate(1.7e9, Some((1.6e9, 1.8e9))))
        .headline(CHINESE_LABEL, 1e-9)
        .table(scales)
        .table(wide)
        .add_provenance(MARKUP_LABEL, MARKUP_LABEL);
    add_label_edge_cases(document.section("Long, Chinese and many labels"));
    add_numeric_edge_cases(document.section("Extreme, constant, missing and no values"));
    document
}

fn add_label_edge_cases(document: &mut Document) {
    let edge_case_labels =
        [LONG_LABEL, CHINESE_LABEL, MARKUP_LABEL, "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW"]
            .map(String::from);
    for labels in [
        edge_case_labels.to_vec(),
        generate_labels("类别 ", 20),
        generate_labels("class_", 100),
        generate_labels("n0", 21_841),
    ] {
        let n = labels.len();
        let values = generate_noise(1, 3 * n);
        let codes: Vec<u32> = (0..3 * n).map(|row| (row % n) as u32).collect();
        let iterate_named_values = || labels.iter().zip(values.iter().copied());
        let rank = |z: f64| 1.0 + (n.min(100) - 1) as f64 * (z + 3.0) / 6.0;
        document
            .figure(Figure::confusion(&labels, generate_confusion_cells(n)).of(&labels[1]))
            .figure(Figure::forest(
                &labels[0],
                iterate_named_values().map(|(name, z)| (name, z, Some((z - 1.0, z + 1.0)))),
                None,
            ))
            .figure(Figure::critical_difference(
                iterate_named_values().map(|(name, z)| (name, rank(z))),
                n.min(100) as f64 / 5.0,
            ))
            .figure(Figure::roc(
                iterate_named_values().map(|(name, z)| {
                    sample_curve(name, 20, build_concave_function(12.0 + 4.0 * z))
                }),
            ))
            .figure(Figure::silhouette(&labels, &codes, map_values(&values, |z| 0.4 + 0.2 * z)))
            .figure(Figure::features_by_class(
                labels.iter().take(2).map(|name| (name, &values)),
                &labels,
                &codes,
            ));
    }
}

fn add_numeric_edge_cases(document: &mut Document) {
    let z = generate_noise(1, 20_000);
    let columns = [
        ("many rows", z.clone()),
        ("tiny", map_values(&z[..50], |z| 1e-9 * z)),
        ("timestamps", map_values(&z[..50], |z| 1.7e9 + z)),
        ("huge", map_values(&z[..50], |z| 1e299 * z)),
        ("constant", vec![3.0; 5000]),
        ("not finite", vec![1.0, f64::NAN, f64::INFINITY, 2.0, f64::NEG_INFINITY, f64::MAX]),
        ("empty", Vec::new()),
    ];
    for (name, x) in columns {
        let y: Vec<f64> = x.iter().zip(x.iter().rev()).map(|(a, b)| 0.7 * a + 0.3 * b).collect();
        let rows = x.iter().zip(&y).take(6).map(|(&x, &y)| ("row", x, Some((x.min(y), x.max(y)))));
        document
            .figure(Figure::predicted_against_true(&x, &y).of(name))
            .figure(Figure::forest(name, rows, None))
            .figure(
                Figure::permutation_test(name, &x, y.first().copied().unwrap_or(f64::NAN)).of(name),
            )
            .figure(
                Figure::confusion(
                    &["no", "yes"],
                    x.iter().take(4).enumerate().map(|(index, x)| (index / 2, index % 2, x.abs())),
                )
                .of(name),
            );
    }
}
