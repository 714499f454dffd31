use std::path::{Path, PathBuf};
use std::time::Duration;

use bronca_platform::HOME_VARIABLE;
use bronca_task::Observer;

use crate::cache::{Shelf, is_hash, is_name};
use crate::client::{Access, Client, Remote};
use crate::download::{Download, Turn};
use crate::{FILES, HubError, WEIGHTS};

pub struct Hub {
    access: Access,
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
            .or_else(|| folder(HOME_VARIABLE, ".cache/huggingface"));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let is_on = |name| {
            let value = variable(name).unwrap_or_default().to_lowercase();
            ["1", "true", "yes", "on"].contains(&value.as_str())
        };
        // Where `hf auth login` saves it.
        let token_file = variable("HF_TOKEN_PATH").map(PathBuf::from);
        let token_file = token_file.or(home.as_ref().map(|home| home.join("token")));
        let token_file = token_file.filter(|_| !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN"));
        let token = variable("HF_TOKEN").or_else(|| std::fs::read_to_string(token_file?).ok());
        let token = token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        let access = Access {
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token,
            first_wait: Duration::from_secs(1),
        };
        Self {
            access,
            cache: folder("HF_HUB_CACHE", "").or(home.map(|home| home.join("hub"))),
            offline: is_on("HF_HUB_OFFLINE"),
        }
    }

    /// How long a failed request waits for its second attempt. Each later wait is twice as long.
    pub fn with_first_wait(mut self, wait: Duration) -> Self {
        self.access.first_wait = wait;
        self
    }

    /// The folder of `model`, which is a folder or a name. A cached model costs no request, and
    /// the observer is told of a download before it starts.
    pub fn fetch(&self, model: &str, observer: &dyn Observer) -> Result<PathBuf, HubError> {
        if Path::new(model).is_dir() {
            return Ok(model.into());
        }
        let shelf = self.shelf(model)?;
        if let Some(folder) = shelf.complete() {
            observer.note(&format!("{model} needs no download: it is in {}", folder.display()));
            return Ok(folder);
        }
        // Every file comes from one commit, even if the branch moves meanwhile.
        let commit = commit_with_weights(&self.client(model, observer)?, model)?;
        self.fetch_commit(model, &commit, observer)
    }

    /// The folder of a name as it was at one commit. A cached one costs no request and no note.
    pub fn fetch_commit(
        &self,
        name: &str,
        commit: &str,
        observer: &dyn Observer,
    ) -> Result<PathBuf, HubError> {
        if !is_hash(commit, 40) {
            return Err(HubError::Name(format!("{name}@{commit}")));
        }
        let folder = self.shelf(name)?.snapshot(commit);
        let missing = Vec::from_iter(FILES.into_iter().filter(|it| !folder.join(it).is_file()));
        if !missing.is_empty() {
            let (client, mut downloads) = (&self.client(name, observer)?, Vec::new());
            for file in missing {
                let remote = require(client, name, commit, file)?;
                downloads.push(Download { file, url: client.url(name, commit, file), remote });
            }
            self.download(client, name, &downloads, &folder, observer)?;
        }
        Ok(folder)
    }

    /// The commit of the folder that [`fetch`](Self::fetch) gives, unless `model` is a folder itself.
    pub fn commit_of(model: &str, fetched: &Path) -> Option<String> {
        let commit = fetched.file_name()?.to_str().filter(|_| fetched != Path::new(model))?;
        Some(commit.to_owned())
    }

    fn shelf(&self, name: &str) -> Result<Shelf, HubError> {
        if !is_name(name) {
            return Err(HubError::Name(name.to_owned()));
        }
        Ok(Shelf::new(self.cache.as_ref().ok_or(HubError::NoHome)?, name))
    }

    fn client<'a>(
        &'a self,
        name: &str,
        observer: &'a dyn Observer,
    ) -> Result<Client<'a>, HubError> {
        if self.offline {
            return Err(HubError::Offline(name.to_owned()));
        }
        Ok(Client::new(&self.access, observer))
    }

    fn download(
        &self,
        client: &Client,
        name: &str,
        downloads: &[Download],
        folder: &Path,
        observer: &dyn Observer,
    ) -> Result<(), HubError> {
        let total = downloads.iter().map(|it| it.remote.bytes).fold(0, u64::saturating_add);
        let files = Vec::from_iter(downloads.iter().map(|it| it.file)).join(", ");
        observer.note(&format!(
            "downloading {name} ({} MB: {files}) from {} into {}",
            total.div_ceil(1_000_000),
            self.access.endpoint,
            folder.display()
        ));
        let mut earlier = 0;
        for download in downloads {
            let progress = |bytes| observer.progress("downloading", earlier + bytes, Some(total));
            // The workers of one job all start at once, and share a cache.
            let mut is_told = false;
            while download.run(client, folder, &progress)? == Turn::AnotherRunHasIt {
                if !std::mem::replace(&mut is_told, true) {
                    observer
                        .note(&format!("waiting for another run's download of {}", download.file));
                }
                progress(0).map_err(HubError::Observer)?;
                std::thread::sleep(self.access.first_wait);
            }
            earlier += download.remote.bytes;
        }
        Ok(())
    }
}

fn commit_with_weights(client: &Client, name: &str) -> Result<String, HubError> {
    let config = client.describe(&client.url(name, "main", FILES[0]))?;
    let main = config.map_err(|status| HubError::Refused { name: name.to_owned(), status })?;
    let weights = match require(client, name, &main.commit, WEIGHTS) {
        Err(lack @ HubError::Lacks { .. }) => {
            require(client, name, &client.conversion(name).ok_or(lack)?, WEIGHTS)
        }
        found => found,
    };
    Ok(weights?.commit)
}

fn require(
    client: &Client,
    name: &str,
    revision: &str,
    file: &'static str,
) -> Result<Remote, HubError> {
    let found = client.describe(&client.url(name, revision, file))?;
    found.map_err(|status| match status {
        404 => HubError::Lacks { name: name.to_owned(), file },
        _ => HubError::Refused { name: name.to_owned(), status },
    })
}
