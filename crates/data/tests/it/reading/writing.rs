use std::fs;
use std::io::{self, Write};
use std::path::Path;

use outsample_data::{
    CsvWriter, Delimiter, ErrorKind, Input, OutputDirectory, OutputFile, ReadOptions, Source,
};

use super::support::*;

const INPUTS: &[&str] = &["in.csv"];

/// Returns `name=contents` for each entry of `directory`, sorted.
fn list_files(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap().map(Result::unwrap);
    let mut files: Vec<_> = entries
        .map(|entry| {
            format!(
                "{}={}",
                entry.file_name().display(),
                fs::read_to_string(entry.path()).unwrap_or_default()
            )
        })
        .collect();
    files.sort();
    files
}

fn stage_files(path: &Path, names: &[&str]) -> OutputDirectory {
    let mut directory = OutputDirectory::create(path, INPUTS).unwrap();
    for name in names {
        let mut file = directory.create_file(name).unwrap();
        file.write_all(b"new").unwrap();
        file.commit().unwrap();
    }
    directory
}

#[test]
fn copied_rows_have_unchanged_cells() {
    let file = "Title\nid;y\n007;1,50\n\n\"a;\"\"b\"\"\";NA\n=1+1;\n";
    let mut source = open_source(file, &ReadOptions::default()).unwrap();
    assert_eq!(
        copy_rows(&mut source, &[0, 1, 2], &[("fold", &[1, 0, 1])]).unwrap(),
        "id;y;fold\n007;1,50;1\n\"a;\"\"b\"\"\";NA;0\n=1+1;;1\n"
    );
    assert_eq!(
        copy_rows(&mut source, &[0, 0, 2], &[]).unwrap(),
        "id;y\n007;1,50\n007;1,50\n=1+1;\n"
    );
    assert_error(
        copy_rows(&mut source, &[0], &[("Y", &[1])]),
        ErrorKind::DuplicateColumn,
        &["\"y\" already"],
    );
    assert_error(copy_rows(&mut source, &[1, 0], &[]), ErrorKind::InvalidArgument, &["ascending"]);
    assert_error(copy_rows(&mut source, &[3], &[]), ErrorKind::InvalidArgument, &["row 3"]);
}

#[test]
fn copy_keeps_the_quotes_that_distinguish_text_from_null() {
    let file = "\"x\",\"y\"\n1,\"NA\"\n2,NA\n3,\"\"\n4,\n";
    assert_eq!(
        copy_rows(&mut open_source(file, &ReadOptions::default()).unwrap(), &[0, 1, 2, 3], &[])
            .unwrap(),
        file
    );
}

#[test]
fn copy_of_json_keeps_a_key_that_only_the_last_record_has() {
    let file = format!("{}{{\"late\": [1, 2], \"y\": 1.50}}", "{\"y\": 1}\n".repeat(150_000));
    let mut source = open_source(file, &ReadOptions::default()).unwrap();
    assert_eq!(
        copy_rows(&mut source, &[0, 150_000], &[]).unwrap(),
        "y,late\n1,\n1.50,\"[1, 2]\"\n"
    );
}

#[test]
fn copy_of_stacked_files_matches_columns_by_name() {
    let copy_stacked = |second: &'static str| {
        let inputs = [Input::bytes("a.csv", "x,y\n1,2\n"), Input::bytes("b.csv", second)];
        copy_rows(&mut Source::open(inputs, &ReadOptions::default())?, &[0, 1], &[])
    };
    assert_eq!(copy_stacked("y,x\n4,3\n").unwrap(), "x,y\n1,2\n3,4\n");
    assert_error(copy_stacked("x,z\n3,4\n"), ErrorKind::SchemaMismatch, &["b.csv"]);
}

#[test]
fn formula_labels_are_escaped_and_read_back_unchanged() {
    let labels = ["=1+1", "@home", "-", "+x", "'=quoted", "'tis", "-2.5"];
    let mut writer = CsvWriter::new(Vec::new(), Delimiter::COMMA);
    ["y"].iter().chain(&labels).try_for_each(|cell| writer.write_row([cell])).unwrap();
    let file = String::from_utf8(writer.finish().unwrap()).unwrap();
    assert_eq!(file, "y\n'=1+1\n'@home\n'-\n'+x\n''=quoted\n'tis\n-2.5\n");
    assert_eq!(decode_labels(&read_labels(file).unwrap()), labels);
    assert_eq!(read_labels("y\n=1+1\n").unwrap().names, ["=1+1"]);
}

#[test]
fn file_is_replaced_only_on_commit() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("out.csv");
    fs::write(&path, "old").unwrap();
    for (commits, expected) in [(false, "out.csv=old"), (true, "out.csv=new")] {
        let mut file = OutputFile::create(&path, INPUTS).unwrap();
        file.write_all(b"new").and_then(|()| file.flush()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        if commits {
            file.commit().unwrap();
        } else {
            drop(file);
        }
        assert_eq!(list_files(directory.path()), [expected]);
    }
    let result = OutputFile::create(directory.path().join("no/out.csv"), INPUTS);
    assert_error(result, ErrorKind::Io(io::ErrorKind::NotFound), &["out.csv"]);
}

#[test]
fn input_is_never_replaced_under_any_name() {
    let directory = tempfile::tempdir().unwrap();
    let get_path = |name| directory.path().join(name);
    fs::write(get_path("in.csv"), "x").unwrap();
    fs::hard_link(get_path("in.csv"), get_path("hard.csv")).unwrap();
    let mut names = vec!["in.csv", "./in.csv", "hard.csv"];
    #[cfg(unix)]
    names.extend(std::os::unix::fs::symlink("in.csv", get_path("soft.csv")).map(|()| "soft.csv"));
    for name in names {
        assert_error(
            OutputFile::create(get_path(name), &[get_path("in.csv")]),
            ErrorKind::OutputIsInput,
            &[name],
        );
    }
    let mut output = OutputDirectory::create(&directory, &[get_path("in.csv")]).unwrap();
    assert_error(output.create_file("hard.csv"), ErrorKind::OutputIsInput, &["hard.csv"]);
}

#[test]
fn read_only_file_is_not_replaced() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("out.csv");
    fs::write(&path, "old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_error(OutputFile::create(&path, INPUTS), ErrorKind::ReadOnlyOutput, &["out.csv"]);
    let mut output = OutputDirectory::create(&directory, INPUTS).unwrap();
    assert_error(output.create_file("out.csv"), ErrorKind::ReadOnlyOutput, &["out.csv"]);
}

#[test]
fn directory_is_entirely_old_or_entirely_new() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    fs::write(path.join("a"), "old").unwrap();
    fs::write(path.join("other"), "old").unwrap();
    drop(stage_files(path, &["a", "b"]));
    assert_eq!(list_files(path), ["a=old", "other=old"]);

    // The last rename fails, after the first two files have been moved.
    let output = stage_files(path, &["a", "b", "c"]);
    fs::create_dir(path.join("c")).unwrap();
    std::assert_matches!(output.commit().unwrap_err().kind(), ErrorKind::Io(_));
    assert_eq!(list_files(path), ["a=old", "c=", "other=old"]);

    stage_files(path, &["a", "b"]).commit().unwrap();
    assert_eq!(list_files(path), ["a=new", "b=new", "c=", "other=old"]);
}

#[test]
fn absent_directory_is_created_only_on_commit() {
    let parent = tempfile::tempdir().unwrap();
    let path = parent.path().join("runs/first");
    drop(stage_files(&path, &["a"]));
    assert_eq!(list_files(parent.path()), [""; 0]);
    stage_files(&path, &["a"]).commit().unwrap();
    assert_eq!(list_files(parent.path()), ["runs="]);
    assert_eq!(list_files(&path), ["a=new"]);
}

#[test]
fn full_destination_is_an_error() {
    let mut destination = [0; 4];
    let mut writer = CsvWriter::new(&mut destination[..], Delimiter::COMMA);
    let result = writer.write_row(["too", "long"]).and_then(|()| writer.finish());
    assert_error(result, ErrorKind::Io(io::ErrorKind::WriteZero), &[]);
}
