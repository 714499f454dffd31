//! Reads a labelled sheet, and makes sure that it is a random sample of the scored file.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use bronca_input::{InputError, LabelNeed, PostReader, Problem, ReadOptions};
use bronca_task::Task;

use crate::error::{FindingsError, SheetProblem};
use crate::mark::{Drawing, PostKeys, SAMPLE_COLUMN, SampleMark};
use crate::{ScoredPosts, pick};

/// In standard errors. A random sample strays this far less than once in a million.
const MOST_SKEW: f64 = 5.0;

/// A person's labels for a random sample.
pub struct Checked {
    /// For each head, the rows of the scored file that have a label, with it.
    pub(crate) heads: Vec<Vec<(usize, bool)>>,
    /// How many posts have any label.
    pub(crate) posts: usize,
    /// How many were passed over, though they were drawn before the last that was labelled.
    pub(crate) skipped: usize,
}

struct SheetRow {
    /// As a spreadsheet numbers it.
    number: usize,
    mark: Option<SampleMark>,
    labels: Vec<Option<bool>>,
}

/// A post that has a label for some head.
struct Labelled {
    row: usize,
    place: usize,
    labels: Vec<Option<bool>>,
}

impl Checked {
    pub fn read(path: &Path, posts: &ScoredPosts) -> Result<Self, FindingsError> {
        let options = ReadOptions { task: Some(posts.task.clone()), ..ReadOptions::default() };
        let reader = PostReader::open(path, &options, LabelNeed::Optional)?;
        let sheet = reader.name().to_owned();
        let refuse = |problem| FindingsError::Sheet { sheet: sheet.clone(), problem };
        let Some(marks) = reader.column(SAMPLE_COLUMN, "--checked")? else {
            return Err(refuse(SheetProblem::Unmarked));
        };
        let mut rows = Vec::new();
        for batch in reader {
            let batch =
                batch.map_err(|error| unclear(&error).map_or_else(|| error.into(), refuse))?;
            for (at, mark) in batch.cells(marks)?.iter().flatten().enumerate() {
                let labels = (0..posts.task.width()).map(|head| batch.labels.holds(at, head));
                let (number, mark) = (rows.len() + 2, SampleMark::parse(mark));
                rows.push(SheetRow { number, mark, labels: labels.collect() });
            }
        }
        Self::of(&rows, posts).map_err(refuse)
    }

    fn of(rows: &[SheetRow], posts: &ScoredPosts) -> Result<Self, SheetProblem> {
        let mut labelled = find_labelled(rows, posts)?;
        let Some(last) = labelled.iter().map(|post| post.place).max() else {
            return Err(SheetProblem::Unlabelled(pick::instructions(&posts.task)));
        };
        let columns = pick::label_columns(&posts.task);
        let column = |head: usize| columns[head.min(columns.len() - 1)].clone();
        for head in (0..posts.task.width()).filter(|_| !posts.task.is_classes()) {
            if marks_only_one_side(&labelled, head, last) {
                return Err(SheetProblem::OneSided(column(head)));
            }
        }
        fill_implied(&mut labelled, &posts.task);

        let of_head = |head: usize| {
            let label = |post: &Labelled| Some((post.row, post.labels[head]?));
            let sample = Vec::from_iter(labelled.iter().filter_map(label));
            match skew(&posts.heads[head].probabilities, &sample) {
                skew if skew > MOST_SKEW => Err(SheetProblem::Skewed(column(head), "higher")),
                skew if skew < -MOST_SKEW => Err(SheetProblem::Skewed(column(head), "lower")),
                _ => Ok(sample),
            }
        };
        let heads = (0..posts.task.width()).map(of_head).collect::<Result<_, _>>()?;
        Ok(Self { heads, posts: labelled.len(), skipped: last.saturating_sub(labelled.len()) })
    }
}

/// The reader's own message for an unclear label offers flags that are for training.
fn unclear(error: &InputError) -> Option<SheetProblem> {
    let Problem::InColumn { column, problem } = &error.problem else { return None };
    let Problem::UnclearLabel { place, value, .. } = &**problem else { return None };
    Some(SheetProblem::Unclear { place: *place, column: column.clone(), value: value.clone() })
}

/// Each labelled post once, with its row in the scored file.
fn find_labelled(rows: &[SheetRow], posts: &ScoredPosts) -> Result<Vec<Labelled>, SheetProblem> {
    let marks = rows.iter().filter_map(|row| row.mark);
    if marks.clone().any(|mark| mark.drawing == Drawing::Doubtful) {
        return Err(SheetProblem::Doubtful);
    }
    let keys = PostKeys::of(posts);
    if marks.clone().any(|mark| mark.file != keys.file) {
        return Err(SheetProblem::OtherFile(posts.name.clone()));
    }
    let mut found: foldhash::HashMap<u64, Option<usize>> =
        marks.map(|mark| (mark.post, None)).collect();
    for (row, key) in keys.posts.iter().enumerate() {
        found.entry(*key).and_modify(|found| *found = Some(row));
    }

    let (mut labelled, mut seen) = (Vec::new(), HashMap::<SampleMark, &SheetRow>::new());
    for own in rows.iter().filter(|row| row.labels.iter().any(Option::is_some)) {
        let marked = own.mark.and_then(|mark| Some((mark, found[&mark.post]?)));
        let (mark, row) = marked.ok_or(SheetProblem::BadMark(own.number))?;
        match seen.entry(mark) {
            Entry::Occupied(earlier) if earlier.get().labels != own.labels => {
                return Err(SheetProblem::Disagreement(earlier.get().number, own.number));
            }
            Entry::Occupied(_) => {}
            Entry::Vacant(slot) => {
                slot.insert(own);
                labelled.push(Labelled { row, place: mark.place, labels: own.labels.clone() });
            }
        }
    }
    Ok(labelled)
}

/// Whether someone marked only the posts of which a label holds, and meant a blank as a no.
/// `last` is the last place with any label.
fn marks_only_one_side(labelled: &[Labelled], head: usize, last: usize) -> bool {
    let labels = Vec::from_iter(labelled.iter().filter_map(|post| post.labels[head]));
    (1..last).contains(&labels.len()) && labels.iter().all(|&holds| holds)
}

/// People often fill in `threat` only for the aggressive posts. The others then count as a no, but
/// only if that completes the column, since they alone would not be a random sample.
fn fill_implied(labelled: &mut [Labelled], task: &Task) {
    for &(narrow, wide) in task.implications() {
        let implied = |post: &Labelled| post.labels[narrow].or(post.labels[wide].filter(|it| !it));
        let is_used = labelled.iter().any(|post| post.labels[narrow].is_some());
        if is_used && labelled.iter().all(|post| implied(post).is_some()) {
            labelled.iter_mut().for_each(|post| post.labels[narrow] = implied(post));
        }
    }
}

/// By how many standard errors a sample's scores rank above the file's middle. Ranks, because
/// the scores of a rare label are too skewed for their mean to be tested.
fn skew(probabilities: &[f32], sample: &[(usize, bool)]) -> f64 {
    if sample.is_empty() {
        return 0.0;
    }
    let mut sorted = probabilities.to_vec();
    sorted.sort_unstable_by(f32::total_cmp);
    let above_middle = |&(row, _): &(usize, bool)| {
        let below = sorted.partition_point(|&other| other < probabilities[row]);
        let through = sorted.partition_point(|&other| other <= probabilities[row]);
        (below + through) as f64 / (2 * sorted.len()) as f64 - 0.5
    };
    sample.iter().map(above_middle).sum::<f64>() / (sample.len() as f64 / 12.0).sqrt()
}
