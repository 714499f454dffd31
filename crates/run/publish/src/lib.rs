//! What the evaluation's page and the report on scored posts share: charts, style, wording, and
//! the escaping and masking of users' text.

mod axis;
mod chart;
mod colour;
mod legend;
mod masking;
mod page;
pub mod wording;

pub use axis::Axis;
pub use chart::{Chart, Mark, Point, Svg};
pub use colour::Colour;
pub use masking::{mask, mask_addresses};
pub use page::render;

#[derive(Debug, thiserror::Error)]
pub enum PublishError {
    #[error("a chart could not be drawn: {0}")]
    Chart(#[from] plotters::drawing::DrawingAreaErrorKind<std::io::Error>),
    #[error("the page could not be filled in: {0}")]
    Template(#[from] minijinja::Error),
}
