use bronca_metrics::{Bootstrap, Interval, Metric, Predictions, paired_p_value};

/// The accuracy's interval for 400 posts, 80% of them called rightly, each present `copies` times.
fn accuracy_interval(copies: usize) -> Interval {
    let posts = || (0..400 * copies).map(|row| row / copies);
    let labels: Vec<bool> = posts().map(|post| post % 3 == 0).collect();
    let decisions: Vec<bool> = posts().map(|post| (post % 3 == 0) != (post % 5 == 0)).collect();
    let groups: Vec<u32> = posts().map(|post| post as u32).collect();
    let system = Predictions { probabilities: &vec![0.5; labels.len()], decisions: &decisions };
    Bootstrap::draw(&labels, &groups, &[system], 4000, 1).interval(0, Metric::Accuracy).unwrap()
}

#[test]
fn the_interval_of_a_share_is_the_binomial_one() {
    let half_width = 1.96 * (0.8 * 0.2 / 400.0_f64).sqrt();
    let Interval { low, high } = accuracy_interval(1);
    assert!((low - (0.8 - half_width)).abs() < 0.004, "{low}");
    assert!((high - (0.8 + half_width)).abs() < 0.004, "{high}");
}

#[test]
fn duplicates_do_not_narrow_an_interval() {
    assert_eq!(accuracy_interval(4), accuracy_interval(1));
}

#[test]
fn systems_are_resampled_together_and_one_class_has_no_auc() {
    let system = Predictions { probabilities: &[0.9, 0.2, 0.7], decisions: &[true, false, true] };
    let bootstrap = Bootstrap::draw(&[true; 3], &[0, 1, 2], &[system, system], 200, 1);
    assert_eq!(bootstrap.difference(0, 1, Metric::F1), Some(Interval { low: 0.0, high: 0.0 }));
    assert_eq!(bootstrap.interval(0, Metric::Auc), None);
}

#[test]
fn the_paired_test_counts_groups() {
    // One system alone finds four aggressive rows. Only swapping all of them or none leaves the gap
    // as wide: 2 of 16 ways for four groups, 2 of 4 for two.
    let labels = [true, true, true, true, true, false];
    let better: &[bool] = &labels;
    let worse: &[bool] = &[false, false, false, false, true, false];
    let p_value = |groups: [u32; 6], pair| paired_p_value(&labels, &groups, pair, 20_000, 1);
    assert!((p_value([0, 1, 2, 3, 4, 5], [better, worse]) - 0.125).abs() < 0.01);
    assert!((p_value([0, 1, 0, 1, 4, 5], [worse, better]) - 0.5).abs() < 0.015);
    assert_eq!(p_value([0, 1, 2, 3, 4, 5], [worse, worse]), 1.0);
}
