//! The hub's HTTP interface.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use bronca_task::Observer;
use serde::Deserialize;
use ureq::config::RedirectAuthHeaders;
use ureq::http::request::Builder;
use ureq::http::{Request, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::HubError;
use crate::cache::is_hash;

const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));
const MOST_REDIRECTS: u32 = 8;

/// The waits between attempts, in units of the first.
const WAITS: [u32; 4] = [1, 2, 4, 8];

/// The hub's own service, which proposes a safetensors copy of a model's older weights.
const CONVERTER: &str = "SFconvertbot";

/// Where the hub is, and how to ask it.
pub struct Access {
    pub endpoint: String,
    pub token: Option<String>,
    pub first_wait: Duration,
}

pub struct Client<'a> {
    agent: Agent,
    access: &'a Access,
    observer: &'a dyn Observer,
}

/// A file on the hub.
pub struct Remote {
    pub commit: String,
    pub bytes: u64,
    /// The hub gives it for large files.
    pub sha256: Option<String>,
}

#[derive(Deserialize)]
struct Discussions {
    discussions: Vec<Discussion>,
}

#[derive(Deserialize)]
struct Discussion {
    num: u32,
    #[serde(default)]
    author: serde_json::Value,
}

impl<'a> Client<'a> {
    pub fn new(access: &'a Access, observer: &'a dyn Observer) -> Self {
        // It lacks post-quantum key exchange, but the alternative is a long build of C.
        #[allow(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(PATIENCE)
            .timeout_per_read(PATIENCE);
        Self { agent: config.build().new_agent(), access, observer }
    }

    /// Makes further attempts while a transfer fails.
    pub fn retry<T>(&self, attempt: impl Fn() -> Result<T, HubError>) -> Result<T, HubError> {
        for wait in WAITS {
            match attempt() {
                Err(HubError::Transfer { url, reason }) => {
                    self.observer.note(&format!("cannot fetch {url} ({reason}): trying again"));
                    std::thread::sleep(self.access.first_wait * wait);
                }
                outcome => return outcome,
            }
        }
        attempt()
    }

    pub fn url(&self, name: &str, revision: &str, file: &str) -> String {
        format!("{}/{name}/resolve/{revision}/{file}", self.access.endpoint)
    }

    fn send(
        &self,
        mut request: Builder,
        url: &str,
        redirects: u32,
    ) -> Result<Response<Body>, HubError> {
        if let Some(token) = &self.access.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request = request.body(()).map_err(|error| HubError::transfer(url, error))?;
        let request = self.agent.configure_request(request).max_redirects(redirects).build();
        self.agent.run(request).map_err(|error| HubError::transfer(url, error))
    }

    /// `Err` inside is the status with which the hub declines.
    pub fn describe(&self, url: &str) -> Result<Result<Remote, u16>, HubError> {
        self.retry(|| self.describe_once(url))
    }

    /// Redirects within the hub are followed. One to its storage already says all that is needed.
    fn describe_once(&self, url: &str) -> Result<Result<Remote, u16>, HubError> {
        let (mut next, mut commit) = (url.to_owned(), None);
        for _ in 0..MOST_REDIRECTS {
            let response = self.send(Request::head(&next), &next, 0)?;
            let header = |name: &str| response.headers().get(name)?.to_str().ok();
            let status = response.status();
            commit = commit.or(header("x-repo-commit").map(str::to_owned));
            match (status.as_u16(), header("location")) {
                (401 | 403 | 404, _) => return Ok(Err(status.as_u16())),
                (400.., _) => return Err(HubError::transfer(url, status)),
                (300.., Some(path)) if path.starts_with('/') => {
                    next = format!("{}{path}", self.origin());
                    continue;
                }
                _ => {}
            }
            let length = header("content-length").filter(|_| status.is_success());
            let bytes = header("x-linked-size").or(length).and_then(|size| size.parse().ok());
            let tag = header("x-linked-etag").or(header("etag")).map(|tag| tag.trim_matches('"'));
            let sha256 = tag.filter(|tag| is_hash(tag, 64)).map(str::to_ascii_lowercase);
            return match (commit.filter(|commit| is_hash(commit, 40)), bytes) {
                (Some(commit), Some(bytes)) => Ok(Ok(Remote { commit, bytes, sha256 })),
                _ => Err(HubError::transfer(url, "the answer gives no commit or no size")),
            };
        }
        Err(HubError::transfer(url, "too many redirects"))
    }

    /// The endpoint without its path.
    fn origin(&self) -> &str {
        let path = self.access.endpoint.match_indices('/').nth(2);
        path.map_or(&self.access.endpoint, |(start, _)| &self.access.endpoint[..start])
    }

    /// A file's bytes from `start` on.
    pub fn open(&self, url: &str, start: u64) -> Result<impl Read, HubError> {
        let mut request = Request::get(url);
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        let response = self.send(request, url, MOST_REDIRECTS)?;
        let unwanted = match response.status() {
            StatusCode::PARTIAL_CONTENT => 0,
            // A mirror may ignore the range.
            StatusCode::OK => start,
            other => return Err(HubError::transfer(url, other)),
        };
        let mut body = response.into_body().into_reader();
        let skipped = io::copy(&mut body.by_ref().take(unwanted), &mut io::sink());
        skipped.map(|_| body).map_err(|error| HubError::transfer(url, error))
    }

    /// The revision of the converter's latest pull request, which transformers also falls back on.
    pub fn conversion(&self, name: &str) -> Option<String> {
        let query = format!("author={CONVERTER}&type=pull_request&status=open");
        let url = format!("{}/api/models/{name}/discussions?{query}", self.access.endpoint);
        let list: Discussions =
            serde_json::from_reader(self.retry(|| self.open(&url, 0)).ok()?.take(1 << 20)).ok()?;
        // Anyone can open a pull request, so the query's filter is not taken on trust.
        let theirs = list.discussions.iter().filter(|request| request.author["name"] == CONVERTER);
        Some(format!("refs%2Fpr%2F{}", theirs.map(|request| request.num).max()?))
    }
}
