//! A model's threshold and prevalence can be changed, and its card says what it was trained with.

use crate::scratch::{Scratch, sample};

#[test]
fn a_prevalence_multiplies_the_odds_by_the_ratio_of_the_prior_odds() {
    let scratch = Scratch::with_model("");
    let odds = |probability: f64| probability / (1.0 - probability);
    let trained = sample(200).iter().filter(|post| post.1).count() as f64 / 200.0;
    let plain = scratch.scores("model", "posts.jsonl");
    for (before, after) in
        plain.iter().zip(scratch.scores("model", "posts.jsonl --prevalence 0.02"))
    {
        let [before, after] =
            [before, &after].map(|row| odds(row["probability"].as_f64().unwrap()));
        assert!((after / before * odds(trained) / odds(0.02) - 1.0).abs() < 1e-6);
    }
    scratch.refuses("bronca score model --text hola --prevalence 0", &["prevalence", "0.05"]);
}

#[test]
fn a_higher_precision_flags_fewer_posts() {
    let scratch = Scratch::new();
    scratch.write_posts("posts.jsonl", &sample(900));
    scratch.write_posts("new.jsonl", &sample(1300)[900..]);
    scratch.run("bronca train posts.jsonl --out model");
    let [loose, strict] = [0.5, 0.9].map(|precision| {
        let rows = scratch.scores("model", &format!("new.jsonl --precision {precision}"));
        rows.iter().filter(|row| row["aggressive"] == true).count()
    });
    assert!(0 < strict && strict < loose, "{strict} and {loose}");
}

#[test]
fn the_card_gives_the_counts_and_the_threshold_that_score_uses() {
    let scratch = Scratch::with_model("");
    let card = scratch.text("model/model-card.md");
    let aggressive = sample(200).iter().filter(|post| post.1).count();
    assert!(card.contains(&format!("| `aggressive` | 200 | {aggressive} |")), "{card}");
    let (_, said) = scratch.output("bronca score model --text hola");
    let threshold = said.trim().rsplit(' ').next().unwrap();
    assert!(card.contains(&format!("| {threshold} |")), "{said}");
}
