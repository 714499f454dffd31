//! Each path, and what stands between it and a request.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::limits::admit;
use crate::refusal::Refusal;
use crate::service::{Service, Shared};
use crate::{api, assets, description, export, files, health, metrics, perspective};

/// The page loads only its own files, cannot be framed, and cannot turn a string into markup.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

const ON_EVERY_ANSWER: [(HeaderName, &str); 3] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub fn all(service: Arc<Service>) -> Router {
    let (for_posts, for_files) = (service.limits.for_posts(), service.limits.for_files());
    let keyed = || from_fn_with_state(Arc::clone(&service), require_key);
    let mut routes = assets::routes()
        .route("/health", get(health::check))
        .route("/openapi.json", get(description::openapi))
        .route("/$discovery/rest", get(perspective::discovery))
        .route("/metrics", get(metrics::show).route_layer(keyed()))
        .route("/v1/model", get(description::model).route_layer(keyed()));

    for (path, handler, admission) in [
        ("/v1/score", post(api::score), &for_posts),
        (perspective::PATH, post(perspective::analyze), &for_posts),
        ("/v1/files/score", post(files::score), &for_files),
        ("/v1/files/export", post(export::export), &for_files),
    ] {
        // The last layer sees a request first.
        let handler = handler
            .route_layer(from_fn_with_state(admission.clone(), admit))
            .route_layer(keyed())
            .route_layer(from_fn_with_state((Arc::clone(&service), path), measure));
        routes = routes.route(path, handler);
    }

    routes
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "no such path: see /openapi.json"))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method: see /openapi.json")
        })
        .layer(from_fn_with_state(Arc::clone(&service), keep_out_other_sites))
        .with_state(service)
}

async fn keep_out_other_sites(service: Shared, request: Request, next: Next) -> Response {
    let mut response = match service.guard.check_site(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in ON_EVERY_ANSWER {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn require_key(service: Shared, request: Request, next: Next) -> Result<Response, Refusal> {
    service.guard.check_key(&request)?;
    Ok(next.run(request).await)
}

async fn measure(
    State((service, route)): State<(Arc<Service>, &'static str)>,
    request: Request,
    next: Next,
) -> Response {
    let start = Instant::now();
    let response = next.run(request).await;
    service.metrics.record(route, response.status(), start.elapsed());
    response
}
