//! The table of known exports, and how one of its rows turns an object into a post.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde::Deserialize;

use super::path::{Included, KeyPath, objects_at};
use super::value::{Object, Value, quoted, spelt_in_bytes};
use super::walk::Spot;
use crate::markup::Markup;
use crate::times::WrittenTime;

pub static EXPORTS: LazyLock<Vec<Export>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Table {
        export: Vec<Export>,
    }
    toml::from_str::<Table>(include_str!("exports.toml")).expect("a test reads each row").export
});

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Export {
    pub name: String,
    posts: Paths,
    marks: Paths,
    text: Paths,
    title: Paths,
    markup: Option<Markup>,
    id: Paths,
    author: Paths,
    time: Paths,
    label: Paths,
    replies: Paths,
    notices: Paths,
    events: Paths,
    retweeted: Paths,
}

/// Alternatives, each of one path or, for marks, of several.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "String")]
struct Paths(Vec<Vec<KeyPath>>);

impl From<String> for Paths {
    fn from(written: String) -> Self {
        Self(written.split('|').map(|all| all.split('&').map(KeyPath::new).collect()).collect())
    }
}

impl Paths {
    fn each(&self) -> impl Iterator<Item = &KeyPath> {
        self.0.iter().flatten()
    }

    fn hold(&self, object: &Object) -> bool {
        let is_there = |path: &KeyPath| !path.values(object, &Included::new()).is_empty();
        self.0.iter().any(|all| all.iter().all(is_there))
    }

    fn values<'a>(&self, object: &Object<'a>, spot: &Spot<'a>) -> impl Iterator<Item = Value<'a>> {
        self.each().flat_map(|path| path.values(object, &spot.included))
    }

    fn first<'a>(&self, object: &Object<'a>, spot: &Spot<'a>) -> Option<Value<'a>> {
        self.values(object, spot).find(|it| !it.is_nested() && !it.is_null() && it.0 != "\"\"")
    }

    fn is_key(&self, key: &str) -> bool {
        self.each().any(|path| path.0 == [key])
    }
}

impl Export {
    pub fn lies_at(&self, spot: &Spot) -> bool {
        spot.is_reply || self.posts.each().any(|path| path.ends(&spot.keys))
    }

    pub fn is_marked(&self, object: &Object) -> bool {
        self.marks.hold(object)
    }

    pub fn is_notice(&self, object: &Object) -> bool {
        self.notices.hold(object)
    }

    /// Whether this is one of the events that its stream has between posts.
    pub fn is_other_event(&self, object: &Object) -> bool {
        self.events.hold(object) && self.text(object, &Spot::default()).is_none()
    }

    pub fn has_replies_under(&self, key: &str) -> bool {
        self.replies.is_key(key)
    }

    /// Whether its own columns take this key's place.
    pub fn replaces(&self, key: &str) -> bool {
        self.text.is_key(key) || self.id.is_key(key)
    }

    /// With the field that the user named first, if that is one of its texts.
    pub fn preferring(&self, typed: &KeyPath) -> Option<Self> {
        let is_named = |all: &[KeyPath]| all[0].ends(&typed.0) || typed.ends(&all[0].0);
        let mut export = self.clone();
        export.text.0.sort_by_key(|all| !is_named(all));
        is_named(&export.text.0[0]).then_some(export)
    }

    /// With another field as its only text.
    pub fn reading(&self, typed: &KeyPath) -> Self {
        let (text, none) = (Paths(vec![vec![typed.clone()]]), Paths::default());
        Self { text, title: none.clone(), retweeted: none, ..self.clone() }
    }

    /// As its author typed it. Nothing if the object has no field for it.
    pub fn text<'a>(&self, object: &Object<'a>, spot: &Spot<'a>) -> Option<String> {
        let text = self.own_text(object, spot)?;
        // A retweet's own text is cut short; the original's is whole.
        if let Some((author, _)) = text.split_once(": ").filter(|_| text.starts_with("RT @")) {
            let originals = self.retweeted.values(object, spot);
            let mut originals = originals.flat_map(|it| objects_at(it, &spot.included));
            if let Some(whole) = originals.find_map(|it| self.own_text(&it, spot)) {
                return Some(format!("{author}: {whole}"));
            }
        }
        let Some(title) = self.title.first(object, spot) else { return Some(text) };
        let title = self.markup.map_or(title.text(), |it| it.undo(&title.text()).into());
        Some(format!("{title}\n\n{text}").trim_end().to_owned())
    }

    fn own_text<'a>(&self, object: &Object<'a>, spot: &Spot<'a>) -> Option<String> {
        let mut blank = None;
        for path in self.text.each() {
            let markup = self.markup.or_else(|| Markup::of_column(path.0.last()?));
            for text in path.values(object, &spot.included).into_iter().filter_map(Value::post) {
                // A program that saves Meta's JSON again drops the escapes, and keeps the fault.
                let text = spelt_in_bytes(&text).map_or(text, Cow::Owned);
                let text = markup.map_or_else(|| text.to_string(), |markup| markup.undo(&text));
                if !text.is_empty() {
                    return Some(text);
                }
                blank = Some(text);
            }
        }
        blank
    }

    /// Its id, author, time and label as JSON, for those that this export has.
    pub fn columns<'a>(
        &self,
        object: &Object<'a>,
        spot: &Spot<'a>,
    ) -> impl Iterator<Item = (&'static str, Cow<'a, str>)> {
        let null = || Cow::Borrowed(Value::NULL.0);
        let own = |key| object.get(key).filter(|value| !value.is_nested() && !value.is_null());
        let id = self.id.first(object, spot).map(|id| id.0.into());
        let author = self.author.first(object, spot).or_else(|| own("author"));
        let author = author.map(|author| {
            spelt_in_bytes(&author.text()).map_or(author.0.into(), |name| quoted(&name).into())
        });
        let time = self.time.first(object, spot).or_else(|| own("time")).map(|time| {
            let exact = WrittenTime::parse(&time.text()).and_then(WrittenTime::show_if_clear);
            exact.map_or(time.0.into(), |exact| quoted(&exact).into())
        });
        let labels = Vec::from_iter(self.label.values(object, spot).map(|value| value.0));
        let label = (!labels.is_empty()).then(|| format!("[{}]", labels.join(",")).into());
        let is_dated = !self.time.0.is_empty();
        let columns = [
            ("id", id),
            ("author", is_dated.then(|| author.unwrap_or_else(null))),
            ("time", is_dated.then(|| time.unwrap_or_else(null))),
            ("label", label),
        ];
        columns.into_iter().filter_map(|(name, json)| Some((name, json?)))
    }
}
