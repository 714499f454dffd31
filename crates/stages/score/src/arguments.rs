//! Which argument is the model, and which the posts.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bronca_model::{ModelArgument, ModelPlace};

#[derive(clap::Args)]
pub struct ModelAndInput {
    #[command(flatten)]
    model: ModelArgument,

    /// Posts in any form that ingest reads; - is standard input
    input: Vec<PathBuf>,
}

impl ModelAndInput {
    /// Typed posts take the place of an input.
    pub fn tell_apart(&self, is_typed: bool) -> Result<(ModelPlace, Option<&PathBuf>)> {
        let (first, place) = (self.model.model.as_ref(), self.model.place());
        // With posts from elsewhere, it can only be a model, perhaps misspelt, or a second file.
        let is_input = match first {
            Some(first) if is_typed || !self.input.is_empty() => {
                !place.holds_a_model() && is_stream_or_file(first)
            }
            _ => !place.holds_a_model(),
        };
        let place = if is_input { ModelPlace::default() } else { place };
        let inputs = Vec::from_iter(first.filter(|_| is_input).into_iter().chain(&self.input));
        match (&inputs[..], is_typed) {
            ([], true) | ([_], false) => Ok((place, inputs.first().copied())),
            ([], false) => bail!("there is nothing to score: name a file of posts, or pass --text"),
            ([input, ..], true) => bail!("score either {} or --text, not both", input.display()),
            ([one, another, ..], false) => bail!(
                "score reads one input at a time: run it once for {}, and once for {}",
                one.display(),
                another.display()
            ),
        }
    }
}

fn is_stream_or_file(path: &Path) -> bool {
    path == Path::new("-") || (path.exists() && !path.is_dir())
}
