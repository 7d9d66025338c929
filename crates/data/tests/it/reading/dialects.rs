use outsample_data::{ErrorKind, Input, ReadOptions, Rule, Source};

use super::support::*;

#[test]
fn common_dialects_give_the_same_values() {
    let files = [
        "y,z\n1.5,7\n2,8\n",
        "\u{feff}\"y\",\"z\"\r\n1.5,7\r\n2,8",
        "y,z\r1.5,7\r2,8\r",
        "y,z\r\r\n1.5,7\r\r\n2,8\r\r\n",
        " Y , z\n 1.5 , 7\n \"2\" ,8\n",
        "y;z\n1,5;7,5\n2;8,5\n",
        "y|z\n1.5|a,b\n2|c,d\n",
        "z, in kg\ty\n7,5\t1,5\n8,5\t2,0\n",
        "sep=:\ny:z\n1.5:7\n2:8\n",
        "\n\ny,z\n\n1.5,7\n,\n2,8\n \n",
        "Weekly check\n# from the sheet, by hand\n\ny,z\n1.5,7\n2,8\n",
        "Weekly check, May\nx,y,z\na,1.5,7\nb,2,8\n",
        "Weekly check, May\n\ny,z\n1.5,7\n2,8\n",
        "Weekly check,,\nMade on:,Monday,\nx,y,z\na,1.5,7\nb,2,8\n",
        "Weekly check\ny\n1.5\n2\n",
        "# y,z\n1.5,7\n2,8\n",
        "#,y\n1,1.5\n2,2\n",
        "y,z,,\n1.5,7,,\n2,8,,note\n",
        "y,z,\n1.5,7\n2,8\n",
        "y,z\n1.5,7,\n2,8,\n",
        ",y,z\n0,1.5,7\n1,2,8\n",
        ",y\n0,1.5\n1,2\n",
        "\"y\",\"z\"\n\"1\",1.5,7\n\"2\",2,8\n",
        "\"y\"\n\"1\",1.5\n\"2\",2\n",
        "\"y\",\"z\"\n\"Mazda\",1.5,a\n\"Fiat\",2,b\n",
        "Weekly check\n,0,1,y\n0,0.1,0.9,1.5\n1,0.2,0.8,2\n",
        "y\n1,5\n2\n",
        "y\n1.5,\n2,\n",
        "y,z\n1.5,pipe 5\" long\n2,nail 2\" steel\n",
        "y,z\n1.5,\"Big\" pipe\n2,#1\n",
        "z,y\n\"say \\\"no\\\", twice\",1.5\nb,2\n",
        "z,y\n\"C:\\\",1.5\n\"D:\\\",2\n",
    ];
    for file in files {
        assert_eq!(read_numbers(file), Ok(vec![1.5, 2.0]), "{file:?}");
    }
}

#[test]
fn unnamed_index_is_not_a_column() {
    for file in [",x,y\n0,1,2\n", "x,y\n1,1,2\n", "Unnamed: 0,x,y\n0,1,2\n", "x,y,,\n1,2,,\n"] {
        assert_eq!(
            open_source(file, &ReadOptions::default()).unwrap().columns(),
            ["x", "y"],
            "{file:?}"
        );
    }
}

#[test]
fn one_column_of_decimal_commas_is_not_an_index_and_a_value() {
    assert_eq!(read_numbers("y\n0,5\n1,25\n"), Ok(vec![0.5, 1.25]));
}

#[test]
fn malformed_row_is_reported_with_its_physical_line() {
    let start = "Review\n\nnote,y\n\"two\nlines\",1\n\n\"three\r\nmore\rlines\",3\nd,4\n";
    assert_error(
        read_numbers(format!("{start}e,oops\n")),
        ErrorKind::InvalidValue,
        &["in.csv, line 11, column \"y\"", "oops"],
    );
    assert_error(
        read_numbers(format!("{start}e,5,6\n")),
        ErrorKind::Syntax,
        &["line 11", "3 cells"],
    );
    assert_error(
        read_numbers(format!("{start}e,5,\n")),
        ErrorKind::Syntax,
        &["line 11", "3 cells"],
    );
    assert_error(read_numbers(format!("{start}e\n")), ErrorKind::Syntax, &["line 11", "1 cell"]);
    assert_error(
        read_numbers(format!("{start}\"e,5\nf,6\n")),
        ErrorKind::Syntax,
        &["line 11", "quote"],
    );
    assert_error(
        read_numbers(format!("{start}\"e,5\n\"f\",6\n")),
        ErrorKind::Syntax,
        &["line 11", "quote"],
    );
    assert_error(
        read_labels(format!("{start}note,y\nf,6\n")),
        ErrorKind::Syntax,
        &["line 11", "header"],
    );
    assert_error(read_numbers("x,y,z\n1,2\n3,4\n5,6\n"), ErrorKind::Syntax, &["line 2", "2 cells"]);
    assert_error(read_numbers("x,y\n1,2,3\n1,4,5\n"), ErrorKind::Syntax, &["line 2", "3 cells"]);
    assert_error(
        read_numbers("x,y\n0.5,2,3\n1.5,4,5\n"),
        ErrorKind::Syntax,
        &["line 2", "3 cells"],
    );
    assert_error(read_numbers("x,y\n1,2,3\n4,5\n"), ErrorKind::Syntax, &["line 2", "3 cells"]);
    assert_error(read_numbers("x,y\n1\n2,3\n"), ErrorKind::Syntax, &["line 2", "1 cell"]);
}

#[test]
fn a_file_without_a_header_needs_the_option() {
    let options = ReadOptions { no_header: true, ..ReadOptions::default() };
    for (file, first) in
        [("0,1\n1,1\n0,0\n", "1"), ("cat,dog\ndog,dog\ncat,cat\n", "dog"), ("a,0.5\nb,1\n", "0.5")]
    {
        assert_error(read_labels(file), ErrorKind::MissingHeader, &["`no_header"]);
        let second = read_with(file, &options, |request| request.labels("2")).unwrap();
        assert_eq!(decode_labels(&second)[0], first);
    }
    assert_error(
        read_with("1\na,3\nb,5\n", &options, |request| request.labels("2")),
        ErrorKind::Syntax,
        &["line 1"],
    );
}

#[test]
fn column_lookup_ignores_case_and_suggests_the_closest_name() {
    let source =
        open_source("Price,x,X,dup,dup,Y True\n1,2,3,4,5,6\n", &ReadOptions::default()).unwrap();
    assert_eq!(source.require_column(" price"), Ok("Price"));
    assert_eq!(source.require_column("X"), Ok("X"));
    assert_eq!(source.require_column("y_true"), Ok("Y True"));
    assert_error(source.require_column("dup"), ErrorKind::DuplicateColumn, &["columns 4 and 5"]);
    assert_error(
        source.require_column("prize"),
        ErrorKind::NoSuchColumn,
        &["in.csv", "did you mean \"Price\"", "\"Y True\""],
    );
}

#[test]
fn bytes_that_are_not_utf8_matter_only_where_they_are_used() {
    let file = b"y,z\n\xc6\xbb\xb9\xfb,1\n\xcf\xe3\xbd\xb6,2\n";
    assert_error(read_labels(file), ErrorKind::Encoding, &["line 2", "`encoding"]);
    assert_eq!(read_column(file, |request| request.numbers("z", Rule::Finite)), Ok(vec![1.0, 2.0]));
    assert_error(read_numbers(b"pr\xe9vu,z\n1,2\n"), ErrorKind::NoSuchColumn, &["`encoding"]);

    let gbk = ReadOptions { encoding: Some("GBK".parse().unwrap()), ..ReadOptions::default() };
    assert_eq!(
        read_with(file, &gbk, |request| request.labels("y")).unwrap().names,
        ["苹果", "香蕉"]
    );
    assert_error(
        read_with(b"y,z\n\xc6,1\n", &gbk, |request| request.labels("y")),
        ErrorKind::Encoding,
        &["line 2"],
    );
}

#[test]
fn utf16_is_detected_from_its_byte_order_mark() {
    let units = || "\u{feff}y\tz\r\n😀\t1\r\n".encode_utf16();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let file: Vec<_> = units().flat_map(order).collect();
        assert_eq!(read_labels(&file).unwrap().names, ["😀"]);
        assert_error(read_labels(&file[2..]), ErrorKind::Encoding, &["`encoding"]);
    }
}

#[test]
fn compressed_files_are_read_to_the_end_and_rejected_if_truncated() {
    assert_eq!(
        read_numbers([compress_gzip(b"x,y\n1,2\n"), compress_gzip(b"3,4\n")].concat()),
        Ok(vec![2.0, 4.0])
    );
    for row_count in [3, 100_000] {
        let file = format!("x,y\n{}", "1,2\n".repeat(row_count));
        for compressed in
            [compress_gzip(file.as_bytes()), zstd::encode_all(file.as_bytes(), 1).unwrap()]
        {
            assert_eq!(read_numbers(&compressed).unwrap().len(), row_count);
            assert_error(
                read_numbers(&compressed[..compressed.len() - 3]),
                ErrorKind::CorruptFile,
                &["line", "truncated"],
            );
        }
    }
}

#[test]
fn empty_absent_or_unsupported_input_is_an_error() {
    assert_error(read_numbers(""), ErrorKind::NoRows, &["in.csv", "empty"]);
    assert_error(read_numbers("x,y\n"), ErrorKind::NoRows, &["in.csv", "no rows"]);
    assert_error(read_numbers(b"\x93NUMPY\x01"), ErrorKind::UnsupportedFormat, &["NumPy"]);
    assert_error(
        Source::open([Input::path("absent.csv")], &ReadOptions::default()),
        ErrorKind::Io(std::io::ErrorKind::NotFound),
        &["absent.csv"],
    );
}

#[test]
fn title_above_an_empty_line_is_skipped_in_a_table_of_text() {
    assert_eq!(read_labels("Export,June\n\nx,y\nup,a\ndown,b\n").unwrap().names, ["a", "b"]);
    assert_eq!(read_labels("x,y\n\nup,a\n\ndown,b\n\nleft,c\n").unwrap().names, ["a", "b", "c"]);
}

#[test]
fn known_column_selects_the_header_below_key_value_rows() {
    let options = ReadOptions { known_column: Some("y".into()), ..ReadOptions::default() };
    let file = "model,forest\nauthor,Ann\nx,y\n1,2\n";
    assert_eq!(
        read_with(file, &options, |request| request.numbers("y", Rule::Finite)),
        Ok(vec![2.0])
    );
}

#[test]
fn backslash_escapes_are_detected_after_the_sample() {
    for row_count in [300, 100_000] {
        let rows = "a,1\n".repeat(row_count);
        for (cell, expected) in
            [(r#""say \"no\", twice""#, r#"say "no", twice"#), (r#""C:\""#, r"C:\")]
        {
            for tail in ["", &rows] {
                let labels = read_labels(format!("y,z\n{rows}{cell},2\n{tail}")).unwrap();
                assert_eq!(decode_labels(&labels)[row_count], expected);
            }
        }
    }
}

#[test]
fn zstd_frame_with_a_long_window_is_read() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(28).unwrap();
    std::io::Write::write_all(&mut encoder, b"x,y\n1,2\n").unwrap();
    assert_eq!(read_numbers(encoder.finish().unwrap()), Ok(vec![2.0]));
}

#[test]
fn no_header_is_suggested_only_for_formats_with_a_header_row() {
    for (file, expected) in [("cat,dog\nfox,owl\n", true), ("{\"cat\": 1, \"dog\": 2}", false)] {
        let error = read_numbers(file).unwrap_err();
        let hint = error.hint().unwrap();
        assert_eq!(error.kind(), ErrorKind::NoSuchColumn);
        assert!(hint.to_string().contains("\"cat\", \"dog\""), "{hint}");
        assert_eq!(hint.options().any(|id| id == outsample_data::option_id::NO_HEADER), expected);
    }
}
