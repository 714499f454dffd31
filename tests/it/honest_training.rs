//! A training says how well it went, does what its settings say, and keeps its posts to itself.

use crate::scratch::{SHORT_SEARCH, SVM, Scratch, rnn, sample};

#[test]
fn shifted_labels_are_refused_through_the_door_and_the_stage_unless_forced() {
    let scratch = Scratch::new();
    let (texts, mut labels): (Vec<_>, Vec<_>) = sample(900).into_iter().unzip();
    labels.rotate_left(1);
    scratch.write_posts("shifted.jsonl", &Vec::from_iter(texts.into_iter().zip(labels)));
    scratch.run(&format!(
        "ingest shifted.jsonl --out corpus.parquet && \
         normalize corpus.parquet {SVM} --out normalized.parquet && \
         featurize normalized.parquet {SVM} --out features.parquet"
    ));
    for train in ["bronca train shifted.jsonl", &format!("train-svm features.parquet {SVM}")] {
        scratch.refuses(&format!("{train} --out model"), &["chance", "shifted", "--force"]);
        assert!(!scratch.path("model").exists());
        let (_, said) = scratch.output(&format!("{train} --force --out model && rm -r model"));
        assert!(said.contains("warning") && said.contains("chance"), "{said}");
    }
}

#[test]
fn train_and_the_card_give_the_held_out_scores_and_count_unlabelled_rows() {
    let scratch = Scratch::new();
    let unlabelled = (0..7).map(|row| format!("{{\"text\": \"sin etiqueta {row}\"}}\n"));
    scratch.write("mixed.jsonl", scratch.text("posts.jsonl") + &String::from_iter(unlabelled));
    let (_, said) = scratch.output("bronca train mixed.jsonl --out model");
    for part in ["on 200 held-out posts", "F1 0.", "AUC 0.", "7 unlabelled"] {
        assert!(said.contains(part), "{part}: {said}");
    }
    assert!(scratch.text("model/model-card.md").contains("7 unlabelled"));
}

#[test]
fn a_set_key_is_not_searched_and_cannot_be_set_twice() {
    let scratch = Scratch::new();
    let train = format!("bronca train posts.jsonl --recipe unam-2019 {SHORT_SEARCH} --force");
    for weighting in ["tf", "entropy"] {
        scratch.run(&format!(
            "{train} --set featurize.weighting={weighting} \
             --set 'featurize.families=[\"words:2\"]' --out model"
        ));
        let winner: toml::Table = scratch.text("model/recipe.toml").parse().unwrap();
        assert_eq!(winner["featurize"]["weighting"], weighting.into());
        assert_eq!(winner["featurize"]["families"], vec!["words:2"].into());
    }
    for other in ["train-svm.c=2", "'search.space.train-svm.c=[1,2]'"] {
        let twice = format!("{train} --set train-svm.c=1 --set {other} --out model");
        scratch.refuses(&twice, &["train-svm.c", "twice"]);
    }
}

#[test]
fn a_name_in_one_post_and_its_retweets_is_in_no_file_of_a_model() {
    let scratch = Scratch::new();
    let secret = "Xiomarita Quezaltepeque debe dinero, llamen al 5550001234";
    let mut posts = sample(200);
    let copies = ["", "RT @ana: ", "RT @eva: ", "RT @leo: ", "RT @sol: ", "RT @mar: "];
    posts.extend(copies.map(|mark| (format!("{mark}{secret}"), true)));
    scratch.write_posts("secret.jsonl", &posts);
    for recipe in ["", SVM, &rnn(), "--recipe unam-2019 --set search.enabled=false"] {
        scratch.run(&format!("bronca train secret.jsonl {recipe} --force --out model"));
        for name in scratch.listing("model").keys().filter(|name| name.ends_with(".parquet")) {
            let spell_out = |table: &bronca_table::Table| {
                let words = ["term", "word"].map(|name| table.column::<Option<String>>(name).ok());
                Ok(format!("{} {words:?}", table.raw_header()).to_lowercase())
            };
            let stored = scratch.artifact(&format!("model/{name}")).decode(spell_out).unwrap();
            for part in ["xiom", "quezal", "555000", "0001234"] {
                assert!(!stored.contains(part), "{recipe}: {name} holds {part}");
            }
        }
    }
}
