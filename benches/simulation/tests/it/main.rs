//! The quick simulation. A cell has too few samples to be checked alone, so each row's are pooled.

use simulation::{Cell, Mode, Quantity, simulate_tables};

/// Returns the pooled percentage of the `cells` that are not small, and its standard error if the
/// true percentage is 5 or 95. The result is `None` if there are no such cells.
fn pool_cells<'a>(quantity: Quantity, cells: impl Iterator<Item = &'a Cell>) -> Option<(f64, f64)> {
    let (numerator, denominator) = cells
        .filter(|cell| !cell.is_small && quantity.compute_percentage(cell).is_some())
        .map(|cell| quantity.get_counts(cell))
        .reduce(|lhs, rhs| (lhs.0 + rhs.0, lhs.1 + rhs.1))?;
    let percentage = 100.0 * numerator as f64 / denominator as f64;
    Some((percentage, (5.0 * 95.0 / denominator as f64).sqrt()))
}

/// Checks every table whose title starts with `title`.
fn assert_tables_meet_goal(title: &str) {
    let mut tables = simulate_tables(Mode::Quick, title).unwrap();
    tables.retain(|table| table.title.starts_with(title));
    assert!(!tables.is_empty(), "no table is titled {title}");
    for table in tables {
        let goal = table.quantity.goal();
        for row in &table.rows {
            if let Some((percentage, standard_error)) = pool_cells(table.quantity, row.cells.iter())
            {
                let accepted =
                    goal.start() - 2.0 * standard_error..=goal.end() + 2.0 * standard_error;
                assert!(accepted.contains(&percentage), "{}, {}:\n{table}", row.case, row.subject);
            }
        }
        // A test that never rejects, or an interval that always covers, is also broken.
        let cells = table.rows.iter().flat_map(|row| &row.cells);
        let (percentage, _) = pool_cells(table.quantity, cells).unwrap();
        assert!(goal.contains(&percentage) && (0.5..99.5).contains(&percentage), "{table}");
    }
}

#[test]
fn metric_intervals_meet_coverage_goal() {
    assert_tables_meet_goal("Test set: coverage of a metric");
}

#[test]
fn difference_intervals_meet_coverage_goal() {
    assert_tables_meet_goal("Test set: coverage of a difference");
}

#[test]
fn paired_tests_meet_false_positive_goal() {
    assert_tables_meet_goal("Test set: false positives");
}

#[test]
fn cross_validation_meets_goals() {
    assert_tables_meet_goal("Cross-validation");
}

#[test]
fn permutation_test_meets_false_positive_goal() {
    assert_tables_meet_goal("Permutation test");
}

#[test]
fn class_averages_meet_goals() {
    assert_tables_meet_goal("Many classes");
}

#[test]
fn detected_serial_dependence_meets_goals() {
    assert_tables_meet_goal("Detected time column");
}

#[test]
fn panels_and_crossed_groups_meet_goals() {
    assert_tables_meet_goal("Panels and crossed groups");
}

#[test]
fn rank_tests_meet_false_positive_goal() {
    assert_tables_meet_goal("Many data sets");
}

#[test]
fn binomial_test_meets_false_positive_goal() {
    assert_tables_meet_goal("Stated error rate");
}
