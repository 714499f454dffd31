//! What people are told of a model: its data, its validation scores and its limits.

use std::collections::BTreeSet;

use bronca_artifact::{Edits, LabelCounts, Origin};
use bronca_calibration::Curve;
use bronca_metrics::{HeadResults, calibration_error};

use crate::Trained;

/// Goes with every score of a model that learned from the built-in sample.
pub const SAMPLE_CAVEAT: &str = "this model learned from the built-in, model-written sample: \
    its scores show only that the pipeline works, and it does far worse on real tweets than one \
    trained on a real corpus";

/// How one head did on the held-out posts.
struct Validation<'a> {
    head: &'a str,
    posts: usize,
    threshold: f64,
    precision: f64,
    recall: f64,
    f1: f64,
    auc: f64,
    error: f64,
}

fn validations(Trained { calibration, .. }: &Trained) -> Vec<Validation<'_>> {
    let (labels, scores) = calibration.held_out();
    let validation = |(head, results): (usize, HeadResults)| {
        let measures = results.measures();
        Validation {
            head: &labels.task().heads()[head],
            posts: results.labels.len(),
            threshold: calibration.curves()[head].threshold(),
            precision: measures.confusion.precision(),
            recall: measures.confusion.recall(),
            f1: measures.confusion.f1(),
            auc: measures.auc.expect("a calibration has every class"),
            error: calibration_error(&results.labels, &results.probabilities),
        }
    };
    HeadResults::of(labels, &scores).into_iter().enumerate().map(validation).collect()
}

fn macro_f1(validations: &[Validation]) -> Option<String> {
    let mean = validations.iter().map(|it| it.f1).sum::<f64>() / validations.len() as f64;
    (validations.len() > 1).then(|| format!("Macro F1 is {mean:.3}."))
}

/// A line for each head.
pub fn summary(trained: &Trained) -> String {
    let mut validations = validations(trained);
    // Of an adapted model, the other heads were validated on other posts.
    let mut curves = trained.calibration.curves().iter();
    if curves.clone().any(Curve::is_adapted) {
        validations.retain(|_| curves.next().is_some_and(Curve::is_adapted));
    }
    let line = |Validation { head, posts, precision, recall, f1, auc, .. }: &Validation| {
        format!(
            "{head}, on {posts} held-out posts: \
             precision {precision:.3}  recall {recall:.3}  F1 {f1:.3}  AUC {auc:.3}"
        )
    };
    Vec::from_iter(validations.iter().map(line).chain(macro_f1(&validations))).join("\n")
}

fn data(origin: &Origin, LabelCounts { posts, heads }: &LabelCounts) -> String {
    let row = |(name, &[others, members]): (&String, &[u32; 2])| {
        let share = 100.0 * f64::from(members) / f64::from(members + others);
        format!("\n| `{name}` | {} | {members} | {share:.1}% |", members + others)
    };
    format!(
        "It learned from {posts} labelled posts. \
         The corpus also had {} unlabelled posts, which taught it no label.\n\n\
         | | posts labelled for it | posts of which it holds | share |\n|---|--:|--:|--:|{}",
        origin.unlabelled,
        String::from_iter(origin.task.heads().iter().zip(heads).map(row))
    )
}

fn edits(Edits { tables, needs, .. }: &Edits) -> Option<String> {
    let listed = |names: &BTreeSet<String>, before: &str, after: &str| {
        let names = Vec::from_iter(names.iter().map(|name| format!("`{name}`")));
        (!names.is_empty()).then(|| format!("{before} {}{after}", names.join(", ")))
    };
    let sentences = [
        listed(tables, "It learned from tables that were edited between the stages:", "."),
        listed(needs, "**It scores no raw text,** only tables with", ", prepared as its own were."),
    ];
    sentences.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
}

pub fn card(trained: &Trained) -> String {
    let origin = &trained.origin;
    let validations = validations(trained);
    let scores = validations.iter().map(|validation| {
        let &Validation { head, posts, threshold, precision, recall, f1, auc, error } = validation;
        let figures = [threshold, precision, recall, f1, auc, error].map(|it| format!("{it:.3}"));
        format!("| `{head}` | {posts} | {} |\n", figures.join(" | "))
    });
    let inputs = origin.inputs.iter().map(|(name, hash)| format!("- {name}: `{hash}`\n"));
    let paragraph = |text: Option<String>| text.map_or(String::new(), |text| format!("\n{text}\n"));
    format!(
        include_str!("card.md"),
        version = env!("CARGO_PKG_VERSION"),
        what = if origin.task.is_classes() { "class" } else { "label" },
        caveat = paragraph(origin.sample.then(|| format!("**Note: {SAMPLE_CAVEAT}.**"))),
        about = paragraph(origin.about.as_deref().map(|text| text.trim().to_owned())),
        data = paragraph(origin.learned.as_ref().map(|learned| data(origin, learned)))
            + &paragraph(edits(&origin.edits)),
        inputs = inputs.collect::<String>(),
        scores = scores.collect::<String>(),
        macro_f1 = paragraph(macro_f1(&validations)),
        seed = origin.seed.unwrap_or_default(),
        settings = toml::to_string(&origin.settings).expect("settings come from recipes"),
    )
}
