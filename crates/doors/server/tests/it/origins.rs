//! Pages of other sites, which a browser lets read an answer only if it names their origin.

use crate::support::{Answer, KEY, Server, command};

const SITE: &str = "https://foro.example";
const FLAGS: &str = "--allow-origin https://Foro.example:443/ --allow-origin http://localhost:5173";

fn ask(server: &Server, origin: &str, headers: &str) -> Answer {
    server.ask("POST /v1/score", &format!("Origin: {origin}\r\n{headers}"), r#"{"text": "hola"}"#)
}

fn preflight(server: &Server, origin: &str) -> Answer {
    let wish =
        "Access-Control-Request-Method: POST\r\nAccess-Control-Request-Headers: authorization";
    server.ask("OPTIONS /v1/score", &format!("Origin: {origin}\r\n{wish}\r\n"), "")
}

/// The status, and the origin that may read the answer.
fn outcome(answer: &Answer) -> (u16, Option<&str>) {
    let mut lines = answer.head.lines();
    (answer.code, lines.find_map(|line| line.strip_prefix("access-control-allow-origin: ")))
}

#[test]
fn only_the_named_sites_are_let_in() {
    let server = Server::start(FLAGS);
    for origin in [SITE, "http://localhost:5173"] {
        assert_eq!(outcome(&preflight(&server, origin)), (200, Some(origin)));
        assert_eq!(outcome(&ask(&server, origin, "")), (200, Some(origin)));
    }
    for origin in ["http://foro.example", "https://foro.example.org", "http://localhost", "null"] {
        assert_eq!(outcome(&preflight(&server, origin)), (403, None), "{origin}");
        assert_eq!(outcome(&ask(&server, origin, "")), (403, None), "{origin}");
    }
    assert_eq!(outcome(&ask(&server, SITE, "Host: foro.example\r\n")), (403, None));
}

#[test]
fn a_named_site_still_needs_the_key_but_its_preflight_does_not() {
    let server = Server::spawn(command(FLAGS).env("BRONCA_KEY", KEY));
    let permission = preflight(&server, SITE);
    assert_eq!(outcome(&permission), (200, Some(SITE)));
    assert!(permission.head.contains("access-control-allow-headers: authorization"));

    let key = format!("Authorization: Bearer {KEY}\r\n");
    assert_eq!(outcome(&ask(&server, SITE, "")), (401, Some(SITE)));
    assert_eq!(outcome(&ask(&server, SITE, &key)), (200, Some(SITE)));
    assert_eq!(outcome(&ask(&server, "https://other.example", &key)), (200, None));
}

#[test]
fn what_is_not_one_origin_is_refused_at_the_start() {
    for origin in ["*", "null", "foro.example", "https://*.example", "https://foro.example/hilo"] {
        // On Windows, a `*` on its own would stand for the folder's files.
        let output = command(&format!("--allow-origin={origin}")).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains("a scheme and a host"), "{message}");
    }
}
