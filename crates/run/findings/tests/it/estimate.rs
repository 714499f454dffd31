use bronca_findings::Estimate;
use rand::seq::index;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const DRAWS: usize = 1000;
const LABELS: usize = 300;

/// A file in which the model gives high scores to the share `found` of the true posts, and to the
/// share `mistaken` of the others.
fn file(share: f64, found: f64, mistaken: f64, random: &mut ChaCha8Rng) -> Vec<(f32, bool)> {
    let post = |_| {
        let holds = random.random_bool(share);
        let is_high = random.random_bool(if holds { found } else { mistaken });
        (0.2 * random.random::<f32>() + if is_high { 0.7 } else { 0.0 }, holds)
    };
    (0..10_000).map(post).collect()
}

/// The share of draws whose interval holds the truth, and their width over that of the labels alone.
fn measure(share: f64, found: f64, mistaken: f64) -> (f64, f64) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let posts = file(share, found, mistaken, &mut random);
    let all = Vec::from_iter(posts.iter().map(|&(probability, _)| probability));
    let count = |posts: &[(f32, bool)]| posts.iter().filter(|(_, holds)| *holds).count();
    let truth = count(&posts) as f64 / posts.len() as f64;
    let (mut covered, mut width, mut width_alone) = (0, 0.0, 0.0);
    for _ in 0..DRAWS {
        let rows = index::sample(&mut random, posts.len(), LABELS);
        let sample = Vec::from_iter(rows.iter().map(|row| posts[row]));
        let (own, alone) =
            (Estimate::corrected(&all, &sample), Estimate::of_count(count(&sample), LABELS));
        assert!(0.0 <= own.low && own.low <= own.share && own.share <= own.high && own.high <= 1.0);
        covered += usize::from((own.low..=own.high).contains(&truth));
        (width, width_alone) = (width + own.high - own.low, width_alone + alone.high - alone.low);
    }
    (covered as f64 / DRAWS as f64, width / width_alone)
}

#[test]
fn intervals_cover_the_truth_and_beat_the_labels_alone_for_common_and_rare_labels() {
    for (share, found, mistaken) in
        [(0.3, 0.7, 0.15), (0.1, 0.4, 0.01), (0.3, 0.95, 0.0), (0.01, 0.8, 0.003), (0.97, 0.9, 0.1)]
    {
        let (coverage, width) = measure(share, found, mistaken);
        assert!(coverage >= 0.93 && width < 0.95, "{share} {found}: {coverage}, {width}");
    }
}

#[test]
fn a_useless_model_or_a_very_rare_label_costs_no_coverage() {
    for (share, found, mistaken) in [(0.2, 0.3, 0.3), (0.2, 0.1, 0.6), (0.0005, 0.5, 0.01)] {
        let (coverage, width) = measure(share, found, mistaken);
        assert!(coverage >= 0.93 && width < 1.01, "{share} {found}: {coverage}, {width}");
    }
}

#[test]
fn a_file_that_is_labelled_whole_has_its_exact_share() {
    let posts = [(0.9, true), (0.8, false), (0.1, false), (0.2, false)];
    let estimate = Estimate::corrected(&posts.map(|(probability, _)| probability), &posts);
    assert_eq!(estimate, Estimate { share: 0.25, low: 0.25, high: 0.25 });
}

/// The examples of Newcombe, Statistics in Medicine, 1998.
#[test]
fn a_count_has_wilsons_interval() {
    for (count, posts, low, high) in
        [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
    {
        let estimate = Estimate::of_count(count, posts);
        assert!((estimate.low - low).abs() < 1e-4 && (estimate.high - high).abs() < 1e-4);
    }
}
