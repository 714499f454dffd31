//! Names the plots, so that each can be saved alone.

use bronca_publish::{Chart, Colour};

use crate::{Report, plots};

/// Leaves room for a number and an ending in any file system's names.
const LONGEST_NAME: usize = 60;

pub fn all(report: &Report) -> Vec<(String, Chart)> {
    let head_name =
        |head: usize| if report.task.width() > 1 { &*report.task.heads()[head] } else { "" };
    let mut figures = Figures::default();
    figures.add(["", "learning-curve", ""], plots::learning(report));
    for head in report.tested_heads() {
        let name = head_name(head);
        figures.add(["", "precision-recall", name], Some(plots::precision_recall(report, head)));
        figures.add(["", "calibration", name], Some(plots::calibration(report, head)));
    }
    for (place, standing) in report.standings.iter().enumerate() {
        let (system, colour) = (standing.system, Colour::nth(place));
        for head in report.tested_heads() {
            let chart = plots::f1_by_threshold(report, place, head);
            figures.add([&system.name, "f1-by-threshold", head_name(head)], chart);
        }
        figures.add([&system.name, "loss", ""], plots::loss(&system.evidence.epochs, colour));
        figures.add([&system.name, "search", ""], plots::search(&system.searches, colour));
    }
    figures.0
}

#[derive(Default)]
struct Figures(Vec<(String, Chart)>);

impl Figures {
    fn add(&mut self, parts: [&str; 3], chart: Option<Chart>) {
        let Some(chart) = chart else { return };
        let parts = parts.map(file_name).into_iter().filter(|part| !part.is_empty());
        let stem = Vec::from_iter(parts).join("-");
        let names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let mut free = names.filter(|name| self.0.iter().all(|(taken, _)| taken != name));
        let name = free.next().expect("the numbers do not end");
        self.0.push((name, chart));
    }
}

/// A user's name in the letters that every system and LaTeX take in that of a file.
pub fn file_name(name: &str) -> String {
    let words =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    Vec::from_iter(words).join("-").to_lowercase().chars().take(LONGEST_NAME).collect()
}
