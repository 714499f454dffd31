//! An order of points in which those that are alike lie close together.

use crate::space::Points;

/// More rounds find hardly any nearer neighbours.
const ROUNDS: usize = 4;

/// Halves `rows` by two-means, and then each half, until no part has more than `part` rows.
pub fn arrange(points: &impl Points, rows: &mut [usize], part: usize) {
    if rows.len() <= part {
        return;
    }
    let (half, mut direction) = (rows.len() / 2, vec![0.0; points.width()]);
    for _ in 0..ROUNDS {
        // From the mean of one half to that of the other.
        direction.fill(0.0);
        for (&first, &second) in rows[..half].iter().zip(&rows[half..]) {
            points.entries(first).for_each(|(axis, value)| direction[axis] -= value);
            points.entries(second).for_each(|(axis, value)| direction[axis] += value);
        }
        let along = |row| points.entries(row).map(|(axis, value)| direction[axis] * value).sum();
        let mut placed: Vec<(f32, usize)> = rows.iter().map(|&row| (along(row), row)).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        rows.iter_mut().zip(placed).for_each(|(place, (_, row))| *place = row);
    }
    drop(direction);
    let (first, second) = rows.split_at_mut(half);
    rayon::join(|| arrange(points, first, part), || arrange(points, second, part));
}
