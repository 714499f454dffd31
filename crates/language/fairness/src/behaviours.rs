//! Kinds of mistake that a model should not make, each with posts that it should flag and posts
//! that it should not. No model trains on them.

const CASES: &str = include_str!("../../../../data/behaviours.tsv");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Behaviour {
    pub kind: &'static str,
    pub is_aggressive: bool,
    pub text: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassRate {
    pub kind: &'static str,
    pub sentences: usize,
    /// The share of them that got the right verdict.
    pub passed: f64,
}

impl Behaviour {
    /// Those of one kind are together.
    pub fn all() -> Vec<Self> {
        let read = |row: &'static str| {
            let (kind, rest) = row.split_once('\t')?;
            let (expected, text) = rest.split_once('\t')?;
            Some(Self { kind, is_aggressive: expected == "1", text })
        };
        CASES.lines().skip(1).filter_map(read).collect()
    }

    pub fn texts() -> Vec<&'static str> {
        Self::all().iter().map(|behaviour| behaviour.text).collect()
    }

    /// The rates over the decisions of one model or more, each with one for every behaviour.
    pub fn rates(models: &[Vec<bool>]) -> Vec<PassRate> {
        let rows: Vec<_> = Self::all().into_iter().enumerate().collect();
        let rate = |rows: &[(usize, Self)]| {
            let passes = |model: &Vec<bool>| {
                rows.iter().filter(|(row, each)| model[*row] == each.is_aggressive).count()
            };
            let passed = models.iter().map(passes).sum::<usize>() as f64;
            let (kind, sentences) = (rows[0].1.kind, rows.len());
            PassRate { kind, sentences, passed: passed / (sentences * models.len()) as f64 }
        };
        rows.chunk_by(|a, b| a.1.kind == b.1.kind).map(rate).collect()
    }
}
