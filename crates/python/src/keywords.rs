//! Fills a command's options struct from keywords, and spells options as keywords in messages.
//!
//! A keyword is the name of a field, except that `no_shuffle` is `shuffle=False`, and so on.

use std::collections::HashSet;
use std::error::Error as _;
use std::io;
use std::sync::LazyLock;

use clap::error::{ContextKind, ContextValue, ErrorKind as ParseErrorKind};
use clap::{Args, Command};
use commands::compare::CompareOptions;
use commands::score::ScoreOptions;
use commands::validate::ValidateOptions;
use commands::{Error, ErrorKind, OptionId};
use outsample_data::quote;
use pyo3::prelude::*;

use crate::error::{InputError, create_input_error};

pyo3::import_exception!(outsample._errors, InputFileNotFoundError);

/// The keywords that were given, in order.
pub(crate) type Keywords = Vec<(String, KeywordValue)>;

/// A keyword's value, as the text that the command line would take.
#[derive(FromPyObject)]
pub(crate) enum KeywordValue {
    Flag(bool),
    /// One value, or for an option that takes several, a comma-separated list.
    Text(String),
    /// Several values, which may contain commas.
    List(Vec<String>),
}

/// The options that take no value.
static FLAG_NAMES: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let parsers =
        [ScoreOptions::augment_args, ValidateOptions::augment_args, CompareOptions::augment_args]
            .map(|add_options| add_options(Command::new("")));
    let flags = parsers
        .iter()
        .flat_map(Command::get_arguments)
        .filter(|option| !option.get_action().takes_values());
    flags.map(|option| option.get_id().to_string()).collect()
});

/// Parses `keywords` with the parser that `O` derives, after `customize` has modified it.
pub(crate) fn parse_options<O: Args>(
    keywords: &Keywords,
    customize: impl FnOnce(Command) -> Command,
) -> PyResult<O> {
    let parser =
        O::augment_args(Command::new("outsample").no_binary_name(true).disable_help_flag(true));
    // Positional arguments become options, and each option is spelled as its field.
    let mut parser = customize(parser).mut_args(|option| {
        let name = clap::builder::Str::from(option.get_id().clone());
        option.index(None).long(name)
    });
    let mut arguments = Vec::new();
    for (keyword, value) in keywords {
        let has_option = |name: &str| parser.get_arguments().any(|option| option.get_id() == name);
        let negation = format!("no_{keyword}");
        match value {
            KeywordValue::Flag(is_set) if has_option(&negation) => {
                arguments.extend((!is_set).then(|| format!("--{negation}")));
            }
            KeywordValue::Flag(is_set) if FLAG_NAMES.contains(keyword) => {
                arguments.extend(is_set.then(|| format!("--{keyword}")));
            }
            KeywordValue::Flag(value) => arguments.push(format!("--{keyword}={value}")),
            _ if !has_option(keyword) || FLAG_NAMES.contains(keyword) => {
                return Err(create_input_error(format!("`{keyword}` must be True or False")));
            }
            KeywordValue::Text(value) => arguments.push(format!("--{keyword}={value}")),
            KeywordValue::List(values) => {
                arguments.extend(values.iter().map(|value| format!("--{keyword}={value}")));
                parser = parser.mut_arg(keyword, |option| option.value_delimiter(None));
            }
        }
    }
    let options =
        parser.try_get_matches_from(arguments).and_then(|matches| O::from_arg_matches(&matches));
    options.map_err(|error| create_input_error(describe_parse_error(&error)))
}

fn describe_parse_error(error: &clap::Error) -> String {
    let list_texts = |kind| match error.get(kind) {
        Some(ContextValue::String(text)) => vec![text.clone()],
        Some(ContextValue::Strings(texts)) => texts.clone(),
        _ => Vec::new(),
    };
    // The parser shows an option as `--name <VALUE>`.
    let format_options = |kind| {
        let usages = list_texts(kind);
        let names =
            usages.iter().filter_map(|usage| usage.trim_start_matches('-').split(' ').next());
        Vec::from_iter(names.map(|name| format_named_keyword(name, None))).join(" and ")
    };
    let option = format_options(ContextKind::InvalidArg);
    let value = quote(list_texts(ContextKind::InvalidValue).concat());
    let valid_values = list_texts(ContextKind::ValidValue).join(", ");
    match (error.kind(), error.source()) {
        (ParseErrorKind::MissingRequiredArgument, _) => {
            format!("{option} is required with these keywords")
        }
        (ParseErrorKind::ArgumentConflict, _) => match format_options(ContextKind::PriorArg) {
            other if other == option => format!("{option} takes one value"),
            other => format!("{option} cannot be combined with {other}"),
        },
        (_, Some(cause)) => format!("{option} cannot be {value}: {cause}"),
        _ if valid_values.is_empty() => format!("{option} cannot be {value}"),
        _ => format!("{option} cannot be {value}: it must be one of {valid_values}"),
    }
}

/// Formats `option` as a keyword argument.
pub(crate) fn format_keyword(OptionId(name): OptionId, value: Option<&str>) -> String {
    format_named_keyword(name, value)
}

fn format_named_keyword(name: &str, value: Option<&str>) -> String {
    if FLAG_NAMES.contains(name) {
        return name
            .strip_prefix("no_")
            .map_or(format!("`{name}=True`"), |keyword| format!("`{keyword}=False`"));
    }
    let is_placeholder = |text: &str| text.bytes().all(|byte| byte.is_ascii_uppercase());
    match value {
        None => format!("`{name}`"),
        Some(text)
            if text.starts_with('"') || text.parse::<f64>().is_ok() || is_placeholder(text) =>
        {
            format!("`{name}={text}`")
        }
        Some(text) => format!("`{name}=\"{text}\"`"),
    }
}

/// Converts a command's error to an `InputError` whose arguments are the message and the column.
pub(crate) fn convert_error(error: Error) -> PyErr {
    let mut message = error.to_message().render(format_keyword);
    if let Some(hint) = error.hint() {
        message += &format!("\nhint: {}", hint.render(format_keyword));
    }
    let arguments = (message, error.location().column.clone());
    match error.kind() {
        ErrorKind::Data(outsample_data::ErrorKind::Io(io::ErrorKind::NotFound)) => {
            InputFileNotFoundError::new_err(arguments)
        }
        _ => InputError::new_err(arguments),
    }
}
