//! The page of `bronca report`, for the table that the reviewer would download.

use std::sync::Arc;

use axum::body::Body;
use axum::http::{Uri, header};
use axum::response::IntoResponse;
use bronca_findings::{FindingsError, Language, Report, ReportOptions, ScoredPosts, ScoresOptions};
use bronca_table::Table;
use serde::Deserialize;

use super::export::write_table;
use super::judgement::with_review;
use super::problems;
use super::upload::{ReadFile, query};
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
    let page = with_review(&service, &uri, body, move |mut review, folder, _| {
        let path = folder.join("labelled.parquet");
        let (author_column, time_column) = keep_authors_and_times(&mut review.file)?;
        let date_order = review.upload.options.date_order;
        let reading =
            ScoresOptions { author_column, time_column, date_order, ..ScoresOptions::default() };
        write_table(&review, &path)?;
        let make = || -> Result<String, FindingsError> {
            let posts = ScoredPosts::read(&path, &reading)?;
            // A file may be named after an account.
            let title = (!public).then(|| review.upload.name.clone());
            let options = ReportOptions { language, public, title, ..ReportOptions::default() };
            Report::new(&posts, None, &options)?.html()
        };
        make().map_err(|error| problems::of_kind("noReport", error))
    });
    Ok((HEADERS, page.await?))
}

/// Drops the file's other columns, and gives these two names that no column of a download has.
fn keep_authors_and_times(
    file: &mut ReadFile,
) -> Result<(Option<String>, Option<String>), Refusal> {
    let named = |name: &str, column: Option<_>| column.map(|column| (name.to_owned(), column));
    let (author, time) = (named("author", file.reader.author()), named("time", file.reader.time()));
    let mut kept = Table::new();
    for (name, column) in author.iter().chain(&time) {
        kept = kept.with_array(name, Arc::new(file.cells(*column)?));
    }
    file.posts.others = kept.to_batch();
    Ok((author.map(|(name, _)| name), time.map(|(name, _)| name)))
}
