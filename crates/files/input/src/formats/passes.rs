//! Reads a text more than once, for formats whose first rows depend on their last.

use std::fs::File;
use std::io::Seek;

use crate::error::Problem;
use crate::options::ReadOptions;
use crate::supply::{Supply, spool};
use crate::text::Text;

pub enum Passes<'a> {
    Reopened(&'a Supply, &'a ReadOptions),
    /// A pipe's content, and its encoding.
    Copied(File, Option<&'static str>),
    /// A stream that may never end is judged by what has come so far.
    Live(Text),
}

impl<'a> Passes<'a> {
    pub fn new(
        supply: &'a Supply,
        text: Text,
        can_stream: bool,
        options: &'a ReadOptions,
    ) -> Result<Self, Problem> {
        if supply.can_reopen() {
            return Ok(Self::Reopened(supply, options));
        }
        if text.is_live() && can_stream {
            return Ok(Self::Live(text));
        }
        // The copy is decoded already, unless all that was seen of it is ASCII.
        let encoding = text.is_decoded().then_some("utf-8");
        Ok(Self::Copied(spool(text.into_stream())?, encoding))
    }

    pub fn preview(&mut self) -> Result<Text, Problem> {
        match self {
            Self::Reopened(supply, options) => {
                Text::open(supply.open(options)?.stream, options.encoding.as_deref(), false)
            }
            Self::Copied(copy, encoding) => {
                copy.rewind()?;
                Text::open(Box::new(copy.try_clone()?), *encoding, false)
            }
            Self::Live(text) => Ok(text.head()),
        }
    }

    pub fn last(mut self) -> Result<Text, Problem> {
        if let Self::Live(text) = self { Ok(text) } else { self.preview() }
    }
}
