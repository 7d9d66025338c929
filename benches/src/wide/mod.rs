//! Times every operation at three sizes and on unusual input shapes, to find unoptimised paths.

mod files;
mod learning;
mod metrics;
mod recorder;
mod series;

use anyhow::Result;

use recorder::Recorder;

/// Prints a Markdown table for each series whose name satisfies `is_selected`, followed by the cases
/// that exceed a time or memory limit. `with_peer` also times scikit-learn.
pub fn print_report(is_selected: impl Fn(&str) -> bool, with_peer: bool) -> Result<()> {
    let mut warnings = Vec::new();
    let groups = [metrics::list_series(), learning::list_series(), files::list_series()];
    for series in groups.iter().flatten().filter(|series| is_selected(&series.name)) {
        let mut recorder = Recorder::new(series.complexity_exponent, with_peer)?;
        for row_count in series.list_row_counts() {
            recorder.start_size(row_count)?;
            (series.time_cases)(row_count, &mut recorder)?;
        }
        recorder.time_peer(&series.name)?;
        println!("## {}\n\n{recorder}", series.name);
        warnings.extend(
            recorder.list_warnings().map(|warning| format!("- {}, {warning}", series.name)),
        );
    }
    println!("## {} flagged\n\n{}", warnings.len(), warnings.join("\n"));
    Ok(())
}
