//! A quick member settles the posts that are plainly calm, and the slow ones never read them.

use bronca_calibration::Calibration;
use bronca_table::{Stored, Table, TableError};
use bronca_task::{Failure, Margins};
use ndarray::{Array1, Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

use crate::Scorer;

/// Fewer plain held-out posts than this tell too little of what the slow members make of them.
const LEAST_PLAIN: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Shortcut {
    /// The member that reads every post. Those before it are the slow ones.
    quick: usize,
    /// For each head. A post is plain if the quick member's margins are below all of them.
    limits: Array1<f32>,
    /// A row for each slow member: the lines that take the quick one's margins to its own.
    slopes: Array2<f32>,
    intercepts: Array2<f32>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the last member finds only {0} held-out posts plainly calm, and {LEAST_PLAIN} are needed: \
     raise stack.shortcut, or set it to 0"
)]
pub struct NothingPlain(usize);

impl Shortcut {
    /// From each member's margins of the rows that `stacked` holds out, the quick member's last.
    /// Of the rows of which a label holds, at most the share `missed` count as plain.
    pub fn fit(
        members: &[&Margins],
        stacked: &Calibration,
        missed: f64,
    ) -> Result<Self, NothingPlain> {
        let (quick, slow) = members.split_last().expect("a stack has members");
        let labels = stacked.labels();
        let limit = |head| {
            let holding = (0..labels.len()).filter(|&row| labels.holds(row, head) == Some(true));
            let mut margins = Vec::from_iter(holding.map(|row| quick[(row, head)]));
            margins.sort_unstable_by(f32::total_cmp);
            margins[(missed * (margins.len() - 1) as f64) as usize]
        };
        let limits = Array1::from_iter((0..labels.task().width()).map(limit));
        let is_plain = |&row: &usize| labels.is_labelled(row) && is_below(quick.row(row), &limits);
        let plain = Vec::from_iter((0..labels.len()).filter(is_plain));
        if plain.len() < LEAST_PLAIN {
            return Err(NothingPlain(plain.len()));
        }

        let of_plain = |margins: &Margins, head| margins.column(head).select(Axis(0), &plain);
        let lines = Array2::from_shape_fn((slow.len(), limits.len()), |(member, head)| {
            rising_line(of_plain(quick, head), of_plain(slow[member], head))
        });
        let (slopes, intercepts) = (lines.mapv(|line| line.0), lines.mapv(|line| line.1));
        Ok(Self { quick: slow.len(), limits, slopes, intercepts })
    }

    /// Whether it can serve a model of so many members and heads.
    pub fn fits(&self, (members, heads): (usize, usize)) -> bool {
        self.quick < members && self.limits.len() == heads
    }

    /// The margins of the quick member and of those before it, in their order.
    pub fn margins(
        &self,
        members: &[Box<dyn Scorer>],
        texts: &[&str],
    ) -> Result<Vec<Margins>, Failure> {
        let quick = members[self.quick].margins(texts)?;
        let is_doubtful = |&row: &usize| !is_below(quick.row(row), &self.limits);
        let doubtful = Vec::from_iter((0..texts.len()).filter(is_doubtful));
        let doubtful_texts = Vec::from_iter(doubtful.iter().map(|&row| texts[row]));

        let mut all = Vec::new();
        for (index, member) in members[..self.quick].iter().enumerate() {
            let mut margins = &quick * &self.slopes.row(index) + self.intercepts.row(index);
            for (&row, read) in doubtful.iter().zip(member.margins(&doubtful_texts)?.rows()) {
                margins.row_mut(row).assign(&read);
            }
            all.push(margins);
        }
        all.push(quick);
        Ok(all)
    }
}

fn is_below(margins: ArrayView1<f32>, limits: &Array1<f32>) -> bool {
    margins.iter().zip(limits).all(|(margin, limit)| margin < limit)
}

/// The slope and intercept by least squares. The slope is never below 0, so plain posts keep their order.
fn rising_line(x: Array1<f32>, y: Array1<f32>) -> (f32, f32) {
    let [x_mean, y_mean] = [&x, &y].map(|values| values.sum() / values.len() as f32);
    let (x, y) = (x - x_mean, y - y_mean);
    let slope = (x.dot(&y) / x.dot(&x)).max(0.0);
    (slope, y_mean - slope * x_mean)
}

#[derive(Serialize, Deserialize)]
struct Header {
    quick: usize,
}

/// A row for each head, with a slope and an intercept for each slow member.
impl Stored for Shortcut {
    const KIND: &'static str = "shortcut";

    fn to_table(&self) -> Table {
        let by_head =
            |lines: &Array2<f32>| Vec::from_iter(lines.t().outer_iter().map(|it| it.to_vec()));
        Table::new()
            .with_header(&Header { quick: self.quick })
            .with_column("limit", self.limits.to_vec())
            .with_column("slopes", by_head(&self.slopes))
            .with_column("intercepts", by_head(&self.intercepts))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { quick } = table.header()?;
        let by_member = |name: &str| {
            let numbers = table.column::<Vec<f32>>(name)?.concat();
            let by_head = Array2::from_shape_vec((table.rows(), quick), numbers);
            by_head.map(Array2::reversed_axes).map_err(|_| TableError::WrongColumn(name.to_owned()))
        };
        let limits = table.column::<f32>("limit")?.into();
        Ok(Self {
            quick,
            limits,
            slopes: by_member("slopes")?,
            intercepts: by_member("intercepts")?,
        })
    }
}
