//! Long and empty posts, with a stored model of each kind.

use std::path::PathBuf;

use bronca_device::DeviceChoice;
use bronca_member::Coverage;
use bronca_model::{Adjustments, Model, open_trained};
use bronca_task::Unobserved;

use crate::{CALM, among_calm, probabilities, verdicts};

const MODELS: [&str; 6] = ["fast", "svm", "gru", "cnn", "encoder", "stack"];
const ATTACK: &str = "Eres un pendejo y un idiota.";

fn folder(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../../tests/models/format-1", name].iter().collect()
}

fn open(name: &str) -> Model {
    Model::open(&folder(name), DeviceChoice::Cpu, &Unobserved).unwrap()
}

#[test]
fn a_long_post_scores_no_lower_than_its_last_sentence() {
    for name in MODELS {
        let model = open(name);
        let post = format!("{} {ATTACK}", [CALM; 20].join(" "));
        assert!(probabilities(&model, &post) >= probabilities(&model, ATTACK), "{name}");
    }
}

#[test]
fn an_insult_after_a_calm_sentence_is_flagged_and_explained() {
    let (model, post) = (open("fast"), format!("{CALM} {ATTACK}"));
    assert_eq!([verdicts(&model, CALM), verdicts(&model, &post)], [[false], [true]]);
    assert!(probabilities(&model, &post) >= probabilities(&model, ATTACK));
    let spans = model.explain(&[&post]).unwrap().remove(0).remove(0);
    assert!(!spans.is_empty() && spans.iter().all(|span| span.start > CALM.chars().count()));
}

#[test]
fn a_member_claims_to_read_a_text_only_while_its_last_word_counts() {
    for name in ["gru", "cnn", "encoder"] {
        let member = open_trained(&folder(name)).unwrap().members.remove(0);
        let scorer = member.into_scorer(DeviceChoice::Cpu, &Unobserved).unwrap();
        let ending = |words: usize, last: &str| format!("{}{last}", "casa ".repeat(words));
        let is_read = |words| scorer.coverage(&ending(words, "idiota")) == Coverage::All;
        let most = (0..2000).take_while(|&words| is_read(words)).last().unwrap();
        let margins =
            scorer.margins(&[&ending(most, "idiota"), &ending(most, "idiota")[..most * 5]]);
        let margins = margins.unwrap();
        assert_ne!(margins.row(0), margins.row(1), "{name}");
        assert_eq!(scorer.coverage(&ending(most + 1, "idiota")), Coverage::Start, "{name}");
    }
}

#[test]
fn the_papers_models_score_a_tweet_only_as_a_whole() {
    for (name, limit) in [("svm", 280), ("gru", 280), ("fast", 0), ("cnn", 0)] {
        let member = open_trained(&folder(name)).unwrap().members.remove(0);
        let scorer = member.into_scorer(DeviceChoice::Cpu, &Unobserved).unwrap();
        assert_eq!(scorer.normalizer().settings().whole_up_to, limit, "{name}");
    }
}

#[test]
fn an_empty_post_is_never_flagged() {
    let flag_all = Adjustments { threshold: vec!["0".parse().unwrap()], ..Adjustments::default() };
    for name in MODELS {
        let model = open(name).adjusted(&flag_all).unwrap();
        for post in ["", " \t\r\n", "\u{200b}\u{feff}\u{a0}\u{3164}"] {
            assert_eq!(
                (probabilities(&model, post), verdicts(&model, post)),
                (vec![0.0], vec![false])
            );
            assert_eq!(model.explain(&[post]).unwrap(), [[[]]]);
        }
    }
}

#[test]
fn a_score_depends_neither_on_the_batch_nor_on_masks_or_line_ends() {
    let post = |user, link, end| among_calm(&format!("{user} idiota {link} Ya"), 3, " ") + end;
    let typed = post("@ana", "https://example.org/una/ruta/bastante/larga?a=1", "");
    let (masked, unbroken) = (post("@USUARIO", "<URL>", "\r\n"), "ja".repeat(900));
    let posts = [&typed[..], "", CALM, &unbroken, &masked];
    for name in MODELS {
        let model = open(name);
        let together = model.score(&posts).unwrap().probabilities;
        for (post, row) in posts.iter().zip(together.rows()) {
            assert_eq!(probabilities(&model, post), row.to_vec(), "{name}");
        }
        assert_eq!(together.row(0), together.row(4), "{name}");
    }
}
