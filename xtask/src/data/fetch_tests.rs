use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, io, thread};

use tempfile::TempDir;

use super::fetch::{Fetcher, SourceFile, compute_sha256};

/// The SHA-256 of `abc` is the first example of FIPS 180.
const ABC_FILE: SourceFile<'_> = SourceFile {
    name: "abc.csv",
    url: "",
    sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
};

fn build_response(status: &str, content_length: usize, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Length: {content_length}\r\nConnection: close\r\n\r\n"
    );
    [head.as_bytes(), body].concat()
}

/// A fetcher whose mirror is a mock server on the loopback interface.
struct MockMirror {
    fetcher: Fetcher,
    /// The first line of each request.
    requests: Receiver<String>,
    directory: TempDir,
}

impl MockMirror {
    /// Starts a server that answers successive requests with `responses`.
    fn new(responses: Vec<Vec<u8>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mirror = Some(format!("http://{}/sets/", listener.local_addr().unwrap()));
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            for response in responses {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                sender.send(request[0].clone()).unwrap();
                stream.write_all(&response).unwrap();
            }
        });
        let directory = tempfile::tempdir().unwrap();
        let fetcher = Fetcher {
            mirror,
            cache_directory: directory.path().into(),
            proxy: None,
            retry_delay: Duration::ZERO,
        };
        Self { fetcher, requests, directory }
    }

    fn take_requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }

    #[track_caller]
    fn assert_fetch_fails(&self, expected_message: &str, request_count: usize) {
        let message = format!("{:#}", self.fetcher.fetch(&ABC_FILE).unwrap_err());
        assert!(
            message.contains("/sets/abc.csv") && message.contains(expected_message),
            "{message}"
        );
        assert_eq!(self.take_requests().len(), request_count);
        assert_eq!(fs::read_dir(&self.directory).unwrap().count(), 0);
    }
}

#[test]
fn file_is_downloaded_once_unless_the_cache_is_corrupt() {
    let mirror = MockMirror::new(vec![build_response("200 OK", 3, b"abc"); 2]);
    for (corrupts_cache, request_count) in [(false, 1), (true, 0), (false, 1)] {
        assert_eq!(mirror.fetcher.fetch(&ABC_FILE).unwrap(), b"abc");
        assert_eq!(mirror.take_requests(), vec!["GET /sets/abc.csv HTTP/1.1"; request_count]);
        if corrupts_cache {
            fs::write(mirror.directory.path().join("abc.csv"), "ab").unwrap();
        }
    }
}

#[test]
fn retryable_failure_is_attempted_three_times() {
    let truncated = build_response("200 OK", 3, b"a");
    let mirror = MockMirror::new(vec![
        truncated.clone(),
        build_response("503 Busy", 0, b""),
        build_response("200 OK", 3, b"abc"),
    ]);
    assert_eq!(mirror.fetcher.fetch(&ABC_FILE).unwrap(), b"abc");
    MockMirror::new(vec![truncated; 4]).assert_fetch_fails("cannot fetch", 3);
}

#[test]
fn checksum_mismatch_and_404_are_not_retried_or_cached() {
    MockMirror::new(vec![build_response("200 OK", 3, b"abd"); 2])
        .assert_fetch_fails(ABC_FILE.sha256, 1);
    MockMirror::new(vec![build_response("404 Not Found", 0, b""); 2]).assert_fetch_fails("404", 1);
}

#[test]
fn redirect_is_followed() {
    let mirror = MockMirror::new(vec![
        build_response("302 Found\r\nLocation: /moved", 0, b""),
        build_response("200 OK", 3, b"abc"),
    ]);
    assert_eq!(mirror.fetcher.fetch(&ABC_FILE).unwrap(), b"abc");
    assert_eq!(mirror.take_requests()[1], "GET /moved HTTP/1.1");
}

#[test]
fn body_over_ten_megabytes_is_downloaded() {
    let body = vec![7; 11 << 20];
    let mirror = MockMirror::new(vec![build_response("200 OK", body.len(), &body)]);
    assert!(
        mirror.fetcher.fetch(&SourceFile { sha256: &compute_sha256(&body), ..ABC_FILE }).unwrap()
            == body
    );
}

#[test]
fn http_proxy_is_used() {
    let mut mirror = MockMirror::new(vec![build_response("200 OK", 3, b"abc")]);
    mirror.fetcher.proxy =
        mirror.fetcher.mirror.as_deref().map(|url| ureq::Proxy::new(url).unwrap());
    assert_eq!(mirror.fetcher.fetch(&ABC_FILE).unwrap(), b"abc");
    // Only a request to a proxy has an absolute URL.
    assert!(mirror.take_requests()[0].starts_with("GET http://127.0.0.1:"));
}

#[test]
fn mirror_can_be_a_directory() {
    let directory = tempfile::tempdir().unwrap();
    let fetcher =
        Fetcher::new(Some(directory.path().display().to_string()), directory.path().join("cache"));
    let error = fetcher.fetch(&ABC_FILE).unwrap_err();
    assert_eq!(error.downcast_ref().map(io::Error::kind), Some(io::ErrorKind::NotFound));
    fs::write(directory.path().join("abc.csv"), "abc").unwrap();
    assert_eq!(fetcher.fetch(&ABC_FILE).unwrap(), b"abc");
}
