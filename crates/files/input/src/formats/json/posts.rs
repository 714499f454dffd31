//! Finds the posts in one JSON value: the value itself, or those that it wraps.

use serde_json::value::RawValue;

use super::object::{Fault, Object};
use super::twitter::{self, Included};
use crate::error::Problem;
use crate::options::ReadOptions;
use crate::text::as_str;

/// The keys under which APIs and exports put their posts.
const WRAPPERS: [&str; 8] =
    ["data", "tweet", "statuses", "tweets", "results", "posts", "comments", "comentarios"];

/// Takes each post, or what is wrong with it, and its JSON.
pub type VisitPost<'v> = dyn FnMut(Result<Object, Fault>, &[u8]) -> Result<(), Problem> + 'v;

pub fn each(value: &[u8], options: &ReadOptions, visit: &mut VisitPost) -> Result<(), Problem> {
    let parsed =
        as_str(value).ok_or_else(|| Fault::Malformed(crate::RowFault::NotUtf8.to_string()));
    let object = match parsed.and_then(Object::parse) {
        Ok(object) => object,
        Err(fault) => return visit(Err(fault), value),
    };
    let Some(wrapped) = wrapped(&object, options) else {
        if twitter::is_empty_page(&object) {
            return Ok(());
        }
        return visit(twitter::tidy(object, None), value);
    };
    let included = Included::of(&object);
    let elements = serde_json::from_str::<Vec<&RawValue>>(wrapped);
    let elements = match elements {
        Ok(elements) => elements.into_iter().map(RawValue::get).collect(),
        Err(_) => vec![wrapped],
    };
    for element in elements {
        let post = Object::parse(element).and_then(|post| twitter::tidy(post, included.as_ref()));
        visit(post, element.as_bytes())?;
    }
    Ok(())
}

/// A post with a list of comments is a post, so a wrapper has no text of its own.
fn wrapped<'a>(object: &'a Object, options: &ReadOptions) -> Option<&'a str> {
    let mut members = object.members().iter();
    let (_, inner) =
        members.clone().find(|(key, value)| value.is_nested() && WRAPPERS.contains(&&**key))?;
    let has_text = members.any(|(key, value)| value.0.starts_with('"') && options.may_be_text(key));
    (!has_text).then_some(&inner.0)
}
