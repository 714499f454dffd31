//! Which rows one seed trains on and tests.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Labelled, Split};
use bronca_report::{ReportError, Row, Run};
use bronca_stage::TestRows;
use bronca_task::Labels;

use crate::fitting::Materials;

const DEFAULT_FOLDS: usize = 10;

pub struct Protocol {
    pub materials: Materials,
    pub tested: Labelled,
    pub rounds: Vec<Round>,
    /// As a phrase for the report.
    pub split: String,
}

/// One fit, and the rows to test it on, as positions among the tested rows.
pub struct Round {
    pub train: Labelled,
    pub test: Vec<usize>,
}

impl Protocol {
    pub fn for_training(
        materials: Materials,
        tests: &TestRows,
        folds: Option<usize>,
    ) -> Result<Self> {
        let roles = &materials.corpus.roles;
        let [train, test] = [Split::Train, Split::Test].map(|split| roles.labelled(split));
        let has_tests = tests.is_given() || !test.rows.is_empty();
        let Some(folds) = folds.or((!has_tests).then_some(DEFAULT_FOLDS)) else {
            let rounds = vec![Round { train, test: (0..test.rows.len()).collect() }];
            return Self { split: Run::held_out(roles), materials, tested: test, rounds }.checked();
        };
        let split = format!("{folds}-fold cross-validation");
        let folds = bronca_split::folds(&train.labels, &train.groups, folds, materials.seed)
            .with_context(|| format!("cannot split {} into --folds {folds}", materials.name))?;
        let rounds =
            folds.into_iter().map(|it| Round { train: train.subset(&it.train), test: it.test });
        Ok(Self { rounds: rounds.collect(), materials, tested: train, split })
    }

    /// A file that marks no test rows is tested whole.
    pub fn for_trained_models(materials: Materials, tests: &TestRows) -> Result<Self> {
        let (mut roles, files) = (materials.corpus.roles.clone(), &materials.corpus.files);
        let marked = roles.labelled(Split::Test).rows;
        let is_whole =
            |rows: &&Range<usize>| !tests.is_given() && !marked.iter().any(|it| rows.contains(it));
        for row in files.iter().map(|(_, rows)| rows).filter(is_whole).cloned().flatten() {
            roles.splits[row] = Split::Test;
        }
        let (tested, split) =
            (roles.labelled(Split::Test), "by models trained beforehand".to_owned());
        Self { materials, tested, rounds: Vec::new(), split }.checked()
    }

    fn checked(self) -> Result<Self> {
        ensure!(!self.tested.rows.is_empty(), ReportError::NoRows);
        Ok(self)
    }
}

/// All seeds' tested rows, one seed after another. `columns` have a cell for each row of the corpus.
pub fn tested(protocols: &[Protocol], columns: &[Vec<String>]) -> (Vec<Row>, Labels) {
    let (mut all, mut labels) = (Vec::new(), Labels::new(protocols[0].tested.labels.task()));
    for Protocol { materials: Materials { corpus, seed, .. }, tested, rounds, .. } in protocols {
        let mut rows = Row::all(tested, &corpus.ids, &corpus.texts, *seed);
        for (row, &place) in rows.iter_mut().zip(&tested.rows) {
            row.cells = columns.iter().map(|cells| cells[place].clone()).collect();
        }
        for (fold, round) in (1..).zip(rounds).filter(|_| rounds.len() > 1) {
            round.test.iter().for_each(|&position| rows[position].fold = Some(fold));
        }
        all.extend(rows);
        labels.append(&tested.labels);
    }
    (all, labels)
}
