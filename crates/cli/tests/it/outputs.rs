//! Output files, pipes, threads and help.

use std::process::Stdio;

use crate::fixtures::TestDirectory;

#[test]
fn no_output_replaces_an_input_and_a_failure_leaves_none() {
    let directory = TestDirectory::with_rows("y_true,y_pred 1,x 2,y");
    directory.assert_usage_error("score regression in.csv --report ./in.csv", &["input"]);
    directory.assert_usage_error("split in.csv --folds 2 --out in.csv", &["input"]);
    directory.assert_usage_error(
        "validate in.csv --target y_true --model mean --predictions in.csv",
        &["input"],
    );
    directory.assert_usage_error("score regression in.csv --report page.html", &["line 2"]);
    directory
        .assert_usage_error("validate iris --model majority --predictions p.parquet", &[".csv"]);
    assert_eq!(directory.list_files("."), ["in.csv"]);
    assert_eq!(directory.read_file("in.csv"), "y_true,y_pred\n1,x\n2,y");
}

#[test]
fn report_replaces_only_an_html_file() {
    let table = "y_true,y_pred\n1,2\n";
    let directory = TestDirectory::new(&[("m1.csv", table), ("m2.csv", table)]);
    directory
        .assert_usage_error("score regression --report m1.csv m2.csv", &["m1.csv", "not HTML"]);
    assert_eq!(directory.read_file("m1.csv"), table);
    for _ in 0..2 {
        directory.capture_text("score regression m2.csv --report page");
    }
    assert_eq!(directory.list_files("."), ["m1.csv", "m2.csv", "page"]);
}

#[test]
fn json_is_the_same_with_and_without_a_report() {
    let directory = TestDirectory::with_scores(20);
    let arguments = "score classification in.csv --score strong";
    assert_eq!(
        directory.capture_json(arguments),
        directory.capture_json(&format!("{arguments} --report page.html"))
    );
}

#[cfg(unix)]
#[test]
fn termination_signal_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;
    use std::time::{Duration, Instant};

    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        let directory = TestDirectory::new(&[]);
        // The command creates its report's temporary file, and then blocks on standard input.
        let mut command = directory.build_command("score regression - --report page.html");
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let _open_stdin = child.stdin.take();
        let deadline = Instant::now() + Duration::from_secs(60);
        while directory.list_files(".").is_empty() {
            assert!(Instant::now() < deadline, "no temporary file appeared");
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(directory.list_files("."), [""; 0]);
    }
}

#[test]
fn closed_pipe_is_not_an_error() {
    let directory = TestDirectory::new(&[]);
    for arguments in ["split digits --folds 100 --format json", "split digits --out -"] {
        let mut child = directory
            .build_command(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn full_disk_is_reported_with_the_path() {
    TestDirectory::new(&[])
        .assert_usage_error("data iris --report /dev/full", &["/dev/full", "No space"]);
}

#[test]
fn labels_stay_text_in_every_format() {
    let directory = TestDirectory::with_rows("y_true,y_pred =1+1,=1+1 <script>,\u{1b}[2J");
    let arguments = "score classification in.csv --report page.html";
    assert!(!directory.capture_text(arguments).contains('\u{1b}'));
    assert!(
        directory.read_file("page.html").contains("&lt;script")
            && !directory.read_file("page.html").contains("<script")
    );
    let csv = directory.capture_text(&format!("{arguments} --format csv"));
    assert!(csv.contains(",'=1+1") && !csv.contains(",=1+1"));
}

#[test]
fn color_is_only_for_terminals_unless_forced() {
    let directory = TestDirectory::new(&[]);
    assert!(!directory.capture_text("data").contains('\u{1b}'));
    let forced = directory.build_command("data").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(forced.stdout.contains(&0x1b));
}

#[test]
fn each_command_draws_the_figures_that_fit() {
    let runs = [
        (
            "score classification in.csv --score weak --threshold cost:fp=1,fn=3",
            "calibration confusion cost gain precision-recall roc thresholds",
        ),
        (
            "validate in.csv --target y_true --features weak --model logistic --repeats 2 --metric f1",
            "calibration confusion gain precision-recall roc splits-f1",
        ),
        (
            "validate boston --features RM --model linear --split holdout",
            "fitted-line predicted-against-true residuals",
        ),
        ("score clustering in.csv --pred y_true --features weak", "contingency silhouette"),
        ("compare in.csv --over datasets --models y_true,weak,strong", "critical-difference"),
    ];
    for (arguments, figures) in runs {
        let directory = TestDirectory::with_scores(60);
        directory.capture_text(&format!("{arguments} --plots plots --report page.html"));
        let files = directory.list_files("plots");
        assert_eq!(files.join(" ").replace(".svg", ""), figures);
        assert_eq!(directory.read_file("page.html").matches("<svg").count(), files.len());
    }
}

#[test]
fn result_is_independent_of_thread_count() {
    let directory = TestDirectory::with_scores(150_000);
    let commands = [
        "score classification in.csv --score weak --score strong --group group",
        "score regression in.csv --pred weak --bootstrap 40 --metric mae",
        "validate in.csv --target strong --features weak --model ridge",
    ];
    for arguments in commands {
        let [one, many] = [1, 3].map(|threads| {
            directory.capture_text(&format!("{arguments} --threads {threads} --format json"))
        });
        assert_eq!(one, many);
    }
}

#[test]
fn every_commands_help_has_an_example_that_runs() {
    let directory = TestDirectory::new(&[
        ("forecasts.csv", "sales,old,new\n1,2,1\n3,5,4\n"),
        (
            "churn.csv",
            "churned,old,new,customer\n0,0.1,0.2,a\n1,0.7,0.9,b\n0,0.6,0.3,c\n1,0.4,0.8,d\n0,0.2,0.1,e\n",
        ),
        ("folds.csv", "a,b\n0.9,0.8\n0.7,0.75\n0.8,0.8\n0.9,0.7\n0.6,0.65\n"),
    ]);
    for command in "score validate tune diagnose compare split data metrics completions".split(' ')
    {
        let help = directory.capture_text(&format!("{command} --help"));
        let examples =
            Vec::from_iter(help.lines().filter_map(|line| line.strip_prefix("  outsample ")));
        assert!(!examples.is_empty(), "{command}");
        examples.iter().for_each(|example| assert!(!directory.capture_text(example).is_empty()));
    }
}
