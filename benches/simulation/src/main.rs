//! Prints the simulation's results as Markdown. The arguments filter the rows of the tables.

use simulation::{Mode, Table, simulate_tables};

fn main() -> anyhow::Result<()> {
    let filter = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    let tables = simulate_tables(Mode::Full, &filter)?;
    anyhow::ensure!(
        !tables.is_empty(),
        "no row matches \"{filter}\": try a metric, such as roc_auc"
    );
    print_summary(&tables);
    println!("## Tables\n");
    for table in tables {
        println!("{table}");
    }
    Ok(())
}

/// Prints the number of cells that meet their goal, and each cell that does not.
fn print_summary(tables: &[Table]) {
    let mut cell_count = 0;
    let mut misses = Vec::new();
    for table in tables {
        for row in &table.rows {
            for (cell, column) in row.cells.iter().zip(&table.columns) {
                let percentage = table.quantity.compute_percentage(cell);
                let Some(percentage) = percentage.filter(|_| !cell.is_small) else { continue };
                cell_count += 1;
                if !table.quantity.goal().contains(&percentage) {
                    let names = [table.title, row.case, row.subject, column].join(" | ");
                    let (_, sample_count) = table.quantity.get_counts(cell);
                    misses.push(format!("| {names} | {percentage:.1} | {sample_count} |"));
                }
            }
        }
    }
    println!("## Summary\n\n{} of {cell_count} cells meet the goal.\n", cell_count - misses.len());
    if !misses.is_empty() {
        println!("| Miss | Case | | Column | Percentage | Samples |\n|---|---|---|---|--:|--:|");
        println!("{}\n", misses.join("\n"));
    }
}
