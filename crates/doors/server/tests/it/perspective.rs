use serde_json::{Value, json};

use crate::support::{Answer, INSULT, READY, Server, scores, scores_by};

/// A request for the toxicity of `INSULT`, with `fields` added or replaced.
fn analyze(server: &Server, fields: Value) -> Answer {
    let mut request = json!({"comment": {"text": INSULT}, "requestedAttributes": {"TOXICITY": {}}});
    request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    server.post("/v1alpha1/comments:analyze?key=any", &request)
}

fn score(text: &str) -> Value {
    json!({"value": scores(&[text]).probabilities[(0, 0)], "type": "PROBABILITY"})
}

#[test]
fn toxicity_is_our_probability() {
    let fields = json!({"languages": ["es-MX"], "clientToken": "t1", "doNotStore": true});
    let expected = json!({
        "attributeScores": {"TOXICITY": {
            "summaryScore": score(INSULT),
            "spanScores": [{"begin": 0, "end": 21, "score": score(INSULT)}],
        }},
        "languages": ["es-MX"],
        "detectedLanguages": ["es"],
        "clientToken": "t1",
    });
    assert_eq!(analyze(&Server::start(""), fields).json(), expected);
}

#[test]
fn spans_are_sentences_counted_in_utf16() {
    let text = format!("Buen día 🌹!\n\n{INSULT}");
    let fields = json!({"comment": {"text": text}, "span_annotations": true});
    let expected = json!({"summaryScore": score(&text), "spanScores": [
        {"begin": 0, "end": 12, "score": score("Buen día 🌹!")},
        {"begin": 14, "end": 35, "score": score(INSULT)},
    ]});
    assert_eq!(analyze(&Server::start(""), fields).json()["attributeScores"]["TOXICITY"], expected);
}

#[test]
fn low_scores_and_unsupported_attributes_can_be_left_out() {
    let server = Server::start("");
    let scores = |fields| analyze(&server, fields).json()["attributeScores"].take();
    let strict = json!({"requestedAttributes": {"TOXICITY": {"scoreThreshold": 1.1}}});
    assert_eq!(scores(strict), json!({}));
    let attributes = json!({"TOXICITY": null, "THREAT": {}, "SPAM": {}});
    let lenient = json!({"requestedAttributes": attributes, "dropUnsupportedAttributes": true});
    assert_eq!(scores(lenient), scores(json!({})));
}

#[test]
fn errors_are_perspectives_own() {
    let server = Server::start("");
    let attributes = |attributes: Value| json!({"requestedAttributes": attributes});
    for (fields, error_type, message) in [
        (json!({"comment": {"text": ""}}), "COMMENT_EMPTY", "Comment must be non-empty."),
        (json!({"comment": {"text": "a".repeat(20_481)}}), "COMMENT_TOO_LONG", "too long."),
        (json!({"comment": {"text": "a", "type": "HTML"}}), "INVALID_REQUEST", "'PLAIN_TEXT'"),
        (json!({"comment": 1}), "INVALID_REQUEST", "Invalid JSON payload"),
        (attributes(json!({})), "NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes"),
        (attributes(json!({"SPAM": {}})), "INVALID_REQUEST", "requested attribute: SPAM"),
        (attributes(json!({"THREAT": {}})), "INVALID_REQUEST", "the label `threat`"),
        (attributes(json!({"TOXICITY": {"scoreType": "RAW"}})), "INVALID_REQUEST", "type RAW"),
        (
            json!({"languages": ["es", "en", "est"]}),
            "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
            "Attribute TOXICITY does not support request languages: est",
        ),
    ] {
        let error = analyze(&server, fields).refusal(400, message);
        assert_eq!(error["status"], "INVALID_ARGUMENT");
        assert_eq!(error["details"][0]["errorType"], error_type);
    }
}

#[test]
fn each_attribute_is_its_labels_probability() {
    let (server, text) = (Server::of(&READY), "pinche vieja, te voy a partir la cara");
    let labels = scores_by(&READY, &[text]).probabilities.row(0).to_vec();
    let [aggressive, hate, threat, sexual, vulgar] = labels[..] else { panic!("{labels:?}") };
    let expected = [
        ("TOXICITY", aggressive),
        ("SEVERE_TOXICITY", hate.max(threat).max(sexual)),
        ("INSULT", aggressive),
        ("THREAT", threat),
        ("IDENTITY_ATTACK", hate),
        ("PROFANITY", vulgar),
        ("SEXUALLY_EXPLICIT", sexual),
        ("THREAT_EXPERIMENTAL", threat),
        ("TOXICITY@6", aggressive),
    ];
    let attributes = Value::from_iter(expected.map(|(name, _)| (name, json!({}))));
    for languages in [json!(["es", "en"]), json!(["en"]), json!("es"), json!([]), json!(null)] {
        let fields = json!({
            "comment": {"text": text}, "requestedAttributes": attributes, "languages": languages,
        });
        let answer = analyze(&server, fields).json();
        for (name, value) in expected {
            assert_eq!(answer["attributeScores"][name]["summaryScore"]["value"], value, "{name}");
        }
    }
}

#[test]
fn the_language_is_detected_and_only_a_plainly_foreign_comment_is_refused() {
    let server = Server::start("");
    let ask =
        |text, stated| analyze(&server, json!({"comment": {"text": text}, "languages": stated}));
    let french =
        "je ne comprends pas pourquoi vous êtes toujours aussi désagréable avec les autres";
    for (text, stated, assumed, detected) in [
        ("nobody asked for your opinion", json!([]), "en", "en"),
        ("nadie pidió tu opinión", json!(["en"]), "en", "es"),
        ("🖕", json!([]), "es", "und"),
        (french, json!(["es"]), "es", "fr"),
    ] {
        let answer = ask(text, stated).json();
        assert_eq!(answer["languages"], json!([assumed]), "{text}");
        assert_eq!(answer["detectedLanguages"], json!([detected]), "{text}");
    }
    let error = ask(french, json!([])).refusal(400, "does not support request languages: fr");
    assert_eq!(
        error["details"][0]["languageNotSupportedByAttributeError"],
        json!({"detectedLanguages": ["fr"], "attribute": "TOXICITY"})
    );
}

#[test]
fn names_need_no_quotes_and_deep_nesting_is_refused() {
    let server = Server::start("");
    let ask = |context: &str| {
        let comment = format!("comment: {{text: \"{INSULT}\"}}");
        let body =
            format!("{{{comment}, requestedAttributes: {{TOXICITY:{{}}}}, context: {context}}}");
        server.ask("POST /v1alpha1/comments:analyze", "", body)
    };
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    ask(&nested(100_000)).refusal(400, "Invalid JSON payload");
    assert_eq!(ask(&nested(190)).json(), analyze(&server, json!({})).json());
}
