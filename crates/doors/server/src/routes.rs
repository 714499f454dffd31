//! Each path, and what stands between it and a request.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::guard::Guard;
use crate::limits::admit;
use crate::metrics::Metrics;
use crate::refusal::Refusal;
use crate::service::Current;
use crate::{api, assets, description, health, metrics, moderations, perspective, review};

/// The page loads only its own files, cannot be framed, and cannot turn a string into markup.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

const ON_EVERY_ANSWER: [(HeaderName, &str); 3] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub fn all(current: Current, guard: Guard) -> Router {
    // No layer may keep the service, which would never let its model go.
    let (service, guard) = (current.get(), Arc::new(guard));
    let (for_posts, for_files) = (service.limits.for_posts(), service.limits.for_files());
    let keyed = || from_fn_with_state(Arc::clone(&guard), require_key);
    let mut routes = assets::routes()
        .route("/health", get(health::check))
        .route("/openapi.json", get(description::openapi))
        .route("/$discovery/rest", get(perspective::discovery))
        .route("/metrics", get(metrics::show).route_layer(keyed()))
        .route("/v1/model", get(description::model).route_layer(keyed()));

    for (path, handler, admission) in [
        ("/v1/score", post(api::score), &for_posts),
        (perspective::PATH, post(perspective::analyze), &for_posts),
        (moderations::PATH, post(moderations::create), &for_posts),
        ("/v1/files/score", post(review::score), &for_files),
        ("/v1/files/export", post(review::export), &for_files),
        ("/v1/files/report", post(review::report), &for_files),
        ("/v1/files/learn", post(review::learn), &for_files),
    ] {
        // The last layer sees a request first.
        let mut handler = handler
            .route_layer(from_fn_with_state(admission.clone(), admit))
            .route_layer(keyed())
            .route_layer(from_fn_with_state((Arc::clone(&service.metrics), path), measure));
        if path == moderations::PATH {
            handler = handler.route_layer(map_response(moderations::in_its_form));
        }
        routes = routes.route(path, handler);
    }

    routes = routes
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "no such path: see /openapi.json"))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method: see /openapi.json")
        });
    if let Some(for_named_sites) = guard.origins.layer() {
        routes = routes.layer(for_named_sites);
    }
    routes.layer(from_fn_with_state(guard, keep_out_other_sites)).with_state(current)
}

async fn keep_out_other_sites(guard: State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check_site(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in ON_EVERY_ANSWER {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn require_key(
    guard: State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    guard.check_key(&request)?;
    Ok(next.run(request).await)
}

async fn measure(
    State((metrics, route)): State<(Arc<Metrics>, &'static str)>,
    request: Request,
    next: Next,
) -> Response {
    let start = Instant::now();
    let response = next.run(request).await;
    metrics.record(route, response.status(), start.elapsed());
    response
}
