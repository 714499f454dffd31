//! A first look at a JSON file: which export it is, or else where its posts lie.

use super::exports::{EXPORTS, Export};
use super::path::KeyPath;
use super::records::Records;
use super::text_keys::TextKeys;
use super::value::{Object, Value};
use super::walk::{Search, Spot, walk};
use crate::error::{Candidate, Problem, RowFault, excerpt};
use crate::names;
use crate::options::{ReadOptions, flags};

/// An export may have a few other texts before its posts.
const POSTS_TO_SEE: usize = 100;
const MOST_FIELDS: usize = 200;

pub struct Shape {
    /// The rows of one export, that which fitted first.
    pub exports: Vec<Export>,
    /// The column that takes each post's text.
    pub text: String,
    /// The keys that lead to the first post.
    pub home: Vec<String>,
    /// Our own scores have one row an object, whatever its other columns hold.
    pub is_flat: bool,
}

struct Look<'o> {
    options: &'o ReadOptions,
    text_keys: TextKeys,
    shape: Option<Shape>,
    posts: usize,
    /// What the user can choose from, if no posts turn up.
    fields: Vec<Candidate>,
    nested_text: Option<String>,
}

impl Shape {
    pub fn of(mut records: Records, options: &ReadOptions) -> Result<Self, Problem> {
        let text_keys = TextKeys::new(options);
        let mut look =
            Look { options, text_keys, shape: None, posts: 0, fields: vec![], nested_text: None };
        while look.posts < POSTS_TO_SEE
            && let Some(record) = records.next()?
        {
            walk(&record, &mut look)?;
        }
        look.shape.take().map_or_else(|| look.without_posts(), Ok)
    }

    fn plain(text: &str, spot: &Spot) -> Self {
        let home = spot.keys.iter().map(|key| key.to_string()).collect();
        Self { exports: Vec::new(), text: text.to_owned(), home, is_flat: false }
    }
}

impl Look<'_> {
    fn without_posts(mut self) -> Result<Shape, Problem> {
        let typed = self.options.text_column.as_deref();
        let names = self.fields.iter().map(|field| field.name.as_str());
        let mut at_top = names.filter(|name| !name.contains('.'));
        let is_alone = self.fields.len() == 1 && typed.is_none();
        if let Some(key) = at_top.find(|name| is_alone || self.text_keys.has(name)) {
            return Ok(Shape::plain(key, &Spot::default()));
        }
        if let Some(column) = self.nested_text {
            return Err(Problem::NestedColumn { column, flag: flags::TEXT });
        }
        if self.fields.is_empty() {
            return Ok(Shape::plain(typed.unwrap_or("text"), &Spot::default()));
        }
        let reason = match typed {
            Some(typed) => format!("no field is called {typed:?}"),
            None => "no field has a usual name for posts, such as text or texto".to_owned(),
        };
        let has_words = |it: &Candidate| it.sample.iter().any(|sample| sample.contains(' '));
        self.fields.sort_by_key(|field| !has_words(field));
        Err(Problem::WhichColumn { reason, flag: flags::TEXT, candidates: self.fields, hint: "" })
    }

    fn list_fields(&mut self, object: &Object, spot: &Spot) {
        for (key, value) in &object.members {
            if self.shape.is_some() || self.fields.len() == MOST_FIELDS {
                return;
            }
            if value.is_nested() {
                if key == "text" || key == "texto" {
                    self.nested_text = Some(key.to_string());
                }
                continue;
            }
            let name = [&spot.keys[..], std::slice::from_ref(key)].concat().join(".");
            if self.fields.iter().all(|field| field.name != name) {
                self.fields.push(Candidate { name, sample: Some(excerpt(&value.text())) });
            }
        }
    }

    /// The export's rows, as they read the text that the user wants.
    fn export_of<'a>(&self, object: &Object<'a>, spot: &Spot<'a>) -> Option<Vec<Export>> {
        let fits = |export: &&Export| {
            export.lies_at(spot) && export.is_marked(object) && export.text(object, spot).is_some()
        };
        let first = EXPORTS.iter().find(fits)?;
        let rows = [first].into_iter().chain(EXPORTS.iter().filter(|it| it.name == first.name));
        let Some(typed) = self.text_keys.typed.as_ref().filter(|typed| typed.0 != ["text"]) else {
            return Some(rows.cloned().collect());
        };
        if first.preferring(typed).is_some() {
            Some(rows.map(|row| row.preferring(typed).unwrap_or_else(|| row.clone())).collect())
        } else if first.reading(typed).text(object, spot).is_some() {
            Some(vec![first.reading(typed)])
        } else {
            let is_for_another_file = self.options.is_one_of_several;
            is_for_another_file.then(|| rows.cloned().collect())
        }
    }
}

impl Search for Look<'_> {
    fn offer<'a>(&mut self, object: &Object<'a>, spot: &Spot<'a>) -> Result<bool, Problem> {
        if self.posts >= POSTS_TO_SEE {
            return Ok(true);
        }
        let keys = Vec::from_iter(object.members.iter().map(|(key, _)| key));
        let text = self.text_keys.find(object, spot);
        if let Some((key, _)) = text.as_ref().filter(|_| names::are_scores(&keys)) {
            self.shape = Some(Shape { is_flat: true, ..Shape::plain(key, spot) });
            self.posts = POSTS_TO_SEE;
        } else if let Some(exports) = self.export_of(object, spot) {
            let text = self.options.text_column.as_deref().unwrap_or("text");
            self.shape = Some(Shape { exports, ..Shape::plain(text, spot) });
            self.posts = POSTS_TO_SEE;
        } else if let Some((key, _)) = text {
            self.shape.get_or_insert_with(|| Shape::plain(&key, spot));
            self.posts += 1;
        } else {
            self.list_fields(object, spot);
            return Ok(false);
        }
        Ok(true)
    }

    fn left_over(&mut self, _: &Object, _: &Spot) -> Result<(), Problem> {
        Ok(())
    }

    fn bare_string(&mut self, _: Value, spot: &Spot) -> Result<(), Problem> {
        self.shape.get_or_insert_with(|| Shape::plain("text", spot));
        self.posts += 1;
        Ok(())
    }

    /// The next pass tells of it.
    fn malformed(&mut self, _: RowFault, _: &[u8]) -> Result<(), Problem> {
        Ok(())
    }

    fn is_text_key(&mut self, key: &str) -> bool {
        self.text_keys.has(key)
    }

    fn looks_under(&self, _: &str) -> bool {
        false
    }

    fn typed(&self) -> Option<&KeyPath> {
        self.text_keys.typed.as_ref()
    }
}
