use outsample_data::ErrorKind;

use super::support::*;

#[test]
fn oversized_row_is_rejected() {
    let megabyte = zstd::encode_all(&[b'a'; 1 << 20][..], 1).unwrap();
    let create_oversized = |start: &str| {
        [zstd::encode_all(start.as_bytes(), 1).unwrap(), megabyte.repeat(20_000)].concat()
    };
    assert_error(
        read_numbers(create_oversized("x,y\n1,2\n")),
        ErrorKind::LimitExceeded,
        &["line 3", "64 MiB"],
    );
}

#[test]
fn cell_count_and_nesting_depth_are_limited() {
    assert_error(
        read_numbers(format!("x,y\n1,2\n{}\n", ",".repeat(1_000_001))),
        ErrorKind::LimitExceeded,
        &["line 3", "1000000"],
    );
    let create_nested =
        |depth| format!("{{\"y\": 1, \"x\": {}{}}}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read_numbers(create_nested(128)), Ok(vec![1.0]));
    assert_error(read_numbers(create_nested(129)), ErrorKind::LimitExceeded, &["line 1", "128"]);
}

#[test]
fn label_count_is_limited() {
    let file = (0..=1_000_000).fold(String::from("y\n"), |file, row| file + &format!("0.{row}\n"));
    assert_eq!(
        read_labels(file).unwrap_err().kind(),
        ErrorKind::TooManyLabels { fractional: true }
    );
}
