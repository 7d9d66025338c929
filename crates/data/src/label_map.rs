//! Validation of the label map against the labels that were read.

use foldhash::HashSet;
use outsample_base::{find_closest_name, message};

use crate::cell::formula::unescape_formula;
use crate::cell::label::NormalizedLabel;
use crate::cell::missing::is_missing;
use crate::error::{Error, ErrorKind, Result, quote, quote_names};
use crate::option_id::MAP;
use crate::options::ReadOptions;
use crate::table::Table;

/// Checks that no entry of `options.map` is misspelled, given the label columns of all `tables`.
///
/// An entry that matches no label is accepted only if no label can be the intended one: every
/// label that the map does not rename is a new name in it, and is not similar to the entry. A map
/// may therefore list a class that a model never predicts.
///
/// # Errors
///
/// [`ErrorKind::UnusedMapping`], with the entry.
pub fn validate_map<'a>(
    tables: impl IntoIterator<Item = &'a Table>,
    options: &ReadOptions,
) -> Result<()> {
    let normalize = |label: &str| NormalizedLabel::new(label, options.folds_case());
    let mut is_used = vec![false; options.map.len()];
    let mut unmapped = Vec::new();
    for label in tables
        .into_iter()
        .flat_map(|table| &table.unmapped_labels)
        .map(|label| unescape_formula(label))
    {
        match options.find_mapping(label) {
            Some(index) => is_used[index] = true,
            None if is_missing(label.as_bytes()) => {}
            None => unmapped.push(label),
        }
    }
    unmapped.sort_unstable();
    unmapped.dedup();
    let new_names: HashSet<_> = options.map.iter().map(|entry| normalize(&entry.new)).collect();
    let is_map_complete = unmapped.iter().all(|label| new_names.contains(&normalize(label)));
    for (entry, _) in options.map.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        let is_text = matches!(normalize(&entry.old), NormalizedLabel::Text(_));
        let hint = match find_closest_name(&entry.old, &unmapped).filter(|_| is_text) {
            Some(label) => format!("did you mean {}?", quote(label)),
            None if is_map_complete => continue,
            None => format!("the labels that are not renamed are {}", quote_names(&unmapped)),
        };
        let description =
            message![MAP, format!(" renames {}, which is not a label", quote(&entry.old))];
        return Err(Error::new(ErrorKind::UnusedMapping, description).with_hint(hint));
    }
    Ok(())
}
