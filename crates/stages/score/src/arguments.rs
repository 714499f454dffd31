//! Which argument is the model, and which the posts.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use bronca_model::{ModelArgument, ModelPlace};

#[derive(clap::Args)]
pub struct ModelAndInput {
    #[command(flatten)]
    model: ModelArgument,

    /// Files, folders or zips of posts, in any form that ingest reads; - is standard input
    input: Vec<PathBuf>,
}

impl ModelAndInput {
    /// Typed posts take the place of an input.
    pub fn tell_apart(&self, is_typed: bool) -> Result<(ModelPlace, Vec<PathBuf>)> {
        let (first, place) = (self.model.model.as_ref(), self.model.place());
        // With posts from elsewhere, what is not there may be a misspelt model.
        let is_input = match first {
            Some(first) if is_typed => is_stream_or_file(first),
            Some(first) if !self.input.is_empty() => {
                is_stream_or_file(first) || first.is_dir() || first.extension().is_some()
            }
            _ => true,
        } && !place.holds_a_model();
        let place = if is_input { ModelPlace::default() } else { place };
        let inputs =
            Vec::from_iter(first.filter(|_| is_input).into_iter().chain(&self.input).cloned());
        let from_pipe = inputs.iter().filter(|path| *path == Path::new("-"));
        ensure!(from_pipe.count() < 2, "standard input can be read only once: name a file");
        match (&inputs[..], is_typed) {
            ([], false) => bail!("there is nothing to score: name a file of posts, or pass --text"),
            ([input, ..], true) => bail!("score either {} or --text, not both", input.display()),
            _ => Ok((place, inputs)),
        }
    }
}

fn is_stream_or_file(path: &Path) -> bool {
    path == Path::new("-") || (path.exists() && !path.is_dir())
}
