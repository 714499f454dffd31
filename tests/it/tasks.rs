//! Every recipe learns several labels, classes and soft labels.

use serde_json::{Value, json};

use crate::scratch::{SHORT_SEARCH, SVM, Scratch, TINY_RNN, best, encoder, rnn, sample};

const TOPICS: [(&str, &str); 3] = [("food", "tacos"), ("sport", "gol"), ("weather", "lluvia")];

/// Posts that one word puts in a topic. `row` makes each one's labels from its number and topic.
fn write_topics(scratch: &Scratch, row: impl Fn(usize, &str) -> Value) {
    let line = |(number, (text, _)): (usize, (String, bool))| {
        let (topic, word) = TOPICS[number % 3];
        let opening = Vec::from_iter(text.split(' ').take(4)).join(" ");
        let mut post = row(number, topic);
        post["text"] = format!("{word} {opening} {word}").into();
        format!("{post}\n")
    };
    scratch.write("topics.jsonl", String::from_iter(sample(240).into_iter().enumerate().map(line)));
    let new_posts = TOPICS.map(|(_, word)| format!("{word} hoy con mi tía {word}\n"));
    scratch.write("new.txt", new_posts.concat());
}

fn recipes() -> Vec<String> {
    let longer = |recipe: String| {
        let recipe = recipe.replace("train-rnn.epochs=2", "train-rnn.epochs=25");
        recipe.replace("train-encoder.epochs=2", "train-encoder.epochs=12")
    };
    let searched = format!("--recipe unam-2019 {SHORT_SEARCH}");
    let cnn = format!("--recipe galileo-2020-cnn {TINY_RNN}");
    [String::new(), SVM.to_owned(), searched, rnn(), cnn, encoder(), best()].map(longer).into()
}

#[test]
fn every_recipe_learns_classes() {
    let scratch = Scratch::new();
    write_topics(&scratch, |_, topic| json!({"label": topic}));
    for recipe in recipes() {
        scratch.run(&format!("bronca train topics.jsonl --classes {recipe} --out model"));
        for (row, (topic, _)) in scratch.scores("model", "new.txt").iter().zip(TOPICS) {
            assert_eq!(row["class"], topic, "{recipe}: {row}");
            let each =
                TOPICS.map(|(class, _)| row[format!("probability_{class}")].as_f64().unwrap());
            assert!((each.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{recipe}: {row}");
        }
    }
}

#[test]
fn every_recipe_learns_labels_that_some_rows_lack() {
    let scratch = Scratch::new();
    write_topics(&scratch, |number, topic| {
        let sport = (number % 4 != 0).then_some(u8::from(topic == "sport"));
        json!({"food": u8::from(topic == "food"), "sport": sport})
    });
    for recipe in recipes() {
        let labels = "--label-column food,sport";
        scratch.run(&format!("bronca train topics.jsonl {labels} {recipe} --out model"));
        let scores = scratch.scores("model", "new.txt");
        for (own, label) in ["food", "sport"].into_iter().enumerate() {
            let probability = |row: &Value| row[format!("probability_{label}")].as_f64().unwrap();
            let others = [&scores[1 - own], &scores[2]].map(probability);
            assert!(
                others.iter().all(|&it| it < probability(&scores[own])),
                "{recipe}: {scores:?}"
            );
            assert_eq!(scores[own][label], true, "{recipe}: {scores:?}");
        }
    }
}

#[test]
fn a_soft_label_ranks_between_the_hard_ones_that_it_would_round_to() {
    let scratch = Scratch::new();
    let share = |topic: &str| [("food", 1.0), ("sport", 0.4)].into_iter().find(|it| it.0 == topic);
    write_topics(&scratch, |_, topic| json!({"label": share(topic).map_or(0.0, |it| it.1)}));
    scratch.run(&format!("bronca train topics.jsonl {SVM} --out model"));
    let scores = scratch.scores("model", "new.txt");
    let log_odds = |row: usize| {
        let probability = scores[row]["probability"].as_f64().unwrap();
        (probability / (1.0 - probability)).ln()
    };
    let place = (log_odds(1) - log_odds(2)) / (log_odds(0) - log_odds(2));
    assert!((0.25..0.65).contains(&place), "{place}");
}

#[test]
fn the_stages_give_the_model_of_bronca_train_for_classes_and_labels() {
    let scratch = Scratch::new();
    write_topics(&scratch, |number, topic| {
        let label = if topic == "weather" && number > 90 { "food" } else { topic };
        json!({"label": label, "a": u8::from(topic == "food"), "b": u8::from(topic == "sport")})
    });
    for task in ["--classes --label-column label", "--label-column a,b"] {
        scratch.run(&format!("ingest topics.jsonl {task} --out corpus.parquet"));
        for recipe in [format!("{SVM} --set balance.method=smote"), rnn()] {
            scratch.run_stages(&recipe, "", "stages");
            scratch.run(&format!("bronca train topics.jsonl {task} {recipe} --force --out whole"));
            scratch.assert_same_model("stages/model", "whole");
        }
    }
}

#[test]
fn the_built_in_posts_teach_no_label_that_means_something_else() {
    let scratch = Scratch::new();
    write_topics(&scratch, |_, topic| json!({"a": topic == "food", "b": topic == "sport"}));
    let train = "bronca train topics.jsonl --label-column a,b";
    scratch.run(&format!("{train} --out with"));
    scratch.run(&format!(
        "{train} --set train-svm.primer=0 --set train-svm.counterexamples=0 --out without"
    ));
    scratch.assert_same_model("with", "without");
}

#[test]
fn nor_do_they_teach_a_lone_label_whose_posts_show_that_it_is_not_aggression() {
    let scratch = Scratch::new();
    let posts = sample(900).into_iter().enumerate();
    let on_food = |(row, (text, _))| match row % 2 {
        0 => (format!("{text} tacos"), true),
        _ => (text, false),
    };
    scratch.write_posts("food.jsonl", &Vec::from_iter(posts.map(on_food)));
    let without = "--set train-svm.primer=0 --set train-svm.counterexamples=0";
    let (_, said) = scratch.output("bronca train food.jsonl --out with");
    assert!(said.contains("built-in posts are left out"), "{said}");
    scratch.run(&format!("bronca train food.jsonl {without} --out without"));
    scratch.assert_same_model("with", "without");

    let (_, said) = scratch.output("bronca train posts.jsonl --out model");
    assert!(!said.contains("built-in posts"), "{said}");
}

#[test]
fn a_label_with_too_few_rows_is_named_and_each_label_takes_its_own_threshold() {
    let scratch = Scratch::new();
    write_topics(
        &scratch,
        |number, topic| json!({"a": topic == "food", "b": topic == "sport", "seldom": number == 5}),
    );
    let train = "bronca train topics.jsonl --out model --label-column";
    scratch.refuses(&format!("{train} a,seldom"), &["seldom", "1 row", "at least 2"]);

    scratch.run(&format!("{train} a,b"));
    let scores = scratch.scores("model", "new.txt --threshold 1 --threshold b=0");
    assert!(scores.iter().all(|row| row["a"] == false && row["b"] == true), "{scores:?}");
    scratch.refuses("bronca score model new.txt --threshold c=0.5", &["`c`", "a, b"]);
}
