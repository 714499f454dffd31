//! Turns each post of a JSON value into a row of named cells.

use std::borrow::Cow;

use super::exports::Export;
use super::path::{KeyPath, follow};
use super::records::Record;
use super::shape::Shape;
use super::text_keys::TextKeys;
use super::value::{Member, Object, Value, quoted};
use super::walk::{Search, Spot, is_usual_for_replies, walk};
use crate::error::{Place, Problem, RowFault};
use crate::limits;
use crate::options::ReadOptions;

/// Takes each post's cells or what is wrong with it, its place and its JSON.
pub trait TakePost:
    FnMut(Result<&[Member], RowFault>, Place, &[u8]) -> Result<(), Problem>
{
}

impl<F: FnMut(Result<&[Member], RowFault>, Place, &[u8]) -> Result<(), Problem>> TakePost for F {}

pub struct PostFinder {
    pub shape: Shape,
    text_keys: TextKeys,
    /// The nested fields that other flags name, each of which becomes a column.
    named: Vec<(String, KeyPath)>,
    /// System notices, and entries without text.
    pub left_out: usize,
}

impl PostFinder {
    pub fn new(shape: Shape, options: &ReadOptions) -> Self {
        let named = options.other_names().map(|name| (name.to_owned(), KeyPath::new(name)));
        let named = named.filter(|(_, path)| path.0.len() > 1).collect();
        Self { shape, text_keys: TextKeys::new(options), named, left_out: 0 }
    }

    pub fn each(&mut self, record: &Record, take: impl TakePost) -> Result<(), Problem> {
        walk(record, &mut Reading { finder: self, take, place: record.place, rest: record.json })
    }
}

struct Reading<'f, 'r, F> {
    finder: &'f mut PostFinder,
    take: F,
    /// Where `rest` starts, which is the record from its last post on.
    place: Place,
    rest: &'r [u8],
}

/// A cell that the object does not have as it stands: its name and its JSON.
type MadeCell<'a> = (String, Cow<'a, str>);

impl<F: TakePost> Reading<'_, '_, F> {
    fn give(&mut self, cells: Result<&[Member], RowFault>, json: &[u8]) -> Result<(), Problem> {
        let offset = json.first().and_then(|first| self.rest.element_offset(first)).unwrap_or(0);
        if offset > 0 {
            (self.place, self.rest) =
                (self.place.after(&self.rest[..offset]), &self.rest[offset..]);
        }
        (self.take)(cells, self.place, json)
    }

    /// Gives the cells that were made, those that flags name, and then the object's own.
    fn give_with<'a>(
        &mut self,
        mut made: Vec<MadeCell<'a>>,
        own: Vec<Member<'a>>,
        object: &Object<'a>,
        spot: &Spot<'a>,
    ) -> Result<(), Problem> {
        for (name, path) in &self.finder.named {
            if object.get(name).is_none() && made.iter().all(|(other, _)| other != name) {
                made.extend(named_field(path, object, spot).map(|json| (name.clone(), json)));
            }
        }
        let mut cells = Vec::from_iter(made.iter().map(|(name, json)| (name.into(), Value(json))));
        for (key, value) in own {
            match made.iter().any(|(name, _)| *name == key) {
                _ if value.is_nested() && self.holds_replies(&key) => {}
                true if value.is_nested() => {
                    cells.push((format!("input_{key}").into(), value));
                }
                true => {}
                false => cells.push((key, value)),
            }
        }
        self.give(Ok(&cells), object.json.as_bytes())
    }

    fn offer_export<'a>(&mut self, object: &Object<'a>, spot: &Spot<'a>) -> Result<bool, Problem> {
        let Shape { exports, text: column, .. } = &self.finder.shape;
        let mut here = exports.iter().filter(|export| export.lies_at(spot));
        let read = |export| Some((export, Export::text(export, object, spot)?));
        let Some((export, text)) = here.find_map(read) else { return Ok(false) };
        // An annotation tool's empty text is still a row of the corpus.
        let is_labelled = object.get("label").is_some();
        if export.is_notice(object) || (text.trim().is_empty() && !is_labelled) {
            self.finder.left_out += 1;
            return Ok(true);
        }
        let mut made = vec![(column.clone(), quoted(&text).into())];
        made.extend(export.columns(object, spot).map(|(name, json)| (name.to_owned(), json)));
        let own = object
            .members
            .iter()
            .filter(|(key, _)| key != column && !export.replaces(key))
            .cloned()
            .collect();
        self.give_with(made, own, object, spot).map(|()| true)
    }

    fn offer_plain<'a>(&mut self, object: &Object<'a>, spot: &Spot<'a>) -> Result<bool, Problem> {
        let column = &self.finder.shape.text;
        // Where the other posts lie, a null or a number is a post too.
        let is_post = |it: Value| it.is_string() || (!it.is_nested() && self.is_home(spot));
        let (mut made, mut moved) = (Vec::new(), None);
        if !object.get(column).is_some_and(is_post) {
            let Some((key, text)) = self.finder.text_keys.find(object, spot) else {
                return Ok(false);
            };
            // Posts that lie elsewhere may call their text otherwise. Among the file's own rows,
            // a second name is a second column, and the user must choose.
            let keeps_key = self.is_home(spot) && self.finder.text_keys.typed.is_none();
            let column = if keeps_key { &key } else { column };
            made.push((column.clone(), quoted(&text.post().unwrap_or_default()).into()));
            moved = Some(key);
        }
        let has_replies = |(key, value): &Member| value.is_nested() && self.holds_replies(key);
        let is_whole = made.is_empty() && self.finder.named.is_empty() && spot.wrapping.is_empty();
        if is_whole && !object.members.iter().any(has_replies) {
            return self.give(Ok(&object.members), object.json.as_bytes()).map(|()| true);
        }
        let mut own = object.members.clone();
        own.retain(|(key, value)| {
            moved.as_deref() != Some(key) && !(key == column && value.is_nested())
        });
        for member in spot.wrapping.iter().rev().take(limits::COLUMNS) {
            if own.iter().all(|(key, _)| *key != member.0) {
                own.push(member.clone());
            }
        }
        self.give_with(made, own, object, spot).map(|()| true)
    }

    fn is_home(&self, spot: &Spot) -> bool {
        spot.keys == self.finder.shape.home
    }

    /// Such a key's posts become rows, so it is no column.
    fn holds_replies(&self, key: &str) -> bool {
        let Shape { exports, is_flat, .. } = &self.finder.shape;
        !is_flat
            && (is_usual_for_replies(key) || exports.iter().any(|it| it.has_replies_under(key)))
    }
}

impl<F: TakePost> Search for Reading<'_, '_, F> {
    fn offer<'a>(&mut self, object: &Object<'a>, spot: &Spot<'a>) -> Result<bool, Problem> {
        match self.finder.shape.exports[..] {
            [] => self.offer_plain(object, spot),
            _ => self.offer_export(object, spot),
        }
    }

    fn left_over(&mut self, object: &Object, spot: &Spot) -> Result<(), Problem> {
        let Shape { exports, text, home, .. } = &self.finder.shape;
        if !self.is_home(spot) {
            return Ok(());
        }
        let fault = match object.get(text) {
            Some(value) if value.is_nested() => RowFault::NestedText(text.clone()),
            _ if exports.is_empty() && home.is_empty() && !is_empty_page(object) => {
                RowFault::NoText
            }
            _ => {
                self.finder.left_out += 1;
                return Ok(());
            }
        };
        self.give(Err(fault), object.json.as_bytes())
    }

    fn bare_string(&mut self, string: Value, _: &Spot) -> Result<(), Problem> {
        if !self.finder.shape.exports.is_empty() {
            return Ok(());
        }
        let column = Cow::Owned(self.finder.shape.text.clone());
        self.give(Ok(&[(column, string)]), string.0.as_bytes())
    }

    fn malformed(&mut self, fault: RowFault, json: &[u8]) -> Result<(), Problem> {
        self.give(Err(fault), json)
    }

    fn is_text_key(&mut self, key: &str) -> bool {
        self.finder.text_keys.has(key)
    }

    fn looks_under(&self, key: &str) -> bool {
        let Shape { exports, is_flat, .. } = &self.finder.shape;
        (exports.is_empty() && !is_flat) || self.holds_replies(key)
    }

    fn typed(&self) -> Option<&KeyPath> {
        self.finder.text_keys.typed.as_ref()
    }
}

fn is_empty_page(object: &Object) -> bool {
    let is_empty_list = |value: Value| value.is_list() && value.items().next().is_none();
    object.members.iter().all(|(_, value)| is_empty_list(*value))
}

/// Several values make a list.
fn named_field<'a>(path: &KeyPath, object: &Object<'a>, spot: &Spot<'a>) -> Option<Cow<'a, str>> {
    path.remainders(spot).find_map(|steps| {
        let mut found = Vec::new();
        follow(object, steps, &spot.included, &mut found);
        match found[..] {
            [] => None,
            [value] => Some(value.0.into()),
            _ => {
                Some(format!("[{}]", Vec::from_iter(found.iter().map(|it| it.0)).join(",")).into())
            }
        }
    })
}
