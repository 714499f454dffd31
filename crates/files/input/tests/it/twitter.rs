//! Twitter's forms give the whole text, as typed, and the exact id.

use serde_json::{Value, json};

use crate::support::*;

const ID: &str = "1234567890123456789";
const SENT: &str = "tú &amp; yo &lt;3 &gt;:( y un &amp;lt; literal";
const TYPED: &str = "tú & yo <3 >:( y un &lt; literal";

#[track_caller]
fn assert_tweet(name: &str, content: impl ToString, text: &str) {
    assert_eq!(read(name, content.to_string()).rows(), [(ID.into(), text.into(), None)]);
}

#[test]
fn an_archive() {
    let tweets = json!([{"tweet": {"id": ID, "id_str": ID, "full_text": SENT, "entities": {}}}]);
    assert_tweet("tweets.js", format!("window.YTD.tweets.part0 = {tweets:#}"), TYPED);
}

#[test]
fn api_v1_objects() {
    let rounded = 1_234_567_890_123_456_800_u64;
    let extended = json!({"id": rounded, "id_str": ID, "full_text": SENT});
    let streamed = json!({"id_str": ID, "text": "tú…", "extended_tweet": {"full_text": SENT}});
    let retweet = json!({"id_str": ID, "text": "RT @ana: tú…", "retweeted_status": streamed});
    assert_tweet("a.jsonl", &extended, TYPED);
    assert_tweet("a.jsonl", streamed, TYPED);
    assert_tweet("a.jsonl", retweet, &format!("RT @ana: {TYPED}"));
    assert_tweet("a.json", json!({"statuses": [extended], "search_metadata": {}}), TYPED);
}

#[test]
fn v2_pages_as_twarc_saves_them() {
    let page = |tweet: Value| {
        let includes = json!({"tweets": [{"id": "5", "text": SENT}]});
        let page = json!({"data": [tweet], "includes": includes, "__twarc": {}});
        format!("{page}\n{}\n", json!({"meta": {"result_count": 0}}))
    };
    assert_tweet("a.jsonl", page(json!({"id": ID, "text": SENT})), TYPED);
    let long = json!({"id": ID, "text": "tú…", "note_tweet": {"text": SENT}});
    assert_tweet("a.jsonl", page(long), TYPED);
    let retweet =
        |original| json!({"id": ID, "text": "RT @ana: tú…", "referenced_tweets": [original]});
    let whole = format!("RT @ana: {TYPED}");
    assert_tweet("a.jsonl", page(retweet(json!({"type": "retweeted", "id": "5"}))), &whole);
    assert_tweet("flat.jsonl", retweet(json!({"type": "retweeted", "text": SENT})), &whole);
    assert_tweet("bare.json", json!({"data": [{"id": ID, "text": SENT}]}), TYPED);
}

#[test]
fn other_json_keeps_its_entities() {
    assert_tweet("a.jsonl", json!({"id": ID, "text": SENT}), SENT);
}
