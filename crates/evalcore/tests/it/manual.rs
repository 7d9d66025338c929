//! The reference page agrees with the catalog.

use evalcore::{Direction, MetricInfo, catalogue};

fn format_table_row(entry: &MetricInfo) -> String {
    let direction = match entry.direction {
        Direction::Higher => "higher",
        Direction::Lower => "lower",
        Direction::NearZero => "near 0",
    };
    let cells = [
        format!("`{}`", entry.name),
        entry.title.to_owned(),
        entry.formula.replace('|', "\\|"),
        format!("{} to {}", entry.range.0, entry.range.1).replace("inf", "∞"),
        direction.to_owned(),
        entry.undefined.unwrap_or_default().to_owned(),
        entry.scikit_learn.map(|name| format!("`{name}`")).unwrap_or_default(),
    ];
    format!("| {} |", cells.join(" | "))
}

#[test]
fn the_reference_page_lists_the_catalog() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/metrics.md");
    let page = std::fs::read_to_string(path).unwrap();
    let actual: Vec<_> = page.lines().filter(|line| line.starts_with("| `")).collect();
    let expected: Vec<_> = catalogue().iter().map(format_table_row).collect();
    assert!(actual == expected, "the tables' rows should be:\n{}", expected.join("\n"));
}
