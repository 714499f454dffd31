//! Labels as annotation tools save them: in lists, or as the answer to a question.

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, StringArray};
use serde_json::Value;

use crate::columns::strings;
use crate::error::Problem;
use crate::labels::{LabelParser, Meaning, class_key, is_usual};
use crate::names;
use crate::notes::Note;

/// Nothing for a cell that is null, or a blank beside lists.
pub type Lists = Vec<Option<Vec<String>>>;

/// Each cell's labels, if the column has lists: Arrow's, JSON's, or Python's as pandas saves them.
pub fn lists(column: &ArrayRef) -> Result<Option<Lists>, Problem> {
    let rows: Option<Vec<Option<ArrayRef>>> = match column.as_list_opt::<i32>() {
        Some(lists) => Some(lists.iter().collect()),
        None => column.as_list_opt::<i64>().map(|lists| lists.iter().collect()),
    };
    if let Some(rows) = rows {
        let owned = |row| Ok(strings(&row)?.iter().flatten().map(str::to_owned).collect());
        let rows = rows.into_iter().map(|row| row.map(owned).transpose());
        return rows.collect::<Result<_, Problem>>().map(Some);
    }
    let is_list = |cell: &str| cell.starts_with(['[', '{']);
    let cells = column.as_string_opt::<i32>().filter(|it| it.iter().flatten().any(is_list));
    let list = |cell: &str| (!cell.is_empty()).then(|| parsed(cell).unwrap_or(vec![cell.into()]));
    Ok(cells.map(|cells| cells.iter().map(|cell| list(cell?)).collect()))
}

fn parsed(cell: &str) -> Option<Vec<String>> {
    let as_python = |_| serde_json::from_str(&cell.replace('\'', "\""));
    names_in(&serde_json::from_str(cell).or_else(as_python).ok()?)
}

/// Nothing for spans or for a row of numbers, which name no label.
fn names_in(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::String(name) => Some(vec![name.clone()]),
        Value::Object(answer) => names_in(answer.get("choices")?),
        Value::Array(items) => match &items[..] {
            [only @ (Value::Number(_) | Value::Bool(_))] => Some(vec![only.to_string()]),
            _ => Some(items.iter().map(names_in).collect::<Option<Vec<_>>>()?.concat()),
        },
        _ => None,
    }
}

pub fn holds(list: &[String], label: &str) -> bool {
    list.iter().any(|name| names::same(name, label))
}

/// Turns each list into the one value that a plain column would have.
#[derive(Default)]
pub struct ListReading {
    /// The label that is read, where the lists name several.
    pub member: Option<String>,
    /// An empty list is a no, unless the first rows show another way to say that.
    empty_means_no: Option<bool>,
    empty: u64,
}

impl ListReading {
    pub fn values(
        &mut self,
        lists: &Lists,
        parser: &LabelParser,
        is_answered: bool,
    ) -> StringArray {
        let is_yes = |list: &[String]| match &self.member {
            Some(member) => holds(list, member),
            None => list.iter().any(|name| parser.is_positive(name)),
        };
        let says_no = |list: &Vec<String>| match self.member {
            Some(_) => list.iter().any(|name| is_usual(name) && !parser.is_positive(name)),
            None => !list.is_empty() && !is_yes(list),
        };
        let has_other_no = || !is_answered && lists.iter().flatten().any(says_no);
        let means_no = self.empty_means_no.unwrap_or(!parser.reads_classes() && !has_other_no());
        let value = |list: &Option<Vec<String>>| match list.as_deref() {
            Some([]) if means_no => "0".to_owned(),
            None | Some([]) => String::new(),
            Some(list) if self.member.is_some() => u8::from(is_yes(list)).to_string(),
            Some(list) => settled(list, parser),
        };
        let values = StringArray::from_iter_values(lists.iter().map(value));
        self.empty += lists.iter().flatten().filter(|list| list.is_empty()).count() as u64;
        self.empty_means_no = (!lists.is_empty()).then_some(means_no).or(self.empty_means_no);
        values
    }

    pub fn note(&self) -> Option<Note> {
        let mean_no = self.empty_means_no.filter(|_| self.empty > 0)?;
        Some(Note::EmptyLists { rows: self.empty, mean_no })
    }
}

/// Where several people labelled a post, most of them decide, and a tie leaves it unlabelled.
fn settled(list: &[String], parser: &LabelParser) -> String {
    let side = |name: &String| match parser.reads_classes() {
        true => Some(class_key(name)),
        false if parser.is_positive(name) => Some("yes".to_owned()),
        false => is_usual(name).then(|| "no".to_owned()),
    };
    let sides = Vec::from_iter(list.iter().take(100).map(side));
    let votes =
        |at: usize| sides.iter().flatten().filter(|it| Some(*it) == sides[at].as_ref()).count();
    let best = (0..sides.len()).rev().max_by_key(|at| votes(*at)).unwrap_or(0);
    let is_tied = (0..sides.len()).any(|at| votes(at) == votes(best) && sides[at] != sides[best]);
    if is_tied { String::new() } else { list[best].clone() }
}

/// Prodigy's reply to "is this label right?".
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Accept,
    Reject,
    Ignore,
}

impl Answer {
    pub fn of(cell: &str) -> Option<Self> {
        let all = [("accept", Self::Accept), ("reject", Self::Reject), ("ignore", Self::Ignore)];
        let found = all.into_iter().find(|(name, _)| cell.trim().eq_ignore_ascii_case(name));
        found.map(|(_, answer)| answer)
    }

    pub fn fills(cells: &StringArray) -> bool {
        let filled = cells.iter().flatten().filter(|cell| !cell.is_empty());
        2 * filled.clone().filter_map(Self::of).count() > filled.count()
    }

    /// To reject a class, or a label that is not the one we read, says nothing of ours.
    pub fn applied_to(self, meaning: Meaning, label: &str) -> Meaning {
        match (self, meaning) {
            (Self::Accept, _) => meaning,
            (Self::Reject, Meaning::Degree(degree)) if degree > 0.0 || is_usual(label) => {
                Meaning::Degree(1.0 - degree)
            }
            _ => Meaning::Unlabelled,
        }
    }
}
