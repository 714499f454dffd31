//! Several labels and classes, on margins whose distributions are known.

use bronca_calibration::{Calibration, Threshold, stack};
use bronca_metrics::Confusions;
use bronca_table::Stored;
use bronca_task::{Labels, Margins, Task};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Normal margins of spread 1, around 2 where the head holds and around 0 elsewhere.
fn margins(labels: &Labels, random: &mut ChaCha8Rng) -> Margins {
    Margins::from_shape_fn((labels.len(), labels.task().width()), |(row, head)| {
        let normal = (0..12).map(|_| random.random::<f32>()).sum::<f32>() - 6.0;
        normal + 2.0 * f32::from(labels.holds(row, head) == Some(true))
    })
}

fn skewed_classes(seed: u64) -> (Labels, Margins) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut labels = Labels::new(&Task::classes(["most", "some", "few"]).unwrap());
    for _ in 0..20_000 {
        let draw: f64 = random.random();
        labels.push_class(Some(usize::from(draw > 0.88) + usize::from(draw > 0.98)));
    }
    let margins = margins(&labels, &mut random);
    (labels, margins)
}

#[test]
fn a_label_is_calibrated_as_if_it_stood_alone_on_its_own_rows() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut labels = Labels::new(&Task::labels(["always", "at times"]).unwrap());
    for row in 0..900 {
        labels.push(&[
            Some(f32::from(row % 2 == 0)),
            (row % 3 == 0).then(|| f32::from(row % 5 == 0)),
        ]);
    }
    let margins = margins(&labels, &mut random);
    let (rows, holds) = labels.of_head(1);
    let own = Vec::from_iter(rows.iter().map(|&row| margins[(row, 1)]));

    let both = Calibration::fit(margins, labels, Threshold::BestF1).unwrap();
    assert_eq!(both.curves()[1], crate::curve(&own, &holds, Threshold::BestF1));
    assert_eq!(Calibration::from_table(&both.to_table()).unwrap(), both);
}

#[test]
fn classes_get_one_verdict_that_beats_the_likeliest_class_on_macro_f1() {
    let (labels, margins) = skewed_classes(1);
    let calibration = Calibration::fit(margins, labels, Threshold::Boundary).unwrap();
    assert_eq!(Calibration::from_table(&calibration.to_table()).unwrap(), calibration);

    let (labels, margins) = skewed_classes(2);
    let scores = calibration.scores(&margins);
    for (probabilities, verdicts) in scores.probabilities.outer_iter().zip(scores.verdicts.rows()) {
        assert!((probabilities.sum() - 1.0).abs() < 1e-9);
        assert_eq!(verdicts.iter().filter(|&&holds| holds).count(), 1);
    }
    let macro_f1 = |verdict: &dyn Fn(usize, usize) -> bool| {
        let mut confusions = Confusions::new(3);
        confusions.add(&labels, verdict);
        confusions.mean_f1()
    };
    let likeliest = scores.to_labels();
    let ours = macro_f1(&|row, class| scores.verdicts[(row, class)]);
    let plain = macro_f1(&|row, class| likeliest.class(row) == Some(class));
    assert!(ours > plain + 0.005, "{ours} against {plain}");
}

#[test]
fn a_stack_is_weighed_on_the_rows_that_every_member_held_out() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let labels = Labels::from_bools(&Vec::from_iter((0..3000).map(|row| row % 3 == 0)));
    let held = Vec::from_iter(0..1000);
    let fit = |margins, labels| Calibration::fit(margins, labels, Threshold::BestF1).unwrap();
    let (folded, mut once) = (margins(&labels, &mut random), margins(&labels, &mut random));
    // What a member says of the rows that it learned from must count for nothing.
    once.slice_mut(ndarray::s![1000.., ..]).fill(-9.0);
    let members = [fit(folded, labels.clone()), fit(once, labels.only(&held))];

    let (weights, stacked) = stack(&members.each_ref(), Threshold::BestF1).unwrap();
    // For normal margins of spread 1, the log-odds rise by the distance between the means.
    assert!(weights.iter().all(|weight| (weight - 2.0).abs() < 0.5), "{weights}");
    assert_eq!(stacked.labels().of_head(0).0, held);

    let elsewhere = fit(margins(&labels, &mut random), labels.only(&Vec::from_iter(1000..2000)));
    assert!(stack(&[&members[1], &elsewhere], Threshold::BestF1).is_err());
}
