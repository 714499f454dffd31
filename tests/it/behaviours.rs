//! The default recipe and the default model make none of the kinds of mistake that data/behaviours.tsv lists.

use std::collections::BTreeMap;

use crate::scratch::{Scratch, root};

/// These take an understanding that words and roles do not give.
const BEYOND_WORDS: [&str; 2] = ["veiled threats", "hate without slurs"];

/// Each kind's posts that `fast`, trained on the sample, or `ready` judges wrongly.
fn mistakes(file: &str) -> BTreeMap<(&'static str, String), Vec<String>> {
    let scratch = Scratch::new();
    scratch.run("bronca train --sample --out fast");
    scratch.write("posts.tsv", file);
    let mut mistakes = BTreeMap::<_, Vec<_>>::new();
    for model in ["fast", "ready"] {
        for (line, row) in file.lines().skip(1).zip(scratch.scores(model, "posts.tsv")) {
            let cells: Vec<_> = line.split('\t').collect();
            let is_wrong = row["aggressive"].as_bool().unwrap() != (cells[1] == "1");
            let of_kind = mistakes.entry((model, cells[0].to_owned())).or_default();
            of_kind.extend(is_wrong.then(|| line.to_owned()));
        }
    }
    mistakes
}

#[test]
fn both_pass_nearly_all_of_each_kind() {
    let mistakes = mistakes(&std::fs::read_to_string(root().join("data/behaviours.tsv")).unwrap());
    assert!(mistakes.len() > 2 * BEYOND_WORDS.len());
    for ((model, kind), wrong) in mistakes {
        assert!(wrong.len() <= 2 || BEYOND_WORDS.contains(&kind.as_str()), "{model}: {wrong:#?}");
    }
}

#[test]
fn both_repeat_none_of_the_reported_mistakes() {
    let aggressive = "#EresUnPendejo|#chingatumadre|no eres más que un idiota|eres un 🅟🅔🅝🅓🅔🅙🅞|\
        @cuenta 🖕|eres una 💩|Eres un weón culiao|I will kill you bitch";
    let calm = "No eres un idiota|Entrevista con Cabeza de Vaca|\
        esterilización gratuita de perros y gatos";
    let mut file = "kind\texpected\ttext\n".to_owned();
    for (expected, texts) in [(1, aggressive), (0, calm)] {
        file.extend(texts.split('|').map(|text| format!("reported\t{expected}\t{text}\n")));
    }
    let mistakes = mistakes(&file);
    assert!(mistakes.len() == 2 && mistakes.values().all(Vec::is_empty), "{mistakes:#?}");
}
