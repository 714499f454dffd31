//! A quick member spares a slow one the posts that it finds plain.

use std::sync::atomic::Ordering;

use bronca_artifact::Origin;
use bronca_calibration::{Calibration, Threshold};
use bronca_device::DeviceChoice;
use bronca_member::{Shortcut, Trained};
use bronca_model::Model;
use bronca_table::Stored;
use bronca_task::{Labels, Margins, Unobserved};
use ndarray::Array2;

use crate::keywords::Keywords;

/// Held-out margins from -5 to 5 that hold from 0 up. The slow member's are twice the quick one's.
fn fitted() -> (Shortcut, Calibration) {
    let quick = Margins::from_shape_fn((101, 1), |(row, _)| row as f32 / 10.0 - 5.0);
    let labels = Labels::from_bools(&Vec::from_iter(quick.iter().map(|&margin| margin >= 0.0)));
    let stacked = Calibration::fit(&quick * 3.0, labels, Threshold::Boundary).unwrap();
    (Shortcut::fit(&[&(&quick * 2.0), &quick], &stacked, 0.1).unwrap(), stacked)
}

#[test]
fn only_doubtful_posts_reach_the_slow_member() {
    let (slow, (shortcut, calibration)) = (Keywords::new(&["ya"]), fitted());
    let read_slowly = slow.bytes_read.clone();
    let trained = Trained {
        members: vec![Box::new(slow), Box::new(Keywords::new(&["bobo"]))],
        weights: Array2::ones((2, 1)),
        shortcut: Some(shortcut),
        calibration,
        origin: Origin::default(),
    };
    let model = Model::of(trained, DeviceChoice::Cpu, &Unobserved).unwrap();

    let margins = model.post_margins(&["ya", "bobo"], &Unobserved).unwrap();
    // The quick member gives these -2 and 2.8. The slow one would give 2.8 and -2.
    let expected = [2.0 * -2.0 - 2.0, -2.0 + 2.8];
    assert!(margins.iter().zip(expected).all(|(found, it)| (found - it).abs() < 1e-4), "{margins}");
    assert_eq!(read_slowly.load(Ordering::Relaxed), "bobo".len());
}

#[test]
fn its_limit_leaves_out_the_given_share_of_the_posts_that_hold_and_is_stored() {
    let (shortcut, _) = fitted();
    let table = shortcut.to_table();
    assert_eq!(table.column::<f32>("limit").unwrap(), [0.5]);
    assert_eq!(Shortcut::from_table(&table).unwrap(), shortcut);
}
