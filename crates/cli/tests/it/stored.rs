//! Compatibility of JSON schema 1. The files in `tests/stored` are never rewritten.

use outsample::commands::{
    CommandResult, RenderContext, catalog, compare, datasets, describe, diagnose, score, split,
    tune, validate,
};
use serde_json::{Value, json};

use crate::fixtures::TestDirectory;

/// Returns each stored command and its result.
fn load_stored_results() -> impl Iterator<Item = (String, Value)> {
    include_str!("../stored/schema-1.jsonl").lines().map(|line| {
        let mut entry: Value = serde_json::from_str(line).unwrap();
        (entry["command"].as_str().unwrap().to_owned(), entry["result"].take())
    })
}

/// Returns the paths in `stored` that `current` lacks, or at which it has another type or integer.
fn find_missing_fields(stored: &Value, current: Option<&Value>, path: &str) -> Vec<String> {
    match (stored, current) {
        (Value::Object(fields), Some(Value::Object(current))) => fields
            .iter()
            .flat_map(|(key, field)| {
                find_missing_fields(field, current.get(key), &format!("{path}.{key}"))
            })
            .collect(),
        (Value::Array(stored), Some(Value::Array(current))) if stored.len() == current.len() => {
            let items = stored.iter().zip(current);
            items
                .flat_map(|(stored, current)| {
                    find_missing_fields(stored, Some(current), &format!("{path}[]"))
                })
                .collect()
        }
        // Integers include a seed's splits, which must not change.
        (Value::Number(stored), Some(Value::Number(current)))
            if stored.is_f64() || stored == current =>
        {
            Vec::new()
        }
        (Value::String(_), Some(Value::String(_)))
        | (Value::Bool(_), Some(Value::Bool(_)))
        | (Value::Null, Some(_)) => Vec::new(),
        _ => vec![path.to_owned()],
    }
}

#[test]
fn removed_key_is_detected_also_where_null_was_stored() {
    assert_eq!(find_missing_fields(&json!({"noise": null}), Some(&json!({})), ""), [".noise"]);
}

#[test]
fn every_stored_field_is_still_written() {
    let directory = TestDirectory::with_scores(24);
    for (command, stored) in load_stored_results() {
        assert_eq!(
            find_missing_fields(&stored, Some(&directory.capture_json(&command)), ""),
            [""; 0],
            "{command}"
        );
    }
}

#[test]
fn stored_results_deserialize_without_loss_and_render() {
    macro_rules! reserialize {
        ($result_type:ty, $stored:expr) => {{
            let result: $result_type = serde_json::from_value($stored.clone()).unwrap();
            assert!(!result.to_document(&RenderContext::default()).to_string().is_empty());
            serde_json::to_value(result).unwrap()
        }};
    }
    for (command, stored) in load_stored_results() {
        let restored = match command.split(' ').collect::<Vec<_>>()[..] {
            ["score", ..] => reserialize!(score::ScoreResult, stored),
            ["validate", ..] => reserialize!(validate::ValidateResult, stored),
            ["tune", ..] => reserialize!(tune::TuneResult, stored),
            ["diagnose", ..] => reserialize!(diagnose::DiagnoseResult, stored),
            ["compare", ..] => reserialize!(compare::CompareResult, stored),
            ["split", ..] => reserialize!(split::SplitResult, stored),
            ["data"] => reserialize!(datasets::DatasetList, stored),
            ["data", ..] => reserialize!(describe::DescribeResult, stored),
            _ => reserialize!(catalog::CatalogResult, stored),
        };
        assert_eq!(find_missing_fields(&stored, Some(&restored), ""), [""; 0], "{command}");
    }
}
