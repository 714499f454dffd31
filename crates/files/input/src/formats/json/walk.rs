//! Goes through a value, and offers each object that could be a post to a search.

use std::borrow::Cow;

use super::path::{Included, KeyPath};
use super::records::Record;
use super::value::{Member, Object, Value, is_too_deep, syntax_reason};
use crate::error::{Problem, RowFault};
use crate::text::as_str;

const REPLIES: [&str; 5] = ["replies", "respuestas", "comments", "comentarios", "children"];
/// The keys of a reply that stands in no list.
const LONE_REPLIES: [&str; 2] = ["reply", "respuesta"];
/// Besides the replies, the lists whose bare strings are posts.
#[rustfmt::skip]
const LISTS_OF_POSTS: [&str; 10] = [
    "data", "posts", "results", "statuses", "tweets", "tuits", "messages", "mensajes", "texts",
    "textos",
];
/// What lies under these keys may have a `text`, but is a part of a post or a remark on it.
#[rustfmt::skip]
const PARTS: [&str; 27] = [
    "actor", "annotations", "attachments", "buttons", "choices", "context", "drafts", "embeds",
    "entities", "errors", "facets", "hashtags", "includes", "label", "labels", "links", "media",
    "mentions", "options", "predictions", "reactions", "sentences", "spans", "tags",
    "text_entities", "tokens", "urls",
];
/// An object with one of these keys is a stretch of its post's text.
const OFFSETS: [&str; 4] = ["start", "start_offset", "offset", "indices"];

/// Where an object lies.
#[derive(Default)]
pub struct Spot<'a> {
    pub keys: Vec<Cow<'a, str>>,
    /// Whether it is in a post.
    pub is_reply: bool,
    /// The single values of the objects that wrap this one alone.
    pub wrapping: Vec<Member<'a>>,
    pub included: Included<'a>,
}

pub trait Search {
    /// Says whether the object is a post.
    fn offer<'a>(&mut self, object: &Object<'a>, spot: &Spot<'a>) -> Result<bool, Problem>;

    /// An object that neither is a post nor holds one.
    fn left_over(&mut self, object: &Object, spot: &Spot) -> Result<(), Problem>;

    fn bare_string(&mut self, string: Value, spot: &Spot) -> Result<(), Problem>;

    fn malformed(&mut self, fault: RowFault, json: &[u8]) -> Result<(), Problem>;

    fn is_text_key(&mut self, key: &str) -> bool;

    /// Whether a post's replies may lie under this key.
    fn looks_under(&self, key: &str) -> bool;

    /// The field that the user named, which may lie anywhere.
    fn typed(&self) -> Option<&KeyPath>;
}

pub fn is_usual_for_replies(key: &str) -> bool {
    REPLIES.contains(&key)
}

pub fn walk(record: &Record, search: &mut impl Search) -> Result<(), Problem> {
    let Some(json) = as_str(record.json) else {
        return search.malformed(RowFault::NotUtf8, record.json);
    };
    let keys = record.path.iter().map(|key| Cow::Borrowed(key.as_str())).collect();
    let mut walk = Walk { search, spot: Spot { keys, ..Spot::default() } };
    if record.path.iter().any(|key| walk.is_part(key)) {
        return Ok(());
    }
    let parsed = match json.starts_with('{') {
        true => Object::parse(json).map(|object| (Value(json), Some(object))),
        false => Value::parse(json).map(|value| (value, None)),
    };
    let has_posts = match parsed {
        Ok((_, Some(object))) => return walk.object(&object, true).map(drop),
        Ok((value, None)) if record.is_element => walk.element(value)?,
        // It is the text of a post that was too large to hold.
        Ok((value, None)) => match record.path.last() {
            Some(key) if value.is_string() && search.is_text_key(key) => {
                return Err(Problem::LongRow(record.place));
            }
            _ => false,
        },
        Err(error) if is_too_deep(&error) => return Err(Problem::DeepJson(record.place)),
        Err(error) => {
            return search.malformed(RowFault::Syntax(syntax_reason(&error)), record.json);
        }
    };
    if has_posts || !record.path.is_empty() {
        return Ok(());
    }
    search.malformed(RowFault::Syntax("it is not an object or a string".into()), record.json)
}

/// Each step says whether it found a post.
struct Walk<'a, 's, S> {
    search: &'s mut S,
    spot: Spot<'a>,
}

impl<'a, S: Search> Walk<'a, '_, S> {
    fn element(&mut self, value: Value<'a>) -> Result<bool, Problem> {
        let is_list_of_posts =
            |key: &Cow<str>| is_usual_for_replies(key) || LISTS_OF_POSTS.contains(&&**key);
        if value.is_string() && self.spot.keys.last().is_none_or(is_list_of_posts) {
            return self.search.bare_string(value, &self.spot).map(|()| true);
        }
        if let Some(object) = value.object() {
            let is_stretch =
                self.spot.is_reply && OFFSETS.iter().any(|it| object.get(it).is_some());
            return Ok(!is_stretch && self.object(&object, true)?);
        }
        // The strings of a list in a list are the cells of a row.
        self.elements(value.items().filter(|item| item.is_nested()))
    }

    fn elements(&mut self, mut items: impl Iterator<Item = Value<'a>>) -> Result<bool, Problem> {
        let wrapping = std::mem::take(&mut self.spot.wrapping);
        let found = items.try_fold(false, |found, item| Ok(self.element(item)? | found));
        self.spot.wrapping = wrapping;
        found
    }

    /// Most replies are in a list. Another object in a post is its author, or a post that it quotes.
    fn object(&mut self, object: &Object<'a>, may_be_post: bool) -> Result<bool, Problem> {
        let nested = || object.members.iter().filter(|(_, value)| value.is_nested());
        if may_be_post && self.search.offer(object, &self.spot)? {
            let was_reply = std::mem::replace(&mut self.spot.is_reply, true);
            for member in nested() {
                if self.search.looks_under(&member.0) && member.0 != "text" {
                    self.member(member, LONE_REPLIES.contains(&&*member.0))?;
                }
            }
            self.spot.is_reply = was_reply;
            return Ok(true);
        }
        if let Some(includes) = object.get("includes") {
            self.spot.included = included(includes);
        }
        let wrapped = self.spot.wrapping.len();
        self.spot.wrapping.extend(object.members.iter().filter(|it| !it.1.is_nested()).cloned());
        let mut found = false;
        for member in nested() {
            found |= self.member(member, may_be_post)?;
        }
        self.spot.wrapping.truncate(wrapped);
        if !found && may_be_post {
            self.search.left_over(object, &self.spot)?;
        }
        Ok(found)
    }

    fn member(&mut self, (key, value): &Member<'a>, may_be_post: bool) -> Result<bool, Problem> {
        let has_no_list = || memchr::memchr(b'[', value.0.as_bytes()).is_none();
        if self.is_part(key) || (!may_be_post && has_no_list()) {
            return Ok(false);
        }
        self.spot.keys.push(key.clone());
        let found = match value.object() {
            Some(object) => self.object(&object, may_be_post),
            None => self.elements(value.items()),
        };
        self.spot.keys.pop();
        found
    }

    fn is_part(&self, key: &str) -> bool {
        let is_typed = || self.search.typed().is_some_and(|it| it.0.iter().any(|step| step == key));
        PARTS.contains(&key) && !is_typed()
    }
}

fn included(includes: Value<'_>) -> Included<'_> {
    let mut included = Included::new();
    let lists = includes.object().unwrap_or_default().members;
    for item in lists.into_iter().flat_map(|(_, list)| list.items()) {
        if let Some(id) = item.object().and_then(|object| object.get("id")) {
            included.entry(id.text()).or_default().push(item);
        }
    }
    // Ids that repeat without end would make every post search them all.
    included.values_mut().for_each(|items| items.truncate(4));
    included
}
