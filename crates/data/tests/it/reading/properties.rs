//! Seeded properties. `PROPTEST_CASES=1000000` turns them into a fuzzer.

use csv::{QuoteStyle, Terminator};
use outsample_data::{Condition, Decimal, Delimiter, Mapping, ReadOptions, Request, Result, Rule};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::support::*;

fn create_config(cases: u32) -> ProptestConfig {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() {
        ProptestConfig::default().cases
    } else {
        cases
    };
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Reads the last column as every kind, and copies a row. Fails on a panic or an unescaped message.
pub(super) fn read_as_every_kind(file: &[u8], options: &ReadOptions) {
    let check = |result: Result<()>| {
        let message = result
            .err()
            .map(|error| format!("{error}{}", error.hint().cloned().unwrap_or_default()));
        assert!(!message.unwrap_or_default().contains(char::is_control));
    };
    let mut source = match open_source(file, options) {
        Ok(source) => source,
        Err(error) => return check(Err(error)),
    };
    let kinds: [fn(&mut Request, &str); 12] = [
        |request, name| _ = request.numbers(name, Rule::Count),
        |request, name| _ = request.list(name, Rule::Finite),
        |request, name| _ = request.labels(name),
        |request, name| _ = request.keys(name),
        |request, name| _ = request.times(name),
        |request, name| _ = request.tags(name, None),
        |request, name| _ = request.optional_keys(name),
        |request, name| _ = request.optional_times(name),
        |request, name| _ = request.strata(name),
        |request, name| _ = request.feature_or_identifier(name, 2),
        |request, name| _ = request.feature(name),
        |request, name| _ = request.inferred(name),
    ];
    for (name, add_request) in source
        .columns()
        .last()
        .cloned()
        .iter()
        .flat_map(|name| kinds.map(|add_request| (name, add_request)))
    {
        let mut request = Request::new();
        add_request(&mut request, name);
        check(source.read(&request).map(drop));
    }
    check(source.write_subset(Vec::new(), Delimiter::COMMA, &[0]));
}

/// Generates bytes from tokens that are significant to a parser.
fn generate_bytes(
    tokens: &'static [&'static str],
    max_token_count: usize,
) -> impl Strategy<Value = Vec<u8>> {
    let token = prop_oneof![30 => select(tokens).prop_map(Vec::from), 1 => vec(any::<u8>(), 1)];
    vec(token, 0..max_token_count).prop_map(|tokens| tokens.concat())
}

const CSV_TOKENS: &[&str] = &[
    ",", ",", ",", ";", "\t", "\n", "\n", "\n", "\r", "\"", "\\", " ", "#", "y", "a", "0", "1",
    ".", "NA", "sep=", "\u{feff}",
];
const JSON_TOKENS: &[&str] =
    &["{\"y\":", "{\"y\":", "}\n", "}", "[", "]", ",", "\"", "\\", "\"a\"", ":", "1", "null", "\n"];
const CELL_TOKENS: &[&str] = &[
    "0", "1", "250", "2026", "12", "-", "+", ".", ",", "e", " ", "/", ":", "T", "Z", "Apr", "PM",
    "[", "]", "'", "np.", "(", ")", "\u{2212}", "é", "true", "NA", "inf", "=", "<", "\\",
];

fn generate_options() -> impl Strategy<Value = ReadOptions> {
    let decimal = select(&[None, None, Some(Decimal::Comma)][..]);
    let condition = select(&["", "", "", "y<1", "y!=a", "y>2026-01-01"][..]);
    (any::<bool>(), any::<bool>(), decimal, condition).prop_map(
        |(no_header, drop_missing, decimal, condition)| {
            let conditions = condition.parse().into_iter().collect();
            ReadOptions { no_header, drop_missing, decimal, conditions, ..ReadOptions::default() }
        },
    )
}

/// Generates rows whose text needs quoting, between two letters so that trimming has no effect.
fn generate_rows() -> impl Strategy<Value = Vec<(String, f64)>> {
    let text =
        vec(select(&["a", " ", ",", ";", "\t", "|", "\"", "\n", "\r\n", "é", "#", "{"][..]), 0..6);
    let number = prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL | prop::num::f64::ZERO;
    vec((text.prop_map(|tokens| format!("k{}z", tokens.concat())), number), 1..30)
}

/// Checks the keys in `x`, the numbers in `y`, and that the last row is located on `last_line`.
fn assert_reads_back(file: &[u8], rows: &[(String, f64)], copies: usize, last_line: usize) {
    let mut request = Request::new();
    let x = request.keys("x");
    let y = request.numbers("y", Rule::Finite);
    let table = open_source(file, &ReadOptions::default()).unwrap().read(&request).unwrap();
    let actual =
        table.get(&x).codes.iter().map(|&code| table.get(&x).get_name(code)).zip(table.get(&y));
    assert!(actual.eq(rows.iter().map(|(x, y)| (x.as_str(), y)).cycle().take(copies * rows.len())));
    assert_eq!(
        table.get_location(table.row_count() - 1).to_string(),
        format!("in.csv, line {last_line}")
    );
}

/// Returns 1, or with `is_large` enough copies of `byte_count` bytes to fill several blocks.
fn count_copies(byte_count: usize, is_large: bool) -> usize {
    if is_large { 600_000 / byte_count } else { 1 }
}

proptest! {
    #![proptest_config(create_config(100))]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(
        rows in generate_rows(),
        delimiter in select(&b",;\t|"[..]),
        style in select(&[QuoteStyle::Always, QuoteStyle::Necessary, QuoteStyle::NonNumeric][..]),
        ending in select(&[Terminator::CRLF, Terminator::Any(b'\n'), Terminator::Any(b'\r')][..]),
        title in select(&["", "\u{feff}", "A title\n\n", "# a, comment\r\n"][..]),
        (decimal_comma, is_compressed, is_large) in (any::<bool>(), any::<bool>(), prop::bool::weighted(0.1)),
    ) {
        let line = |cells: [&str; 2]| {
            let mut builder = csv::WriterBuilder::new();
            let mut writer = builder.delimiter(delimiter).quote_style(style).terminator(ending).from_writer(Vec::new());
            writer.write_record(cells).unwrap();
            String::from_utf8(writer.into_inner().unwrap()).unwrap()
        };
        let separator = if decimal_comma { "," } else { "." };
        let lines: Vec<_> = rows.iter().map(|(x, y)| line([x, &format!("{y:e}").replace('.', separator)])).collect();
        let copies = count_copies(lines.concat().len(), is_large);
        let file = format!("{title}{}{}", line(["x", "y"]), lines.concat().repeat(copies));
        let above = &file[..file.len() - lines[lines.len() - 1].len()];
        let last_line = 1 + above.replace("\r\n", "\n").matches(['\r', '\n']).count();
        let file = if is_compressed { compress_gzip(file.as_bytes()) } else { file.into() };
        assert_reads_back(&file, &rows, copies, last_line);
    }

    #[test]
    fn what_serde_json_writes_is_read_back(
        rows in generate_rows(),
        (open, between, close) in select(&[("", "\n", "\n"), ("[", ",", "]"), ("[\n", ",\r\n", "\n]\n")][..]),
        (is_pretty, is_large) in (any::<bool>(), prop::bool::weighted(0.1)),
    ) {
        let records = rows.iter().map(|(x, y)| serde_json::json!({"x": x, "unused": [{"x": x}], "y": y}));
        let records: Vec<_> = records.map(|record| if is_pretty { format!("{record:#}") } else { record.to_string() }).collect();
        let copies = count_copies(records.concat().len(), is_large);
        let file = format!("{open}{}", vec![records.join(between); copies].join(between));
        let last_line = 1 + file[..file.len() - records[records.len() - 1].len()].matches('\n').count();
        assert_reads_back((file + close).as_bytes(), &rows, copies, last_line);
    }
}

proptest! {
    #![proptest_config(create_config(600))]

    #[test]
    fn no_file_panics(file in prop_oneof![3 => generate_bytes(CSV_TOKENS, 40), 1 => generate_bytes(JSON_TOKENS, 20)], options in generate_options()) {
        read_as_every_kind(&file, &options);
    }

    #[test]
    fn no_cell_or_option_panics(cells in vec(generate_bytes(CELL_TOKENS, 8), 1..4), options in generate_options()) {
        let rows = cells.iter().map(|cell| [b"1\t", &cell[..], b"\n"].concat());
        read_as_every_kind(&[b"x\ty\n".to_vec(), rows.flatten().collect()].concat(), &options);
        let text = String::from_utf8_lossy(&cells[0]);
        let _ = (format!("y{text}").parse::<Condition>(), text.parse::<Mapping>(), text.parse::<Delimiter>());
    }

    #[test]
    fn a_file_that_is_accepted_has_the_cells_that_the_csv_crate_finds(
        cells in vec(generate_bytes(&["a", "b", "\"", "\"\"", "\"a,\nb\"", "\"\r\""], 4), 1..20),
    ) {
        let rows = cells.iter().map(|cell| [b"1,", &cell[..], b"\n"].concat());
        let file = [b"x,y\n1,a\n".to_vec(), rows.flatten().collect()].concat();
        let options = ReadOptions { delimiter: Some(Delimiter::COMMA), ..ReadOptions::default() };
        let parse = |file: &[u8]| csv::Reader::from_reader(file).byte_records().collect::<Result<Vec<_>, _>>();
        let mut output = Vec::new();
        let result = open_source(&file, &options).and_then(|mut source| {
            let rows = source.read(&Request::new())?.row_count();
            source.write_subset(&mut output, Delimiter::COMMA, &Vec::from_iter(0..rows))
        });
        // Spaces and backslashes around quotes are where the two grammars are meant to differ.
        if result.is_ok() && !file.iter().any(|byte| b" \t\x0c\\".contains(byte)) && let Ok(expected) = parse(&file) {
            // Of `"a"b` we keep the quotes, and the csv crate does not.
            let remove_quotes = |rows: Vec<csv::ByteRecord>| -> Vec<Vec<u8>> {
                rows.iter().flatten().map(|cell| cell.iter().copied().filter(|&byte| byte != b'"').collect()).collect()
            };
            prop_assert_eq!(remove_quotes(parse(&output).unwrap()), remove_quotes(expected));
        }
    }

    #[test]
    fn integer_labels_are_sorted_by_value_in_any_format(values in vec(any::<i64>(), 1..8)) {
        let cells: Vec<_> = values.iter().flat_map(|value| [format!("{value:+}.0"), format!("{value:e}")]).collect();
        let actual = read_labels(format_column(&cells.iter().map(String::as_str).collect::<Vec<_>>())).unwrap();
        let sorted = std::collections::BTreeSet::from_iter(values);
        prop_assert_eq!(actual.names, sorted.iter().map(i64::to_string).collect::<Vec<_>>());
    }
}
