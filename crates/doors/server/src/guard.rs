//! Who may ask: whoever has the key or, if there is none, programs on this machine and the named sites.

use std::net::IpAddr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use axum::extract::{Query, Request};
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use subtle::ConstantTimeEq;

use crate::origins::Origins;
use crate::perspective;
use crate::refusal::Refusal;

const KEY_VARIABLE: &str = "BRONCA_KEY";
const SHORTEST_KEY: usize = 16;
const MAKE_A_KEY: &str = "`openssl rand -hex 16` makes one";

pub struct Guard {
    key: Option<String>,
    pub origins: Origins,
}

impl Guard {
    /// No flag takes the key itself, since other users can read a command line.
    pub fn new(address: IpAddr, key_file: Option<&Path>, origins: Origins) -> Result<Self> {
        let key = match key_file {
            Some(file) => Some(
                std::fs::read_to_string(file)
                    .with_context(|| format!("cannot read the key in {}", file.display()))?,
            ),
            None => std::env::var_os(KEY_VARIABLE).map(|key| key.to_string_lossy().into_owned()),
        };
        let key = key.map(|key| key.trim().to_owned());
        match &key {
            Some(key) => ensure!(
                key.len() >= SHORTEST_KEY && key.bytes().all(|byte| byte.is_ascii_graphic()),
                "the key needs {SHORTEST_KEY} or more ASCII characters and no spaces: {MAKE_A_KEY}"
            ),
            None => ensure!(
                address.is_loopback(),
                "other machines can reach {address}, so it needs a key: set {KEY_VARIABLE} or pass \
                 --key-file ({MAKE_A_KEY})"
            ),
        }
        Ok(Self { key, origins })
    }

    /// A site open in the user's browser can reach loopback: by its address, and then Origin gives
    /// it away, or by pointing its own name here, and then Host does. It cannot know a key.
    pub fn check_site(&self, request: &Request) -> Result<(), Refusal> {
        let (host, origin) = (header_of(request, header::HOST), header_of(request, header::ORIGIN));
        let is_own_page = |origin: &str| host.is_some() && origin.strip_prefix("http://") == host;
        let is_allowed = |origin: &str| is_own_page(origin) || self.origins.contains(origin);
        if self.key.is_some() || host.is_none_or(is_loopback) && origin.is_none_or(is_allowed) {
            return Ok(());
        }
        let message = format!(
            "without a key this server answers only at localhost, and not to other sites: restart \
             it with {KEY_VARIABLE}, or name the site with --allow-origin"
        );
        Err(Refusal::new(StatusCode::FORBIDDEN, message))
    }

    pub fn check_key(&self, request: &Request) -> Result<(), Refusal> {
        let Some(key) = &self.key else { return Ok(()) };
        if offered_keys(request).any(|offered| offered.as_bytes().ct_eq(key.as_bytes()).into()) {
            return Ok(());
        }
        if request.uri().path() == perspective::PATH {
            return Err(perspective::invalid_key());
        }
        let message = "the key is missing or wrong: send the header `Authorization: Bearer KEY`";
        Err(Refusal::new(StatusCode::UNAUTHORIZED, message))
    }
}

/// Google's clients send theirs in a header of their own or in the query.
fn offered_keys(request: &Request) -> impl Iterator<Item = String> {
    #[derive(serde::Deserialize)]
    struct Keyed {
        key: String,
    }
    let bearer = header_of(request, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let in_headers = bearer.map(|(_, key)| key).into_iter();
    let in_headers = in_headers.chain(header_of(request, "x-goog-api-key")).map(str::to_owned);
    in_headers.chain(Query::<Keyed>::try_from_uri(request.uri()).map(|query| query.0.key))
}

/// A value that is not ASCII counts as present, and equal to nothing.
pub fn header_of(request: &Request, name: impl header::AsHeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_loopback(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
