use std::collections::HashSet;
use std::fs;

use bronca_findings::{Checked, Drawing, Estimate, Report, ScoredPosts, Share, Sheet};

use crate::desk::{Desk, READY, english};

const POSTS: usize = 2000;
const ID: usize = 0;
const TEXT: usize = 1;
const LABEL: usize = 2;
const THREAT: usize = 4;
const MARK: usize = 7;

/// Post n has the probability n / 2000. The model flags a tenth, but the top 30% are aggressive.
fn scores(numbers: impl Iterator<Item = usize>) -> String {
    let row = |number: usize| {
        let (probability, no) = (number as f64 / POSTS as f64, "0.01,false");
        format!("{number},texto {number},{probability},{},{no},{no},{no},{no}\n", number >= 1800)
    };
    format!("id,text,{READY}\n{}", String::from_iter(numbers.map(row)))
}

fn number(row: &[String]) -> usize {
    row[ID].parse().unwrap()
}

fn is_aggressive(row: &[String]) -> bool {
    number(row) >= 1400
}

struct Labelling {
    desk: Desk,
    posts: ScoredPosts,
    header: String,
    rows: Vec<Vec<String>>,
}

impl Labelling {
    /// A sheet whose `label` is filled in.
    fn of(drawing: Drawing, count: usize, seed: u64) -> Self {
        let desk = Desk::new();
        let (posts, path) = (desk.read(&scores(0..POSTS)), desk.path("picked.csv"));
        Sheet::pick(&posts, drawing, count, seed).write(&path, posts.task()).unwrap();
        let sheet = fs::read_to_string(path).unwrap();
        let (header, rows) = sheet.trim_start_matches('\u{feff}').split_once('\n').unwrap();
        let row = |line: &str| {
            let mut row = Vec::from_iter(line.split(',').map(str::to_owned));
            assert_eq!(row[LABEL..MARK].concat(), "");
            row[LABEL] = u8::from(is_aggressive(&row)).to_string();
            row
        };
        Self { desk, posts, header: header.to_owned(), rows: rows.lines().map(row).collect() }
    }

    fn new() -> Self {
        Self::of(Drawing::Random, 300, 0)
    }

    fn numbers(&self) -> Vec<usize> {
        self.rows.iter().map(|row| number(row)).collect()
    }

    fn report<T>(&self, look: impl Fn(&Report) -> T) -> Result<T, String> {
        let rows = String::from_iter(self.rows.iter().map(|row| row.join(",") + "\n"));
        fs::write(self.desk.path("sheet.csv"), format!("{}\n{rows}", self.header)).unwrap();
        let checked = Checked::read(&self.desk.path("sheet.csv"), &self.posts);
        let checked = checked.map_err(|error| error.to_string())?;
        Ok(look(&Report::new(&self.posts, Some(&checked), &english()).unwrap()))
    }

    fn share(&self, head: usize) -> Share {
        self.report(|report| report.shares()[head].clone()).unwrap()
    }

    fn assert_refused(&self, expected: &str) {
        let error = self.report(|_| ()).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_sample_is_seeded_distinct_and_blind_and_a_larger_one_continues_it() {
    let sheet = Labelling::new();
    assert_eq!(
        sheet.header,
        "id,text,label,label_hate,label_threat,label_sexual,label_vulgar,sample"
    );
    assert_eq!(HashSet::<usize>::from_iter(sheet.numbers()).len(), 300);
    assert_eq!(Labelling::of(Drawing::Random, 400, 0).numbers()[..300], sheet.numbers());
    assert_ne!(Labelling::of(Drawing::Random, 300, 1).numbers(), sheet.numbers());
    assert_eq!(Labelling::of(Drawing::Random, 5000, 0).rows.len(), POSTS);
}

#[test]
fn labels_correct_their_own_share_and_no_other() {
    let sheet = Labelling::new();
    let Estimate { low, high, .. } = sheet.share(0).corrected.unwrap();
    assert!(0.22 < low && low < 0.3 && 0.3 < high && high < 0.38, "{low} {high}");
    assert_eq!((sheet.share(0).flagged, sheet.share(2).corrected), (200, None));
    let page = sheet.report(|report| report.html().unwrap()).unwrap();
    assert!(page.contains("not checked") && !page.contains("These shares are the model"));
}

#[test]
fn what_spreadsheets_and_their_users_do_changes_nothing() {
    let mut sheet = Labelling::new();
    let before = sheet.share(0).corrected;
    sheet.rows.sort_by_key(|row| number(row));
    for row in &mut sheet.rows {
        row[LABEL] = if is_aggressive(row) { "Sí" } else { "FALSO" }.into();
        (row[ID], row[TEXT]) = ("1.23457E+18".into(), "texto ??".into());
    }
    sheet.rows.extend([sheet.rows[0].clone(), vec![String::new(); MARK + 1]]);
    sheet.posts = sheet.desk.read(&scores((0..POSTS).rev()));
    let (before, after) = (before.unwrap(), sheet.share(0).corrected.unwrap());
    assert!((before.low - after.low).abs() < 1e-9 && (before.high - after.high).abs() < 1e-9);
}

#[test]
fn a_sheet_may_be_filled_in_part_and_gaps_are_told() {
    let mut sheet = Labelling::new();
    let is_told = |sheet: &Labelling| sheet.report(|it| it.html().unwrap().contains("passed over"));
    sheet.rows[100..].iter_mut().for_each(|row| row[LABEL].clear());
    assert_eq!((sheet.share(0).checked, is_told(&sheet)), (100, Ok(false)));
    sheet.rows[7][LABEL].clear();
    assert_eq!((sheet.share(0).checked, is_told(&sheet)), (99, Ok(true)));
    sheet.rows.iter_mut().for_each(|row| row[LABEL].clear());
    sheet.assert_refused("none of its posts is labelled");
}

#[test]
fn a_threat_that_is_asked_only_of_the_aggressive_posts_is_a_no_for_the_rest() {
    let mut sheet = Labelling::new();
    for row in sheet.rows.iter_mut().filter(|row| is_aggressive(row)) {
        row[THREAT] = u8::from(number(row) >= 1900).to_string();
    }
    let Estimate { low, high, .. } = sheet.share(2).corrected.unwrap();
    assert!(sheet.share(2).checked == 300 && low < 0.05 && high < 0.12);
}

#[test]
fn labels_that_are_no_random_sample_of_the_file_are_refused() {
    let refused = |expected: &str, change: &dyn Fn(&mut Labelling)| {
        let mut sheet = Labelling::new();
        change(&mut sheet);
        sheet.assert_refused(expected);
    };
    refused("other posts", &|sheet| sheet.posts = sheet.desk.read(&scores(0..POSTS + 1)));
    refused("lacks the column", &|sheet| sheet.header = sheet.header.replace("sample", "x"));
    refused("row 5 is labelled", &|sheet| sheet.rows[3][MARK].clear());
    refused("line 5: `label` has \"x\"", &|sheet| sheet.rows[3][LABEL] = "x".into());
    refused("far higher", &|sheet| sheet.rows.retain(|row| number(row) > 900));
    refused("write 0 for no", &|sheet| {
        sheet.rows.iter_mut().filter(|row| !is_aggressive(row)).for_each(|row| row[LABEL].clear());
    });
    refused("rows 2 and 302", &|sheet| {
        sheet.rows.push(sheet.rows[0].clone());
        sheet.rows[300][THREAT] = "0".into();
    });
}

#[test]
fn doubtful_posts_lie_around_the_threshold_and_correct_nothing() {
    let sheet = Labelling::of(Drawing::Doubtful, 40, 0);
    assert!(sheet.rows.len() == 40 && sheet.numbers().iter().all(|it| it.abs_diff(1800) < 25));
    sheet.assert_refused("--doubtful");
}

#[test]
fn a_verdict_that_another_label_forced_does_not_move_the_doubtful_posts() {
    let (desk, plain) = (Desk::new(), scores(0..POSTS));
    let forced = plain.replace("texto 100,0.05,false,0.01,false", "texto 100,0.05,true,0.9,true");
    assert_ne!(plain, forced);
    let picked = |scores: &str| {
        let (posts, path) = (desk.read(scores), desk.path("picked.csv"));
        Sheet::pick(&posts, Drawing::Doubtful, 40, 0).write(&path, posts.task()).unwrap();
        fs::read_to_string(path).unwrap()
    };
    assert_eq!(picked(&forced), picked(&plain));
}

#[test]
fn picking_again_replaces_a_blank_sheet_and_keeps_a_labelled_one() {
    let sheet = Labelling::new();
    sheet.report(|_| ()).unwrap();
    let labelled = fs::read(sheet.desk.path("sheet.csv")).unwrap();
    let pick = |name| {
        let again = Sheet::pick(&sheet.posts, Drawing::Random, 10, 1);
        again.write(&sheet.desk.path(name), sheet.posts.task()).unwrap()
    };
    assert_eq!(pick("picked.csv"), None);
    assert_eq!(fs::read(pick("sheet.csv").unwrap()).unwrap(), labelled);
}
