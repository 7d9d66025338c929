//! Spells options as flags.

use outsample::commands::OptionId;

/// Formats `option` as its flag, followed by `value` if there is one.
pub(crate) fn format_flag(OptionId(name): OptionId, value: Option<&str>) -> String {
    match value {
        Some(value) => format!("{} {value}", convert_to_flag(name)),
        None => convert_to_flag(name),
    }
}

fn convert_to_flag(field_name: &str) -> String {
    format!("--{}", field_name.replace('_', "-"))
}

/// Replaces each option name in backticks in the `help` text by its flag.
pub(crate) fn insert_flags(help: &str) -> String {
    let parts = help.split('`').enumerate();
    parts
        .map(|(index, part)| if index % 2 == 1 { convert_to_flag(part) } else { part.to_owned() })
        .collect()
}
