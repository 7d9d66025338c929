use proptest::prelude::*;
use report::{
    Cell, Document, Style, Table, Tone, format_count, format_number, format_p_value, row,
};
use unicode_width::UnicodeWidthStr;

use crate::gallery;
use crate::strategies::{arbitrary_float, arbitrary_text, create_seeded_config};

#[test]
fn text_matches_its_snapshots() {
    insta::assert_snapshot!("typical", gallery::build_typical_document());
    insta::assert_snapshot!("edge-cases", gallery::build_edge_case_document());
}

#[test]
fn precision_depends_on_magnitude() {
    let formatted = [0.0, 1.0, -0.61293, 0.001_234_5, 0.000_123_4, 1e-9, 1234.567, 1e9, 2.5e15]
        .map(format_number);
    let expected = [
        "0.0000",
        "1.0000",
        "-0.6129",
        "0.00123",
        "0.000123",
        "1.000e-9",
        "1,234.57",
        "1,000,000,000",
        "2.500e15",
    ];
    assert_eq!(formatted, expected);
    assert_eq!(
        [0.0, 100.0, 21_841.0, 12.5, 2e7].map(format_count),
        ["0", "100", "21,841", "12.5", "20,000,000"]
    );
    assert_eq!([0.0, 0.0123, 1.0].map(format_p_value), ["<0.0001", "0.0123", "1.0000"]);
}

#[test]
fn narrow_interval_gets_enough_decimals_to_distinguish_its_bounds() {
    assert_eq!(
        Style::new().format_estimate(0.999_98, Some((0.999_97, 0.999_99))),
        "0.99998 [0.99997, 0.99999]"
    );
    assert_eq!(
        Style::new().format_estimate(1e-17, Some((-0.02, 0.02))),
        "0.0000 [-0.0200, 0.0200]"
    );
    assert_eq!(Style::new().format_estimate(0.0, Some((0.0, 3e-9))), "0 [0, 3.000e-9]");
}

#[test]
fn explicit_digits_are_decimals_and_never_round_a_small_number_to_zero() {
    let format_with_digits =
        |digits: usize, value| Style::new().with_digits(digits).format_number(value);
    assert_eq!(
        [
            format_with_digits(2, 24.1566),
            format_with_digits(0, 24.6),
            format_with_digits(2, 1.234e-9)
        ],
        ["24.16", "25", "1.23e-9"]
    );
    assert_eq!(format_with_digits(12, 24.156_602_134_387_438), "24.156602134387");
    assert_eq!(format_with_digits(usize::MAX, 0.5), "0.50000000000000000");
}

#[test]
fn color_adds_only_escape_sequences() {
    let colored = gallery::build_typical_document().to_text(&Style::new().with_color(true));
    assert!(colored.contains("\x1b[31m✗ recall >= 0.9 fails"));
    let plain = [0, 1, 2, 31, 32]
        .iter()
        .fold(colored, |text, code| text.replace(&format!("\x1b[{code}m"), ""));
    assert_eq!(plain, gallery::build_typical_document().to_string());
}

#[test]
fn lines_do_not_exceed_the_width() {
    let text = gallery::build_edge_case_document().to_text(&Style::new().with_width(110));
    assert!(text.lines().all(|line| line.width() <= 110), "{text}");
}

#[test]
fn one_long_label_does_not_widen_every_row() {
    let mut table = Table::new(["slice", "value"]).with_rows([row!["x".repeat(100_000), 1.0]]);
    for slice in 0..5000 {
        table.push(row![slice.to_string(), Cell::undefined(slice)]);
    }
    assert!(table.to_string().len() < 600_000);
}

#[test]
fn rows_of_any_length_are_rendered() {
    let table = Table::new(["a", "b"]).with_rows([row!["x"], row!["y", 1_usize, 2_usize], row![]]);
    assert_eq!(table.to_string(), "a  b\n─  ─  ─\nx\ny  1  2\n\n");
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn no_control_character_reaches_the_terminal(text in arbitrary_text(), value in arbitrary_float()) {
        let table = Table::new([&text, &text]).with_title(&text).with_rows([row![&text, Cell::number(value).with_note(&text)]]);
        let mut document = Document::new(&text);
        document.subtitle(&text).verdict(Tone::Bad, &text).section(&text).paragraph(&text);
        document.table(table).note(&text).add_provenance(&text, &text);
        for output in [document.to_string(), document.to_markdown(&Style::new()), document.to_csv()] {
            let is_control_or_bidi = |c: char| c != '\n' && c.is_control() || "\u{202e}\u{2066}".contains(c);
            prop_assert!(!output.contains(is_control_or_bidi));
        }
    }

    #[test]
    fn decimal_points_are_aligned(rows in prop::collection::vec((arbitrary_text(), -1e5..1e5, -9..1), 1..6)) {
        let rows = rows.into_iter().map(|(label, value, exponent)| row![label, value * 10f64.powi(exponent)]);
        let text = Table::new(["label", "value"]).with_rows(rows).to_string();
        let offsets: Vec<_> = text.lines().filter_map(|line| Some(line.split_once('.')?.0.width())).collect();
        prop_assert!(offsets.iter().all(|&offset| offset == offsets[0]), "{text}");
    }
}
