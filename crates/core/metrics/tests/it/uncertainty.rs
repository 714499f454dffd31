use bronca_metrics::{Bootstrap, HeadResults, Interval, Measures, Metric, holm, paired_p_value};

fn head(labels: &[bool], decisions: &[bool]) -> HeadResults {
    HeadResults {
        rows: (0..labels.len()).collect(),
        labels: labels.to_vec(),
        probabilities: decisions.iter().map(|&decision| f64::from(decision)).collect(),
        decisions: decisions.to_vec(),
    }
}

/// The accuracy's interval for 400 posts, 80% of them called rightly, each present `copies` times.
fn accuracy_interval(copies: usize) -> Interval {
    let posts = || (0..400 * copies).map(|row| row / copies);
    let labels: Vec<bool> = posts().map(|post| post % 3 == 0).collect();
    let decisions: Vec<bool> = posts().map(|post| (post % 3 == 0) != (post % 5 == 0)).collect();
    let groups: Vec<u32> = posts().map(|post| post as u32).collect();
    let bootstrap = Bootstrap::draw(&[&[head(&labels, &decisions)]], &groups, 4000, 1);
    bootstrap.interval(|systems| systems[0][0].get(Metric::Accuracy)).unwrap()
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
fn systems_and_heads_are_resampled_together_and_one_class_has_no_auc() {
    let heads = [(); 2].map(|()| head(&[true; 3], &[true, false, true]));
    let bootstrap = Bootstrap::draw(&[&heads, &heads], &[0, 1, 2], 200, 1);
    let gap = |systems: &[Vec<Measures>]| {
        Some(systems[0][0].confusion.f1() - systems[1][1].confusion.f1())
    };
    assert_eq!(bootstrap.interval(gap), Some(Interval { low: 0.0, high: 0.0 }));
    assert_eq!(bootstrap.interval(|systems| systems[0][0].auc), None);
}

#[test]
fn the_paired_test_counts_groups_however_many_heads_they_have() {
    // One system alone finds four aggressive rows. Only swapping all of them or none leaves the gap
    // as wide: 2 of 16 ways for four groups, 2 of 4 for two.
    let labels = [true, true, true, true, true, false];
    for heads in [1, 3] {
        let system = |decisions| Vec::from_iter((0..heads).map(|_| head(&labels, decisions)));
        let better: &[_] = &system(&labels);
        let worse: &[_] = &system(&[false, false, false, false, true, false]);
        let f1 = |heads: &[Measures]| heads.iter().map(|head| head.confusion.f1()).sum();
        let p_value = |groups: [u32; 6], pair| paired_p_value(pair, &f1, &groups, 20_000, 1);
        assert!((p_value([0, 1, 2, 3, 4, 5], [better, worse]) - 0.125).abs() < 0.01);
        assert!((p_value([0, 1, 0, 1, 4, 5], [worse, better]) - 0.5).abs() < 0.015);
        assert_eq!(p_value([0, 1, 2, 3, 4, 5], [worse, worse]), 1.0);
    }
}

#[test]
fn holm_multiplies_each_p_value_by_those_left_and_keeps_their_order() {
    let corrected = holm(&[0.04, 0.01, 0.03, 0.6, 0.005]);
    for (found, expected) in corrected.iter().zip([0.09, 0.04, 0.09, 0.6, 0.025]) {
        assert!((found - expected).abs() < 1e-12, "{corrected:?}");
    }
    assert_eq!(holm(&[0.7, 0.8]), [1.0, 1.0]);
}

#[test]
fn the_p_value_of_a_resampled_difference_is_the_normal_one() {
    // An accuracy of 0.55 on 400 posts lies two standard errors above a half.
    let decisions = Vec::from_iter((0..400).map(|post| post < 220));
    let groups = Vec::from_iter(0..400);
    let bootstrap = Bootstrap::draw(&[&[head(&[true; 400], &decisions)]], &groups, 8000, 1);
    let p_value = bootstrap.p_value(|systems| Some(systems[0][0].get(Metric::Accuracy)? - 0.5));
    assert!((p_value - 0.0455).abs() < 0.015, "{p_value}");
}
