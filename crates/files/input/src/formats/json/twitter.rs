//! Gives a tweet, from an archive or from API v1.1 or v2, its exact id and its whole text.

use std::collections::HashMap;

use serde_json::Value as Tree;

use super::object::{Fault, Object, Value};

/// Keys that only Twitter's objects have.
#[rustfmt::skip]
const MARKS: [&str; 8] = [
    "id_str", "full_text", "extended_tweet", "retweeted_status", "edit_history_tweet_ids",
    "referenced_tweets", "note_tweet", "__twarc",
];

/// The whole text of the tweets that a v2 page refers to, by id.
pub struct Included(HashMap<String, String>);

impl Included {
    /// Nothing unless this is a v2 page.
    pub fn of(page: &Object) -> Option<Self> {
        page.get("data")?;
        let includes = tree(page, "includes");
        let tweets = includes["tweets"].as_array().into_iter().flatten();
        let entry =
            |tweet: &Tree| Some((tweet["id"].as_str()?.to_owned(), own_text(tweet)?.to_owned()));
        Some(Self(tweets.filter_map(entry).collect()))
    }
}

/// A v2 search that found nothing has no `data`.
pub fn is_empty_page(page: &Object) -> bool {
    let is_frame = |key: &str| ["meta", "errors", "__twarc"].contains(&key);
    page.members().iter().all(|(key, _)| is_frame(key)) && tree(page, "meta")["result_count"] == 0
}

/// Leaves anything that is not a tweet as it is.
pub fn tidy<'a>(mut post: Object<'a>, page: Option<&Included>) -> Result<Object<'a>, Fault> {
    let is_marked = post.members().iter().any(|(key, _)| MARKS.contains(&&**key));
    let is_v2 = post.get("author_id").is_some() && post.get("conversation_id").is_some();
    let is_in_page = page.is_some() && post.get("id").is_some_and(|id| id.0.starts_with('"'));
    // In our own scores the entities are undone already, and a second time could change the text.
    if !(is_marked || is_v2 || is_in_page) || post.get("probability").is_some() {
        return Ok(post);
    }
    let Some(text) = whole_text(&post, page)? else { return Ok(post) };
    // `&amp;` goes last, so that a typed "&lt;" stays as typed.
    let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    post.remove("full_text");
    post.put_first("text", Value::string(&text));
    if let Some(id) = post.get("id_str").filter(|id| !id.is_null()).cloned() {
        post.put_first("id", id);
    }
    post.remove("id_str");
    Ok(post)
}

fn whole_text(tweet: &Object, page: Option<&Included>) -> Result<Option<String>, Fault> {
    let mut candidates = ["full_text", "text"].iter().filter_map(|key| tweet.get(key));
    let Some(value) = candidates.find(|value| value.0.starts_with('"')) else { return Ok(None) };
    let mut short = String::new();
    value.write_text(&mut short)?;
    let (note, extended) = (tree(tweet, "note_tweet"), tree(tweet, "extended_tweet"));
    let text = note["text"].as_str().or(extended["full_text"].as_str()).unwrap_or(&short);
    // A retweet's own text is cut short; the original's is whole.
    if let Some((author, _)) = text.split_once(": ").filter(|_| text.starts_with("RT @"))
        && let Some(original) = retweeted_text(tweet, page)
    {
        return Ok(Some(format!("{author}: {original}")));
    }
    Ok(Some(text.to_owned()))
}

fn retweeted_text(tweet: &Object, page: Option<&Included>) -> Option<String> {
    if let Some(text) = own_text(&tree(tweet, "retweeted_status")) {
        return Some(text.to_owned());
    }
    let references = tree(tweet, "referenced_tweets");
    let original = references.as_array()?.iter().find(|other| other["type"] == "retweeted")?;
    // `twarc2 flatten` puts the original in the reference's place.
    own_text(original).map(str::to_owned).or_else(|| page?.0.get(original["id"].as_str()?).cloned())
}

fn own_text(tweet: &Tree) -> Option<&str> {
    let longest_first = [
        &tweet["note_tweet"]["text"],
        &tweet["extended_tweet"]["full_text"],
        &tweet["full_text"],
        &tweet["text"],
    ];
    longest_first.into_iter().find_map(Tree::as_str)
}

/// Null if the key is absent.
fn tree(object: &Object, key: &str) -> Tree {
    object.get(key).and_then(|value| serde_json::from_str(&value.0).ok()).unwrap_or_default()
}
