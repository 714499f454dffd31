//! The attributes that our labels can stand for. docs/server.md says how each differs.

use bronca_task::AGGRESSIVE;

use crate::meaning::Meaning::{self, AnyOf};

const ATTRIBUTES: [(&str, Meaning); 9] = [
    ("TOXICITY", AnyOf(&[AGGRESSIVE])),
    ("SEVERE_TOXICITY", AnyOf(&["hate", "threat", "sexual"])),
    ("INSULT", AnyOf(&[AGGRESSIVE])),
    ("THREAT", AnyOf(&["threat"])),
    ("IDENTITY_ATTACK", AnyOf(&["hate"])),
    ("PROFANITY", AnyOf(&["vulgar"])),
    ("SEXUALLY_EXPLICIT", AnyOf(&["sexual"])),
    // Older bots ask for these.
    ("TOXICITY_FAST", AnyOf(&[AGGRESSIVE])),
    ("OBSCENE", AnyOf(&["vulgar"])),
];

/// A name may end in a version, as in `TOXICITY@6`. Spanish first had only the `_EXPERIMENTAL` ones.
pub fn meaning_of(attribute: &str) -> Option<Meaning> {
    let name = attribute.split_once('@').map_or(attribute, |(name, _version)| name);
    let name = name.strip_suffix("_EXPERIMENTAL").unwrap_or(name);
    ATTRIBUTES.iter().find(|(known, _)| *known == name).map(|&(_, meaning)| meaning)
}
