use report::{Curve, Document, Figure, Style, Table, Tone, row};

use crate::gallery;

fn render_page(document: &Document) -> String {
    document.to_html(&Style::new())
}

#[test]
fn page_header_matches_its_snapshot() {
    let page = render_page(&gallery::build_typical_document());
    insta::assert_snapshot!("page", page[page.find("<body>").unwrap()..page.find("<svg").unwrap()]);
}

#[test]
fn page_escapes_markup_and_control_characters() {
    let page = render_page(&gallery::build_edge_case_document());
    assert!(page.contains("&lt;script&gt;alert(&quot;&amp;&quot;)"));
    assert!(!page.contains("<script") && !page.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn long_table_is_truncated_to_its_first_rows_and_its_summary() {
    let mut table = Table::new(["slice", "value"])
        .with_rows((0..50_000).map(|slice| row![format!("s{slice}"), 0.5]));
    table.push_separator().push(row!["overall", 0.5]);
    let page = render_page(Document::default().table(table));
    assert!(page.contains(">s198<") && !page.contains(">s199<") && page.contains(">overall<"));
    assert!(page.contains("Showing 200 of 50,001 rows."));
}

#[test]
fn figures_of_many_rows_are_small() {
    let x: Vec<f64> = (0..200_000).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|x| x * 7919.0 % 10_007.0).collect();
    let mut document = Document::default();
    document
        .figure(Figure::residuals(&x, &y))
        .figure(Figure::cost([Curve::new("cost", &x, &y)], None));
    assert!(render_page(&document).len() < 200_000);
    assert!(render_page(&document).contains("Rows are binned"));
}

#[test]
fn page_is_under_two_megabytes_and_reports_omitted_parts() {
    let long_text = "\"".repeat(5000);
    let mut document = Document::new(&long_text);
    for _ in 0..100 {
        document
            .verdict(Tone::Bad, &long_text)
            .headline(&long_text, 1.0)
            .paragraph(&long_text)
            .add_provenance(&long_text, 1);
    }
    let page = render_page(document.subtitle(&long_text));
    assert!(page.len() < 2_000_000);
    assert_eq!(page.matches("Parts left out").count(), 4);
}
