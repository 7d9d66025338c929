use proptest::prelude::*;
use report::{Cell, Document, Style, Table, row};

use crate::gallery;
use crate::strategies::{arbitrary_text, create_seeded_config};

fn render_csv_records(table: Table) -> Vec<csv::StringRecord> {
    let text = Document::default().table(table).to_csv();
    csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn markdown_and_csv_match_their_snapshots() {
    insta::assert_snapshot!(
        "markdown",
        gallery::build_typical_document().to_markdown(&Style::new())
    );
    insta::assert_snapshot!("csv", gallery::build_typical_document().to_csv());
}

#[test]
fn markdown_escapes_markup() {
    let render_markdown = |text| Document::default().paragraph(text).to_markdown(&Style::new());
    assert_eq!(
        render_markdown("<b>*a*</b> [x](y) _z_"),
        "\\<b\\>\\*a\\*\\</b\\> \\[x\\](y) \\_z\\_\n"
    );
    assert_eq!(
        ["- a", "1. a", "# a", "    a"].map(render_markdown),
        ["\\- a\n", "1\\. a\n", "\\# a\n", "a\n"]
    );
    assert_eq!(render_markdown("0.5 of roc_auc"), "0.5 of roc_auc\n");

    let mut document = Document::default();
    document.table(Table::new(["a|b"]).with_rows([["c\nd"]])).add_provenance("command", "x `y`");
    let expected =
        "| a\\|b |\n| :--- |\n| c\\\\nd |\n\n### To reproduce\n\n- command: `` x `y` ``\n";
    assert_eq!(document.to_markdown(&Style::new()), expected);
}

#[test]
fn csv_escapes_formulas_but_not_negative_numbers() {
    let table = Table::new(["label", "@a", "b", "c"]).with_title("+t");
    let records = render_csv_records(table.with_rows([row![
        "=1+1",
        -0.5,
        "-0.5",
        Cell::undefined("=cause")
    ]]));
    assert_eq!(records[0], vec!["'+t", "'=1+1", "'@a", "-0.5", "", "", ""]);
    assert_eq!(records[1], vec!["'+t", "'=1+1", "b", "'-0.5", "", "", ""]);
    assert_eq!(records[2], vec!["'+t", "'=1+1", "c", "", "", "", "'=cause"]);
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn csv_numbers_round_trip_exactly(label in arbitrary_text(), numbers in [prop::num::f64::NORMAL; 3]) {
        let [value, low, high] = numbers;
        let table = Table::new(["label", "value"]).with_digits(2);
        let records = render_csv_records(table.with_rows([row![label, Cell::estimate(value, Some((low, high)))]]));
        prop_assert_eq!([3, 4, 5].map(|field| records[0][field].parse::<f64>().unwrap()), numbers);
    }
}
