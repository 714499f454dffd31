//! The page of `bronca report`, for the table that the reviewer would download.

use axum::body::Body;
use axum::http::{Uri, header};
use axum::response::IntoResponse;
use bronca_findings::{FindingsError, Language, Report, ReportOptions, ScoredPosts, ScoresOptions};
use bronca_input::ReadOptions;
use serde::Deserialize;

use super::export::write_table;
use super::judgement::with_review;
use super::problems;
use super::upload::query;
use crate::refusal::Refusal;
use crate::service::Shared;

/// It is to be saved, not shown as one of this server's pages.
const HEADERS: [(header::HeaderName, &str); 2] = [
    (header::CONTENT_TYPE, "text/html; charset=utf-8"),
    (header::CONTENT_DISPOSITION, "attachment; filename=report.html"),
];

#[derive(Deserialize)]
struct Wanted {
    #[serde(default)]
    language: Language,
    #[serde(default)]
    public: bool,
}

pub async fn report(service: Shared, uri: Uri, body: Body) -> Result<impl IntoResponse, Refusal> {
    let Wanted { language, public } = query(&uri)?;
    let page = with_review(&service, &uri, body, move |review, folder, _| {
        let path = folder.join("labelled.parquet");
        write_table(&review, &path)?;
        let make = || -> Result<String, FindingsError> {
            let posts = ScoredPosts::read(&path, &columns_chosen(&review.upload.options))?;
            // A file may be named after an account.
            let title = (!public).then(|| review.upload.name.clone());
            let options = ReportOptions { language, public, title, ..ReportOptions::default() };
            Report::new(&posts, None, &options)?.html()
        };
        make().map_err(|error| problems::of_kind("noReport", error))
    });
    Ok((HEADERS, page.await?))
}

fn columns_chosen(options: &ReadOptions) -> ScoresOptions {
    ScoresOptions {
        author_column: options.author_column.clone(),
        time_column: options.time_column.clone(),
        date_order: options.date_order,
        ..ScoresOptions::default()
    }
}
