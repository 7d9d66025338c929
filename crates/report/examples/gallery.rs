//! Writes every figure, on synthetic data, to a directory: `gallery.html`, `edge-cases.html` and SVG files.
//!
//! ```sh
//! cargo run -p outsample-report --example gallery -- target/gallery
//! ```

use std::path::PathBuf;
use std::{env, fs, io};

use report::Style;

#[path = "../tests/it/gallery.rs"]
mod gallery;

fn main() -> io::Result<()> {
    let output_directory = PathBuf::from(env::args_os().nth(1).unwrap_or("target/gallery".into()));
    for (name, document) in [
        ("gallery", gallery::build_typical_document()),
        ("edge-cases", gallery::build_edge_case_document()),
    ] {
        let figure_directory = output_directory.join(name);
        fs::create_dir_all(&figure_directory)?;
        fs::write(output_directory.join(format!("{name}.html")), document.to_html(&Style::new()))?;
        for figure in document.figures() {
            fs::write(figure_directory.join(format!("{}.svg", figure.stem())), figure.to_svg())?;
        }
    }
    Ok(())
}
