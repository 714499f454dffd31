use serde_json::json;

use crate::support::{INSULT, Server, scores};

#[test]
fn a_post_gets_the_models_score_alone_and_in_a_batch_of_several_parts() {
    let server = Server::start("");
    let mut texts: Vec<String> =
        (0..900).map(|n| format!("{INSULT} {} {n}", "ja".repeat(n % 50))).collect();
    texts.extend(["", "🖕", "dos\nlíneas", "buenos días"].map(str::to_owned));
    let expected = scores(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    let verdict = |(p, holds)| json!({"probability": p, "aggressive": holds});
    let expected: Vec<_> =
        expected.probabilities.iter().zip(&expected.verdicts).map(verdict).collect();

    let batch = server.post("/v1/score", &json!({"texts": texts})).json();
    assert_eq!(batch, json!({"results": expected}));
    for row in [0, 900, 903] {
        assert_eq!(server.post("/v1/score", &json!({"text": texts[row]})).json(), expected[row]);
    }
    assert_eq!(server.post("/v1/score", &json!({"texts": []})).json(), json!({"results": []}));
}

#[test]
fn spans_count_code_points() {
    let answer = Server::start("")
        .post("/v1/score", &json!({"text": "🌹 mañana idiota", "explain": true}))
        .json();
    let strongest = &answer["spans"][0];
    let place = json!([strongest["start"], strongest["end"], strongest["text"]]);
    assert_eq!(place, json!([9, 15, "idiota"]));
}

#[test]
fn the_threshold_flag_moves_the_verdict() {
    let server = Server::start("--threshold 0");
    assert_eq!(server.post("/v1/score", &json!({"text": "hola"})).json()["aggressive"], true);
    assert_eq!(server.get("/v1/model").json()["threshold"], 0.0);
}

#[test]
fn a_malformed_request_is_told_the_form() {
    let server = Server::start("");
    let wrong = ["", "{", "{}", r#"{"text":1}"#, r#"{"texto":"a"}"#, r#"{"text":"a","texts":[]}"#];
    for body in wrong {
        server.ask("POST /v1/score", "", body).refusal(400, r#"send {"text""#);
    }
    server.get("/v1/score").refusal(405, "openapi.json");
    server.get("/nowhere").refusal(404, "openapi.json");
}

#[test]
fn metrics_count_requests_and_posts() {
    let server = Server::start("");
    server.post("/v1/score", &json!({"texts": ["a", "b", "c"]}));
    server.post("/v1/score", &json!({}));
    let metrics = server.get("/metrics").body;
    for line in [
        r#"bronca_requests_total{route="/v1/score",code="200"} 1"#,
        r#"bronca_requests_total{route="/v1/score",code="400"} 1"#,
        "bronca_request_seconds_count 2",
        "bronca_batch_posts_sum 3.0",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in {metrics}");
    }
}

#[test]
fn every_described_operation_exists() {
    let server = Server::start("");
    for (path, methods) in server.get("/openapi.json").json()["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let expected = if method == "get" { 200 } else { 400 };
            let line = format!("{} {path}", method.to_uppercase());
            assert_eq!(server.ask(&line, "", "").code, expected, "{line}");
        }
    }
}
