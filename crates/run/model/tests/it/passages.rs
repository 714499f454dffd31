//! How a model finds a post's worst passage, whatever its members are.

use std::sync::atomic::Ordering;

use bronca_task::Task;
use bronca_text::{Normalizer, Settings};

use crate::keywords::Keywords;
use crate::{CALM, among_calm, probabilities, verdicts};

const ATTACK: &str = "Eres un idiota.";

fn insults() -> Keywords {
    Keywords::new(&["idiota"])
}

#[test]
fn a_sentence_or_a_line_scores_as_it_does_alone() {
    let model = insults().model(&Task::default());
    for side in [1, 5, 25, 200] {
        for (attack, separator) in [(ATTACK, " "), (ATTACK, ""), ("eres un idiota", "\r\n")] {
            let post = among_calm(attack, side, separator);
            assert_eq!(probabilities(&model, &post), probabilities(&model, attack), "{side}");
        }
    }
}

#[test]
fn an_attack_is_found_at_any_place_with_no_sign_of_its_edges() {
    let model = insults().model(&Task::default());
    for place in 0..=100 {
        let mut words = vec!["fruta"; 100];
        words.insert(place, "idiota");
        assert_eq!(verdicts(&model, &words.join(" ")), [true], "{place}");
    }
    assert_eq!(verdicts(&model, &"fruta ".repeat(100)), [false]);
}

#[test]
fn nothing_past_a_window_goes_unread_even_without_spaces() {
    let model = Keywords { window: 40, ..insults() }.model(&Task::default());
    for filler in ["ñ", "ab,", "😀", "casa "] {
        for before in (0..1200).step_by(37) {
            let post = format!("{}idiota{}", filler.repeat(before), filler.repeat(50));
            assert_eq!(verdicts(&model, &post), [true], "{before} of {filler}");
        }
    }
}

#[test]
fn each_label_has_its_own_passage_and_is_explained_by_it() {
    let task = Task::labels(["insult", "threat"]).unwrap();
    let model = Keywords::new(&["idiota", "matar"]).model(&task);
    let threat = "Te voy a matar.";
    let post = format!("{} {}", among_calm(ATTACK, 9, " "), among_calm(threat, 9, " "));
    let alone = [probabilities(&model, ATTACK)[0], probabilities(&model, threat)[1]];
    assert_eq!(probabilities(&model, &post), alone);

    let explanation = model.explain(&[&post]).unwrap().remove(0);
    for (spans, word) in explanation.iter().zip(["idiota", "matar"]) {
        let place: String = post.chars().take(spans[0].end).skip(spans[0].start).collect();
        assert_eq!([&place, &spans[0].text], [word, word]);
    }
}

#[test]
fn classes_share_the_least_calm_passage() {
    let task = Task::classes(["insult", "none", "threat"]).unwrap();
    let model = Keywords::new(&["idiota", "", "matar"]).model(&task);
    let post = among_calm(ATTACK, 5, " ");
    let calm = |text| probabilities(&model, text)[1];
    assert!(calm(&post) > calm(ATTACK), "a passage has a handicap");
    assert_eq!(verdicts(&model, &post), [true, false, false]);
    assert_eq!(verdicts(&model, &among_calm(CALM, 5, " ")), [false, true, false]);
    assert_eq!(probabilities(&model, " "), [0.0, 1.0, 0.0]);
}

#[test]
fn a_tweet_is_kept_whole_on_request_and_a_longer_post_is_not() {
    let settings = Settings { whole_up_to: 280, ..Settings::default() };
    let normalizer = Normalizer::new(settings).unwrap();
    let model = Keywords { normalizer, ..insults() }.model(&Task::default());
    assert_eq!(verdicts(&model, &among_calm(ATTACK, 1, " ")), [false]);
    assert_eq!(verdicts(&model, &among_calm(ATTACK, 2, " ")), [true]);
}

#[test]
fn a_calm_tweet_is_read_once_and_any_post_a_few_times() {
    let member = insults();
    let read = member.bytes_read.clone();
    let model = member.model(&Task::default());
    model.score(&[CALM]).unwrap();
    assert_eq!(read.swap(0, Ordering::Relaxed), CALM.len());

    for unit in ["idiota ", "Idiota. ", "idiota\n", "idiota", "idiota, Ana 😀 ", "i d i o t a "] {
        let post = unit.repeat(3000);
        model.score(&[&post]).unwrap();
        assert!(read.swap(0, Ordering::Relaxed) <= 14 * post.len(), "{unit}");
        model.explain(&[&post]).unwrap();
        assert!(read.swap(0, Ordering::Relaxed) <= 30 * post.len(), "explaining {unit}");
    }
}
