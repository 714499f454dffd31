use serde_json::{Value, json};

use crate::support::{Answer, CLASSES, INSULT, READY, Server, scores_by};

const POSTS: [&str; 3] = ["buenos días", INSULT, "a esos pinches jotos hay que matarlos a todos"];

fn moderate(server: &Server, input: Value) -> Answer {
    server.post("/v1/moderations", &json!({"model": "omni-moderation-latest", "input": input}))
}

/// The categories that a result judges, all of whose fields must agree on that.
fn judged(result: &Value) -> Vec<&str> {
    let categories = result["categories"].as_object().unwrap();
    assert_eq!(categories.len(), 13);
    let is_judged = |name: &&str| {
        let is_judged = categories[*name].is_boolean();
        let types = if is_judged { json!(["text"]) } else { json!([]) };
        assert_eq!(result["category_applied_input_types"][name], types);
        assert_eq!(result["category_scores"][name].is_null(), !is_judged);
        is_judged
    };
    let mut names = Vec::from_iter(categories.keys().map(String::as_str).filter(is_judged));
    names.sort_unstable();
    names
}

#[test]
fn categories_are_our_labels_and_the_rest_are_null() {
    let (answer, scores) =
        (moderate(&Server::of(&READY), json!(POSTS)).json(), scores_by(&READY, &POSTS));
    assert_eq!(answer["results"].as_array().unwrap().len(), POSTS.len());
    for post in 0..POSTS.len() {
        let label = |head| (scores.probabilities[(post, head)], scores.verdicts[(post, head)]);
        let [aggressive, hate, threat, sexual] = [0, 1, 2, 3].map(label);
        let expected = [
            ("harassment", aggressive),
            ("harassment/threatening", threat),
            ("hate", hate),
            ("hate/threatening", (hate.0.min(threat.0), hate.1 && threat.1)),
            ("sexual", sexual),
            ("violence", threat),
        ];
        let result = &answer["results"][post];
        assert_eq!(judged(result), expected.map(|(name, _)| name));
        for (name, (probability, holds)) in expected {
            assert_eq!(result["category_scores"][name], probability, "{name}");
            assert_eq!(result["categories"][name], holds, "{name}");
        }
        assert_eq!(result["flagged"], aggressive.1);
    }
}

#[test]
fn a_model_judges_only_what_it_has_labels_for() {
    let answer = moderate(&Server::start(""), json!(INSULT)).json();
    assert_eq!(judged(&answer["results"][0]), ["harassment"]);
    let answer = moderate(&Server::of(&CLASSES), json!(INSULT));
    assert!(
        answer.code == 400 && answer.body.contains("the label `aggressive`"),
        "{}",
        answer.body
    );
}

#[test]
fn parts_make_one_post() {
    let server = Server::start("");
    let parts = json!([{"type": "text", "text": "hola"}, {"type": "text", "text": INSULT}]);
    let results = |input| moderate(&server, input).json()["results"].take();
    assert_eq!(results(parts), results(json!(format!("hola\n{INSULT}"))));
}

#[test]
fn errors_have_openais_form() {
    let (server, keyed) = (Server::start("--max-batch 2"), Server::with_key());
    let image = json!({"type": "image_url", "image_url": {"url": "data:image/png;base64,"}});
    for (answer, status, code, words) in [
        (moderate(&server, json!([image])), 400, None, "no images"),
        (moderate(&server, json!([])), 400, None, "empty list"),
        (moderate(&server, json!([1, 2])), 400, None, "a list of strings"),
        (moderate(&server, json!(POSTS)), 413, None, "at most 2"),
        (moderate(&keyed, json!(INSULT)), 401, Some("invalid_api_key"), "key"),
    ] {
        let mut error = serde_json::from_str::<Value>(&answer.body).unwrap()["error"].take();
        assert_eq!(answer.code, status);
        assert!(error["message"].take().as_str().unwrap().contains(words), "{}", answer.body);
        let kind = "invalid_request_error";
        assert_eq!(error, json!({"message": null, "type": kind, "param": null, "code": code}));
    }
}
