//! Names the reader's errors and notes by their kind, for the page to word in the user's language.

use bronca_input::{Candidate, InputError, Note, Place, Problem, flags};
use serde_json::{Value, json};

use crate::refusal::Refusal;

pub fn of_kind(kind: &str, message: impl ToString) -> Refusal {
    Refusal::invalid(message).with_detail(json!({"kind": kind}))
}

pub fn large_file(message: &str) -> Refusal {
    Refusal::too_large(format!("{message}: use `bronca score`"))
        .with_detail(json!({"kind": "largeFile"}))
}

/// `own_name` puts the user's name for the file in the place of ours.
pub fn refusal(error: &InputError, own_name: impl Fn(&str) -> String) -> Refusal {
    let message = own_name(&error.to_string());
    if matches!(error.problem, Problem::Overgrown(_) | Problem::LargeWorkbook) {
        return large_file(&message);
    }
    Refusal::invalid(message).with_detail(in_file(detail(&error.problem), own_name(&error.file)))
}

fn in_file(mut detail: Value, file: String) -> Value {
    detail["file"] = file.into();
    detail
}

fn detail(problem: &Problem) -> Value {
    match problem {
        Problem::BadRow { place, .. } => json!({"kind": "badRow", "place": located(place)}),
        Problem::BadJson { place, .. } => json!({"kind": "badJson", "place": located(place)}),
        Problem::LongPost(place) | Problem::LongRow(place) => {
            json!({"kind": "longRow", "place": located(place)})
        }
        Problem::WhichColumn { flag, candidates, .. } => {
            let choice = |Candidate { name, sample }: &_| json!({"name": name, "sample": sample});
            json!({
                "kind": if *flag == flags::TEXT { "whichText" } else { "whichColumn" },
                "option": flag.trim_start_matches('-').replace('-', "_"),
                "choices": Vec::from_iter(candidates.iter().map(choice)),
            })
        }
        Problem::WhichSheet { sheets, .. } => {
            let choices = Vec::from_iter(sheets.iter().map(|name| json!({"name": name})));
            json!({"kind": "whichSheet", "option": "sheet", "choices": choices})
        }
        Problem::UnclearLabel { place, value, .. }
        | Problem::StrayFraction { place, value, .. }
        | Problem::UnknownClass { place, value, .. } => {
            json!({"kind": "unclearLabel", "place": located(place), "value": value})
        }
        Problem::NoLabels | Problem::NoPositive { .. } | Problem::AbsentPositive { .. } => {
            json!({"kind": "noLabels"})
        }
        Problem::NotText => json!({"kind": "notText"}),
        Problem::Foreign(_) => json!({"kind": "foreign"}),
        Problem::NoFiles => json!({"kind": "empty"}),
        Problem::Damaged { .. } | Problem::Io(_) => json!({"kind": "damaged"}),
        Problem::InColumn { problem, .. } => detail(problem),
        Problem::NestedColumn { column, .. } => json!({"kind": "nestedColumn", "column": column}),
        _ => json!({"kind": "other"}),
    }
}

/// Nothing for a note that the page has no need of.
pub fn remark(note: &Note, own_name: &dyn Fn(&str) -> String) -> Option<Value> {
    Some(match note {
        Note::ModelLabels { .. } => return None,
        Note::InFile { file, note } => in_file(remark(note, own_name)?, own_name(file)),
        Note::EmptyLists { rows, mean_no } => {
            json!({"kind": if *mean_no { "emptyListsAsNo" } else { "emptyLists" }, "count": rows})
        }
        Note::Skipped { count, first, .. } => {
            json!({"kind": "skipped", "count": count, "place": located(first)})
        }
        Note::EmptyPosts { count, first } => {
            json!({"kind": "emptyPosts", "count": count, "place": located(first)})
        }
        Note::TitleRows(count) => json!({"kind": "titleRows", "count": count}),
        Note::EmptyRows(count) => json!({"kind": "emptyRows", "count": count}),
        Note::Notices(count) => json!({"kind": "notices", "count": count}),
        Note::FilesLeftOut { count, .. } => json!({"kind": "filesLeftOut", "count": count}),
        Note::StrayQuotes(_) | Note::DoubtfulQuotes(_) => json!({"kind": "quotes"}),
        Note::RoundedIds(example) => json!({"kind": "roundedIds", "example": example}),
        Note::LabelsUnused(_) => json!({"kind": "labelsUnused"}),
        Note::SoftLabels { rows, .. } => json!({"kind": "softLabels", "count": rows}),
        Note::DayOrMonth { example, .. } => json!({"kind": "dayOrMonth", "example": example}),
        Note::UnreadTimes { count, example } => {
            json!({"kind": "unreadTimes", "count": count, "example": example})
        }
        _ => json!({"kind": "other", "text": own_name(&note.to_string())}),
    })
}

fn located(place: &Place) -> Value {
    match place {
        Place::Line(number) => json!({"unit": "line", "number": number}),
        Place::Row(number) => json!({"unit": "row", "number": number}),
    }
}
