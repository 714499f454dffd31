use std::path::{Path, PathBuf};

use crate::cache::{Shelf, is_name};
use crate::client::{Client, Remote};
use crate::plan::Download;
use crate::{FILES, HubError, Plan, WEIGHTS};

pub struct Hub {
    client: Client,
    cache: Option<PathBuf>,
    offline: bool,
}

impl Hub {
    pub fn from_environment() -> Self {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    /// Reads the variables of Hugging Face's own tools, with their defaults.
    pub fn from_variables(lookup: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name| lookup(name).filter(|value| !value.is_empty());
        let folder = |name, below: &str| Some(Path::new(&variable(name)?).join(below));
        let home = folder("HF_HOME", "")
            .or_else(|| folder("XDG_CACHE_HOME", "huggingface"))
            .or_else(|| folder("HOME", ".cache/huggingface"));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let offline = variable("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        Self {
            client: Client::new(&endpoint, variable("HF_TOKEN").map(|token| token.trim().into())),
            cache: folder("HF_HUB_CACHE", "").or(home.map(|home| home.join("hub"))),
            offline: ["1", "true", "yes", "on"].contains(&offline.as_str()),
        }
    }

    /// What `model`, a folder or a name, still needs. A folder or a cached model costs no request.
    pub fn plan(&self, model: &str) -> Result<Plan, HubError> {
        let plan = |folder, downloads| {
            Ok(Plan { client: self.client.clone(), name: model.to_owned(), folder, downloads })
        };
        if Path::new(model).is_dir() {
            return plan(model.into(), Vec::new());
        }
        if !is_name(model) {
            return Err(HubError::Name(model.to_owned()));
        }
        let shelf = Shelf::new(self.cache.as_ref().ok_or(HubError::NoHome)?, model);
        if let Some(folder) = shelf.complete() {
            return plan(folder, Vec::new());
        }
        if self.offline {
            return Err(HubError::Offline(model.to_owned()));
        }

        // Every file comes from one commit, even if the branch moves meanwhile.
        let commit = self.commit_with_weights(model)?;
        let (folder, mut downloads) = (shelf.snapshot(&commit), Vec::new());
        for file in FILES.into_iter().filter(|file| !folder.join(file).is_file()) {
            let Remote { bytes, sha256, .. } = self.require(model, &commit, file)?;
            let url = self.client.url(model, &commit, file);
            downloads.push(Download { file, url, bytes, sha256 });
        }
        plan(folder, downloads)
    }

    fn commit_with_weights(&self, name: &str) -> Result<String, HubError> {
        let config = self.client.describe(&self.client.url(name, "main", FILES[0]))?;
        let main = config.map_err(|status| HubError::Refused { name: name.to_owned(), status })?;
        let weights = match self.require(name, &main.commit, WEIGHTS) {
            Err(lack @ HubError::Lacks { .. }) => {
                self.require(name, &self.client.conversion(name).ok_or(lack)?, WEIGHTS)
            }
            found => found,
        };
        Ok(weights?.commit)
    }

    fn require(&self, name: &str, revision: &str, file: &'static str) -> Result<Remote, HubError> {
        let found = self.client.describe(&self.client.url(name, revision, file))?;
        found.map_err(|status| match status {
            404 => HubError::Lacks { name: name.to_owned(), file },
            _ => HubError::Refused { name: name.to_owned(), status },
        })
    }
}
