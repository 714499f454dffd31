use std::process::Command;

use serde_json::json;

use crate::support::{KEY, Server, command};

const QUESTION: &str = r#"{"text": "hola"}"#;

fn refusal_to_start(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn it_listens_on_loopback_unless_it_has_a_good_key() {
    assert!(Server::start("").address.starts_with("127.0.0.1:"));
    assert!(refusal_to_start(&mut command("--host 0.0.0.0")).contains("needs a key"));
    for key in ["", "short"] {
        assert!(refusal_to_start(command("").env("BRONCA_KEY", key)).contains("16 or more"));
    }
}

#[test]
fn the_key_is_needed_for_all_that_tells_of_the_model() {
    let server = Server::with_key();
    let posts = ["score", "files/score", "files/export", "files/report", "files/learn"]
        .map(|path| format!("POST /v1/{path}"));
    for line in posts.iter().map(String::as_str).chain(["GET /metrics", "GET /v1/model"]) {
        for key in ["", &KEY[1..], &format!("{KEY}x")] {
            server.ask(line, &format!("Authorization: Bearer {key}\r\n"), "").refusal(401, "key");
        }
        server.ask(line, "", "").refusal(401, "key");
    }
    server.post("/v1alpha1/comments:analyze", &json!({})).refusal(400, "API key not valid");

    for header in ["Authorization: Bearer", "X-Goog-Api-Key:"] {
        server.ask("POST /v1/score", &format!("{header} {KEY}\r\n"), QUESTION).json();
    }
    server.ask(&format!("POST /v1/score?alt=json&key={KEY}"), "", QUESTION).json();
    assert_eq!(["/", "/health"].map(|path| server.get(path).code), [200, 200]);
}

#[test]
fn a_key_file_may_end_in_a_line_break() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{KEY}\n")).unwrap();
    let server = Server::spawn(command("--key-file").arg(file.path()));
    assert_eq!(server.get("/v1/model").code, 401);
    assert_eq!(server.get(&format!("/v1/model?key={KEY}")).code, 200);
}

#[test]
fn other_sites_are_kept_out() {
    let server = Server::start("");
    let code =
        |headers: &str| server.ask("POST /v1/score", &format!("{headers}\r\n"), QUESTION).code;
    for foreign in [
        "Host: site.example",
        "Host: localhost.site.example",
        "Host: site.example\r\nOrigin: http://site.example",
        "Origin: https://site.example",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
    ] {
        assert_eq!(code(foreign), 403, "{foreign}");
    }
    for own in ["Host: localhost:8750\r\nOrigin: http://localhost:8750", "Host: [::1]:8750"] {
        assert_eq!(code(own), 200, "{own}");
    }
    assert!(server.get("/").head.contains("content-security-policy: default-src 'none'"));
}

#[cfg(unix)]
#[test]
fn neither_posts_nor_keys_reach_the_log_or_the_metrics() {
    use crate::support::INSULT;

    let mut server = Server::with_key();
    for key in [KEY, "a-wrong-key"] {
        server.post(&format!("/v1/score?key={key}"), &json!({"text": INSULT, "explain": true}));
        server.post(&format!("/v1/score?key={key}"), &json!({"texts": INSULT}));
        server.ask(&format!("POST /v1/files/score?name=idiota.json&key={key}"), "", INSULT);
        server.get(&format!("/idiota?key={key}"));
    }
    let written = server.get(&format!("/metrics?key={KEY}")).body + &server.terminate();
    for secret in [KEY, "a-wrong-key", "idiota"] {
        assert!(!written.contains(secret), "{written}");
    }
}
