use std::io::Read;
use std::net::TcpStream;

use serde_json::json;

use crate::support::{Server, finish};

const QUESTION: &str = r#"{"text": "hola"}"#;
const UPLOAD: &str = "/v1/files/score?name=a.txt";

#[test]
fn sizes_are_limited() {
    let server = Server::start("--max-body 6000 --max-batch 2");
    let ask = |question| server.post("/v1/score", &question);
    ask(json!({"text": "a".repeat(6000)})).refusal(413, "6000 bytes");
    ask(json!({"texts": ["a", "b", "c"]})).refusal(413, "at most 2");
    ask(json!({"text": "a".repeat(5000), "explain": true})).refusal(413, "explain");
    ask(json!({"texts": ["a".repeat(5000), "b"]})).json();
}

#[test]
fn overload_gets_429_at_once_and_passes() {
    let server = Server::start("--max-requests 1");
    let slow = server.begin(QUESTION);
    let refused = server.ask("POST /v1/score", "", QUESTION);
    assert_eq!(refused.refusal(429, "try again")["status"], "RESOURCE_EXHAUSTED");
    assert!(refused.head.contains("retry-after: 1"));
    server.get("/health").json();

    finish(slow, QUESTION).json();
    server.ask("POST /v1/score", "", QUESTION).json();
}

#[test]
fn a_request_that_stalls_gets_503() {
    let server = Server::start("--timeout 0.05");
    finish(server.begin(QUESTION), "").refusal(503, "50ms");
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_request_in_flight_finish() {
    // The second is how `nohup` and a script's `&` start a program.
    for prelude in ["", "trap '' HUP INT"] {
        let mut server = Server::after(prelude, "");
        let _idle = TcpStream::connect(&server.address).unwrap();
        let in_flight = server.begin(QUESTION);
        server.terminate();
        assert!(finish(in_flight, QUESTION).json()["probability"].is_f64());
        assert_eq!(server.exit_code(), Some(0));
    }
}

#[test]
fn stalled_uploads_give_up_their_places() {
    let server = Server::start("--timeout 0.5");
    for stalled in [UPLOAD, "/v1/files/export"].map(|path| server.begin_at(path, "hola")) {
        finish(stalled, "ho").refusal(503, "stalled for 500ms");
    }
    server.ask(&format!("POST {UPLOAD}"), "", "hola").json();
}

#[cfg(unix)]
#[test]
fn sigterm_does_not_wait_for_a_stalled_upload_or_head() {
    use std::io::Write;

    let mut server = Server::start("--timeout 3600 --idle-timeout 3600");
    let mut half_a_head = TcpStream::connect(&server.address).unwrap();
    half_a_head.write_all(b"GET /health HTTP/1.1\r\n\r\nGET /hea").unwrap();
    let stalled = server.begin_at(UPLOAD, "hola");
    server.terminate();
    finish(stalled, "").refusal(503, "stopping");
    assert_eq!(server.exit_code(), Some(0));
}

#[test]
fn an_idle_connection_is_closed_and_one_at_work_is_not() {
    let server = Server::start("--idle-timeout 0.5");
    let at_work = server.begin(QUESTION);
    assert_eq!(TcpStream::connect(&server.address).unwrap().read(&mut [0]).unwrap(), 0);
    finish(at_work, QUESTION).json();
}

fn keeps_nobody_out(mut server: Server, warning: &str) {
    let at_work = server.begin(QUESTION);
    let _idle = Vec::from_iter((0..100).map(|_| TcpStream::connect(&server.address).unwrap()));
    server.ask(&format!("POST {UPLOAD}"), "", "hola").json();
    finish(at_work, QUESTION).json();
    server.log_until(warning);
}

#[test]
fn idle_connections_keep_nobody_out() {
    keeps_nobody_out(Server::start("--max-connections 8"), "8 connections are open");
}

#[cfg(unix)]
#[test]
fn idle_connections_keep_nobody_out_when_files_run_out() {
    keeps_nobody_out(Server::after("ulimit -n 64", ""), "out of open files");
}
