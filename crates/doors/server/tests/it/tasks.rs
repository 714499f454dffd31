//! Several labels, and classes.

use serde_json::{Value, json};

use crate::support::{CLASSES, INSULT, SEVERAL_LABELS, Server, scores_by};

const PERSPECTIVE: &str = "/v1alpha1/comments:analyze";

fn toxicity() -> Value {
    json!({"comment": {"text": INSULT}, "requestedAttributes": {"TOXICITY": {}}})
}

#[test]
fn several_labels_have_their_own_fields_and_perspective_serves_aggressive() {
    let (server, scores) = (Server::of(&SEVERAL_LABELS), scores_by(&SEVERAL_LABELS, &[INSULT]));
    let (mention, aggressive) = (scores.probabilities[(0, 0)], scores.probabilities[(0, 1)]);
    let expected = json!({
        "probability_mention": mention, "mention": false,
        "probability_aggressive": aggressive, "aggressive": true,
    });
    assert_eq!(server.post("/v1/score", &json!({"text": INSULT})).json(), expected);

    let explained =
        server.post("/v1/score", &json!({"text": "@ana idiota", "explain": true})).json();
    assert_eq!(explained["spans_mention"][0]["text"], "@ana");
    assert_eq!(explained["spans_aggressive"][0]["text"], "idiota");

    let answer = server.post(PERSPECTIVE, &toxicity()).json();
    assert_eq!(answer["attributeScores"]["TOXICITY"]["summaryScore"]["value"], aggressive);
    let model = server.get("/v1/model").json();
    assert_eq!(model["threshold"], model["heads"][1]["threshold"]);
}

#[test]
fn classes_give_one_class_and_no_toxicity() {
    let (server, scores) = (Server::of(&CLASSES), scores_by(&CLASSES, &[INSULT]));
    let mut expected = json!({"class": scores.class(0)});
    for (class, probability) in ["calm", "direct", "indirect"].iter().zip(scores.probabilities) {
        expected[format!("probability_{class}")] = probability.into();
    }
    assert_eq!(server.post("/v1/score", &json!({"text": INSULT})).json(), expected);
    server.post(PERSPECTIVE, &toxicity()).refusal(400, "the label `aggressive`");

    let file =
        server.ask("POST /v1/files/score?name=a.csv", "", "text,label\na,direct\nb,\n").json();
    assert_eq!(file["label"], json!(["direct", null]));
}
