//! `remove_temporary_files` affects the whole process, so its test has a binary of its own.

#![cfg(feature = "read")]

use std::assert_matches;
use std::fs;

use outsample_data::{ErrorKind, OutputDirectory, OutputFile, remove_temporary_files};

#[test]
fn pending_outputs_are_removed_and_cannot_be_committed() {
    let directory = tempfile::tempdir().unwrap();
    let old_path = directory.path().join("old.csv");
    fs::write(&old_path, "old").unwrap();
    let file = OutputFile::create(&old_path, &["in.csv"]).unwrap();
    let mut output = OutputDirectory::create(&directory, &["in.csv"]).unwrap();
    output.create_file("old.csv").unwrap().commit().unwrap();
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 3);

    drop(remove_temporary_files());
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    assert_matches!(file.commit().unwrap_err().kind(), ErrorKind::Io(_));
    assert_matches!(output.commit().unwrap_err().kind(), ErrorKind::Io(_));
    assert_eq!(fs::read_to_string(old_path).unwrap(), "old");
}
