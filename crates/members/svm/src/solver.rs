//! Dual coordinate descent (Hsieh et al., 2008), stopped by the duality gap.
//!
//! Each example has a dual variable `a >= 0`, and `w = Σ a * y * x`. A step sets one of them to
//! its best value given the others.
//!
//! At the optimum the bias equals `Σ a * y`. Holding it to that at every step couples all the
//! examples and shortens each step, so it follows that sum by the method of multipliers instead.
//! The gap counts what remains between the two, so the stopping rule is still a proof.

use bronca_table::SparseRow;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::LinearError;
use crate::plane::{Plane, add_scaled, dot, prefetch, squared_norm};

const MOST_SWEEPS: usize = 5_000;
/// The share of a change in `Σ a * y` that the bias takes on at once.
const BIAS_COUPLING: f64 = 0.1;
/// The gaps met during a sweep are older than its result, whose own gap is about this share of them.
const SWEEP_GAIN: f64 = 0.4;
/// An example is set aside once it is beyond the margin by this share of the largest violation.
const SHRINKING: f64 = 0.5;

pub struct Example<'a> {
    row: SparseRow<'a>,
    /// 1 if the head holds, else -1.
    sign: f64,
    cost: f64,
    squared_norm: f64,
    dual: f64,
}

impl<'a> Example<'a> {
    pub fn new(row: SparseRow<'a>, label: bool, cost: f64) -> Self {
        Self {
            row,
            sign: if label { 1.0 } else { -1.0 },
            cost,
            squared_norm: f64::from(squared_norm(row.values)),
            dual: 0.0,
        }
    }

    /// What squaring the hinge takes from the dual objective.
    fn penalty(&self) -> f64 {
        self.dual.powi(2) / (4.0 * self.cost)
    }

    /// This example's part of the duality gap, when its margin is `slack` short of 1.
    fn gap(&self, slack: f64) -> f64 {
        self.cost * slack.max(0.0).powi(2) - self.dual * slack + self.penalty()
    }
}

/// Minimises the objective to within the share `tolerance`.
pub fn minimise(
    examples: &mut [Example],
    width: usize,
    tolerance: f64,
    seed: u64,
) -> Result<Plane, LinearError> {
    if examples.iter().any(|example| !example.squared_norm.is_finite()) {
        return Err(LinearError::NotFinite);
    }
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    let mut solver = Solver::new(examples, width);
    for _ in 0..MOST_SWEEPS {
        solver.active.shuffle(&mut generator);
        let estimate = SWEEP_GAIN * solver.sweep() + solver.bias_gap();
        let allowed = tolerance * solver.dual_objective();
        if estimate <= allowed && solver.measure_gap() <= allowed {
            return Ok(Plane { weights: solver.weights, bias: solver.bias as f32 });
        }
        solver.bias += BIAS_COUPLING * (solver.signed_sum - solver.bias);
    }
    let gap = solver.measure_gap() / solver.dual_objective().abs();
    Err(LinearError::NotConverged { sweeps: MOST_SWEEPS, gap })
}

struct Solver<'a, 'rows> {
    examples: &'a mut [Example<'rows>],
    weights: Vec<f32>,
    bias: f64,
    /// `Σ a * y`.
    signed_sum: f64,
    /// The examples that a sweep visits. The others lie well beyond the margin.
    active: Vec<usize>,
    /// How far beyond the margin an example stays active.
    reach: f64,
}

impl<'a, 'rows> Solver<'a, 'rows> {
    fn new(examples: &'a mut [Example<'rows>], width: usize) -> Self {
        let active = (0..examples.len()).collect();
        let weights = vec![0.0; width];
        Self { examples, weights, bias: 0.0, signed_sum: 0.0, active, reach: f64::INFINITY }
    }

    fn slack(&self, example: &Example) -> f64 {
        1.0 - example.sign * (f64::from(dot(&self.weights, example.row)) + self.bias)
    }

    /// Steps once on each active example. Returns the sum of the gaps that it met.
    fn sweep(&mut self) -> f64 {
        let (mut gap, mut violation) = (0.0, 0.0_f64);
        let mut active = std::mem::take(&mut self.active);
        let mut upcoming = active.clone().into_iter().skip(1);
        active.retain(|&index| {
            if let Some(next) = upcoming.next() {
                prefetch(self.examples[next].row);
            }
            let slack = self.slack(&self.examples[index]);
            let example = &mut self.examples[index];
            if example.dual == 0.0 && slack <= 0.0 {
                return -slack <= self.reach;
            }
            gap += example.gap(slack);
            let ridge = 0.5 / example.cost;
            let ascent = slack - ridge * example.dual;
            violation = violation.max(ascent.abs());
            let step = (ascent / (example.squared_norm + BIAS_COUPLING + ridge)).max(-example.dual);
            example.dual += step;
            add_scaled(&mut self.weights, (example.sign * step) as f32, example.row);
            self.signed_sum += example.sign * step;
            self.bias += BIAS_COUPLING * example.sign * step;
            true
        });
        self.active = active;
        self.reach = SHRINKING * violation;
        gap
    }

    /// A lower bound on the objective's minimum.
    fn dual_objective(&self) -> f64 {
        let own = |example: &Example| example.dual - example.penalty();
        let norm = f64::from(squared_norm(&self.weights)) + self.signed_sum.powi(2);
        self.examples.iter().map(own).sum::<f64>() - norm / 2.0
    }

    fn bias_gap(&self) -> f64 {
        (self.bias - self.signed_sum).powi(2) / 2.0
    }

    /// The true gap, over all examples. Those wrongly set aside become active again.
    fn measure_gap(&mut self) -> f64 {
        self.active.clear();
        let mut gap = self.bias_gap();
        for (index, example) in self.examples.iter().enumerate() {
            let slack = self.slack(example);
            gap += example.gap(slack);
            if example.dual > 0.0 || -slack <= self.reach {
                self.active.push(index);
            }
        }
        gap
    }
}
