//! Every format's product against sums in f64, also on the operands that come nearest to overflow.

use super::{Sums, multiply};
use crate::cpu::gradient::Transposed;
use crate::cpu::line::{LANES, Line, flat_mut, lines_for};
use crate::cpu::pack::{Format, PackedRows};
use crate::cpu::parameter::Parameter;
use crate::{Cpu, Limit, Mode, Role, Tensor};

const OUTPUTS: usize = 3 * LANES;

/// A matrix's value at a row and a depth.
type Pattern = fn(usize, usize) -> f32;

const PATTERNS: [Pattern; 6] = [
    |_, _| 0.0,
    |_, _| 1.0,
    |_, _| -300.0,
    |_, depth| if depth / 2 % 2 == 0 { 1e-9 } else { -1e-9 },
    |row, depth| f32::from(depth == row % 4),
    |row, depth| ((row * 7919 + depth * depth) as f32).sin(),
];

fn weights(cpu: Cpu, mode: Mode, inputs: usize, pattern: Pattern) -> Parameter {
    let values = (0..OUTPUTS * inputs).map(|at| pattern(at / inputs, at % inputs)).collect();
    let role = Role::StateGates(1);
    Parameter::new(cpu, &Tensor { role, rows: OUTPUTS, columns: inputs, values }, mode)
}

fn rows(cpu: Cpu, format: Format, (count, depth): (usize, usize), pattern: Pattern) -> PackedRows {
    let mut rows = PackedRows::default();
    rows.pack(cpu, format, (count, lines_for(depth)), |row, lines| {
        flat_mut(lines).iter_mut().zip(0..depth).for_each(|(value, at)| *value = pattern(row, at));
    });
    rows
}

/// Within a share of the product of the two vectors' lengths.
fn assert_near(found: f32, pairs: impl Iterator<Item = (f32, f32)> + Clone, format: Format) {
    let sum =
        |term: fn(f64, f64) -> f64| pairs.clone().map(|(a, b)| term(a.into(), b.into())).sum();
    let (exact, left, right): (f64, f64, f64) =
        (sum(|a, b| a * b), sum(|a, _| a * a), sum(|_, b| b * b));
    let share = match format {
        Format::F32 => 1e-4,
        Format::Int16 => 2e-3,
        Format::Bf16 | Format::Int8(_) => 2e-2,
    };
    let error = (f64::from(found) - exact).abs();
    assert!(error <= share * (left * right).sqrt(), "{format:?}: {found} for {exact}");
}

fn each_case(check: impl Fn(Cpu, (usize, usize), Pattern, Pattern)) {
    for limit in [Limit::Avx2, Limit::Avx2Int8, Limit::Int8] {
        for size in [(1, 1), (2, 12), (3, 100), (9, 33), (7, 1100)] {
            for left in PATTERNS {
                PATTERNS.into_iter().for_each(|right| check(Cpu::new(limit), size, left, right));
            }
        }
    }
}

#[test]
fn rows_times_weights() {
    each_case(|cpu, (count, depth), left, right| {
        for mode in [Mode::Scoring, Mode::Training] {
            let weights = weights(cpu, mode, depth, right);
            let rows = rows(cpu, weights.format, (count, depth), left);
            let mut lines = vec![Line([f32::NAN; LANES]); 2 * count];
            let sums = Sums { lines: &mut lines, stride: count, add: false };
            weights.multiply(cpu, rows.rows(0, count), 1..3, sums);
            for (at, line) in lines.iter().enumerate() {
                let (row, first) = (at % count, (1 + at / count) * LANES);
                let pairs = |lane| (0..depth).map(move |d| (left(row, d), right(first + lane, d)));
                for lane in [0, 7, 15] {
                    assert_near(line.0[lane], pairs(lane), weights.format);
                }
            }
        }
    });
}

#[test]
fn slopes_times_transposed_weights() {
    each_case(|cpu, (count, inputs), left, right| {
        let (weights, mut transposed) =
            (weights(cpu, Mode::Training, inputs, right), Transposed::default());
        transposed.refresh(cpu, &weights);
        let (slopes, input) = (rows(cpu, weights.format, (count, OUTPUTS), left), inputs - 1);
        let mut lines = vec![Line::ZERO; count];
        let sums = Sums { lines: &mut lines, stride: count, add: true };
        multiply(cpu, slopes.rows(0, count), transposed.panel(input / LANES, 1), sums);
        for (row, line) in lines.iter().enumerate() {
            let pairs = (0..OUTPUTS).map(|output| (left(row, output), right(output, input)));
            assert_near(line.0[input % LANES], pairs, weights.format);
        }
    });
}
