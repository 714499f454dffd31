use bronca_search::Phase;
use bronca_task::{LabelledPosts, Labels, Unobserved};
use toml::Value;

use crate::{ROWS, SEED, SMALL_SEARCH, checked, search, small_search_with, with_posts};

#[test]
fn threads_do_not_change_the_result() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| search(SMALL_SEARCH).log)
    };
    assert_eq!(on(1), on(8));
}

#[test]
fn it_samples_then_climbs_from_the_best_and_repeats_no_trial() {
    let outcome = search(SMALL_SEARCH);
    let trials = outcome.log.trials();
    assert!(trials[..6].iter().all(|trial| trial.phase == Phase::Sample));
    assert!(trials.iter().any(|trial| trial.phase == Phase::Settings));
    assert_eq!(trials[6].phase, Phase::Sets);

    let score = |at: &usize| trials[*at].score.clone().unwrap();
    let start = (0..6).max_by(|a, b| score(a).total_cmp(&score(b))).unwrap();
    let changes = trials[start].values.iter().zip(&trials[6].values).filter(|(a, b)| a != b);
    assert_eq!(changes.count(), 1);
    for (at, trial) in trials.iter().enumerate() {
        assert!(score(&at) <= outcome.score);
        assert!(trials[..at].iter().all(|earlier| earlier.values != trial.values));
    }
    assert!(!outcome.recipe.contains_key("search"));
}

#[test]
fn the_static_variant_adds_every_family_at_the_end() {
    let without = search(&small_search_with("added = 'none'"));
    let fixed = search(&small_search_with("added = 'static'"));
    let mut families = without.recipe["featurize"]["families"].as_array().unwrap().clone();
    families.extend(["insults:1", "punctuation:2"].map(Value::from));
    assert_eq!(fixed.recipe["featurize"]["families"], families.into());
    let (last, earlier) = fixed.log.trials().split_last().unwrap();
    assert_eq!((last.phase, &last.score), (Phase::Static, &Ok(fixed.score)));
    assert_eq!(fixed.log.winner(), Some(last));
    assert_eq!(earlier.len(), without.log.trials().len());
}

/// Entropy weights and mined insults both read labels, so a leak would show here.
#[test]
fn random_labels_score_at_chance() {
    let recipe = "featurize = { weighting = 'entropy', mine_min_posts = 1 }\n\
                  search.space.featurize.families = [['insults:1'], ['characters:5']]";
    let outcome = with_posts(|posts| {
        let labels = Labels::from_bools(&Vec::from_iter((0..ROWS).map(|row| row % 2 == 0)));
        let posts = LabelledPosts { labels: &labels, ..posts };
        checked(recipe).unwrap().run(posts, SEED, &Unobserved).unwrap()
    });
    // Calling every post aggressive would give 2/3.
    assert!(outcome.score < 0.67, "{}", outcome.score);
}

#[test]
fn the_papers_recipe_declares_a_valid_space() {
    let recipe = include_str!("../../../../../recipes/unam-2019.toml");
    let outcome = search(&recipe.replace("[search]\n", "[search]\nseconds = 1e-9\n"));
    assert_eq!(outcome.log.keys().len(), 9);
}
