//! Opens a command's inputs.

use std::path::Path;

use outsample_data::{ErrorKind, Input, ReadOptions, Source, datasets};

use crate::error::Result;

/// Opens a table that may be an embedded data set, and loads all its column names.
pub(crate) fn open_table(input: Input, options: &ReadOptions) -> Result<Source> {
    let has_extension = |name: &String| Path::new(name).extension().is_some();
    let source = Source::open([input], options).map_err(|error| match error.kind() {
        ErrorKind::Io(std::io::ErrorKind::NotFound)
            if !error.location().source.as_ref().is_some_and(has_extension) =>
        {
            let names: Vec<_> = datasets::ALL.iter().map(|dataset| dataset.name).collect();
            error.with_hint(format!("the embedded data sets are {}", names.join(", ")))
        }
        _ => error,
    })?;
    source.load_all_columns()?;
    Ok(source)
}

/// Opens each input as one model's table. A model is named after its file's stem, or after the whole
/// path if several files share that stem.
pub(crate) fn open_model_tables(
    inputs: Vec<Input>,
    options: &ReadOptions,
) -> Result<Vec<(String, Source)>> {
    Input::check_distinct(&inputs)?;
    let sources = inputs.into_iter().map(|input| Source::open([input], options));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    let stems: Vec<_> = sources.iter().map(|source| extract_stem(source.name())).collect();
    let tables = sources.into_iter().zip(&stems).map(|(source, stem)| {
        let is_unique = stems.iter().filter(|other| *other == stem).count() == 1;
        let name = if is_unique { stem.clone() } else { source.name().to_owned() };
        (name, source)
    });
    Ok(tables.collect())
}

/// Returns the file name of `path` without its format and compression extensions.
fn extract_stem(path: &str) -> String {
    let path = path.strip_suffix(".gz").or(path.strip_suffix(".zst")).unwrap_or(path);
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
