//! The page, compiled in.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

const ASSETS: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("../page/index.html")),
    ("/icon.svg", "image/svg+xml", include_str!("../page/icon.svg")),
    ("/page.css", STYLE, include_str!("../page/page.css")),
    ("/review.css", STYLE, include_str!("../page/review.css")),
    ("/api.js", SCRIPT, include_str!("../page/api.js")),
    ("/card.js", SCRIPT, include_str!("../page/card.js")),
    ("/downloads.js", SCRIPT, include_str!("../page/downloads.js")),
    ("/explain.js", SCRIPT, include_str!("../page/explain.js")),
    ("/filters.js", SCRIPT, include_str!("../page/filters.js")),
    ("/kept.js", SCRIPT, include_str!("../page/kept.js")),
    ("/key.js", SCRIPT, include_str!("../page/key.js")),
    ("/language.js", SCRIPT, include_str!("../page/language.js")),
    ("/learning.js", SCRIPT, include_str!("../page/learning.js")),
    ("/list.js", SCRIPT, include_str!("../page/list.js")),
    ("/main.js", SCRIPT, include_str!("../page/main.js")),
    ("/marks.js", SCRIPT, include_str!("../page/marks.js")),
    ("/opening.js", SCRIPT, include_str!("../page/opening.js")),
    ("/post.js", SCRIPT, include_str!("../page/post.js")),
    ("/problems.js", SCRIPT, include_str!("../page/problems.js")),
    ("/queue.js", SCRIPT, include_str!("../page/queue.js")),
    ("/reading.js", SCRIPT, include_str!("../page/reading.js")),
    ("/review.js", SCRIPT, include_str!("../page/review.js")),
    ("/scores.js", SCRIPT, include_str!("../page/scores.js")),
    ("/storage.js", SCRIPT, include_str!("../page/storage.js")),
    ("/threshold.js", SCRIPT, include_str!("../page/threshold.js")),
    ("/view.js", SCRIPT, include_str!("../page/view.js")),
    ("/wording-reading.js", SCRIPT, include_str!("../page/wording-reading.js")),
    ("/wording.js", SCRIPT, include_str!("../page/wording.js")),
];

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS.iter().fold(Router::new(), |routes, &(path, kind, content)| {
        routes.route(path, get(move || async move { ([(CONTENT_TYPE, kind)], content) }))
    })
}
