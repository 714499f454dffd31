//! Several labels, and classes.

use bronca_input::{LabelNeed, PostReader, ReadOptions};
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

#[test]
fn a_download_trains_only_on_the_labels_that_the_model_did_not_give() {
    let server = Server::of(&SEVERAL_LABELS);
    let post = json!({
        "id": "7", "text": "hola", "probability": [0.75, 0.25],
        "label": [true, true], "source": ["model", "person"],
    });
    let export = |threshold| {
        server.post("/v1/files/export", &json!({"threshold": threshold, "posts": [post]}))
    };
    export(json!(0.5)).refusal(400, "a model of mention, aggressive");
    let table = export(json!([0.5, 0.5])).body;
    assert!(table.contains("7,hola,0.75,true,0.25,false,1,1,model,person"), "{table}");

    let options =
        ReadOptions { label_column: Some("mention,aggressive".into()), ..Default::default() };
    let reader =
        PostReader::from_bytes("a.csv", table.leak().as_bytes(), &options, LabelNeed::Required);
    assert_eq!(reader.unwrap().next().unwrap().unwrap().labels.row(0), [None, Some(1.0)]);
}
