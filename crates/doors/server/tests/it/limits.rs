use std::net::TcpStream;

use serde_json::json;

use crate::support::{Server, finish};

const QUESTION: &str = r#"{"text": "hola"}"#;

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
