//! Runs `xtask data` against a mock SOCKS5 proxy (RFC 1928) on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;
use std::sync::mpsc;
use std::thread;

/// The SHA-256 of `abc`, the first example of FIPS 180.
const ABC_SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

/// Accepts one SOCKS5 connection and answers the tunnelled HTTP request with the body `abc`, without
/// forwarding it. Sends the SOCKS request and the HTTP request line to `sender`.
fn serve_one_connection(listener: TcpListener, sender: &mpsc::Sender<([u8; 10], String)>) {
    let (mut stream, _) = listener.accept().unwrap();
    let mut greeting = [0; 2];
    stream.read_exact(&mut greeting).unwrap();
    let [version, method_count] = greeting;
    assert_eq!(version, 5);
    stream.read_exact(&mut vec![0; method_count.into()]).unwrap();
    stream.write_all(&[5, 0]).unwrap(); // No authentication is required.

    let mut socks_request = [0; 10];
    stream.read_exact(&mut socks_request).unwrap();
    stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap(); // The connection succeeded.

    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
    let http_request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    sender.send((socks_request, http_request[0].clone())).unwrap();
    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabc").unwrap();
}

#[test]
fn download_uses_the_socks_proxy_in_all_proxy() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = listener.local_addr().unwrap();
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || serve_one_connection(listener, &sender));

    // The mirror is the mock too, so a direct connection fails at the SOCKS handshake.
    let output_directory = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(["data", "iris", "--mirror", &format!("http://{address}"), "--out"])
        .arg(output_directory.path())
        .env("ALL_PROXY", format!("socks5://{address}"))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy")
        .output()
        .unwrap();

    // The checksum error shows that the body was received.
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.contains(&format!("iris.csv is {ABC_SHA256}")), "{stderr}");
    let (socks_request, request_line) = receiver.try_recv().unwrap();
    let [port_high, port_low] = address.port().to_be_bytes();
    assert_eq!(socks_request, [5, 1, 0, 1, 127, 0, 0, 1, port_high, port_low]);
    assert_eq!(request_line, "GET /iris.csv HTTP/1.1");
}
