//! The other sites whose pages may call the server from a browser.

use std::time::Duration;

use axum::http::uri::Uri;
use axum::http::{HeaderValue, Method, header};
use tower_http::cors::{AllowHeaders, CorsLayer};

/// Chromium keeps a permission no longer than this.
const PERMISSION_LASTS: Duration = Duration::from_secs(2 * 3600);

#[derive(clap::Args)]
pub struct Origins {
    /// A site whose pages may call the server, such as https://example.org; repeat it for others
    #[arg(long = "allow-origin", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    named: Vec<HeaderValue>,
}

impl Origins {
    pub fn contains(&self, origin: &str) -> bool {
        self.named.iter().any(|named| named == origin)
    }

    /// Answers browsers' preflights, and lets the named sites read answers. `None` if there are none.
    pub fn layer(&self) -> Option<CorsLayer> {
        let layer = CorsLayer::new()
            .allow_origin(self.named.clone())
            .allow_methods([Method::GET, Method::POST])
            // Client libraries add many headers of their own.
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers([header::RETRY_AFTER])
            .allow_private_network(true)
            .max_age(PERMISSION_LASTS);
        (!self.named.is_empty()).then_some(layer)
    }
}

/// As a browser would send it: in lower case, without a final slash or the scheme's usual port.
fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    const FORM: &str = "give a scheme and a host, and no path or `*`, as in https://example.org";
    let uri: Uri = text.trim().to_lowercase().parse().map_err(|_| FORM)?;
    let (Some(scheme), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
        return Err(FORM);
    };
    if uri.path() != "/" || uri.query().is_some() || authority.as_str().contains(['*', '@']) {
        return Err(FORM);
    }
    let site = match (scheme, authority.port_u16()) {
        ("http", Some(80)) | ("https", Some(443)) => authority.host(),
        _ => authority.as_str(),
    };
    format!("{scheme}://{site}").parse().map_err(|_| FORM)
}
