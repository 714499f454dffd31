//! `train --from` teaches a finished model a few more labels, and leaves the rest of it alone.

use serde_json::{Value, json};

use crate::scratch::{Scratch, best, encoder, rnn, sample};

/// An insult that only one community knows.
const SLANG: &str = "zorblato";
const TOPICS: [(&str, &str); 3] = [("food", "tacos"), ("sport", "gol"), ("weather", "lluvia")];

fn write_rows(scratch: &Scratch, name: &str, rows: impl IntoIterator<Item = Value>) {
    scratch.write(name, String::from_iter(rows.into_iter().map(|row| format!("{row}\n"))));
}

/// Calm posts that the starting models never saw. Every third gains the slang, and is labelled so.
fn own_posts(count: usize) -> Vec<(String, bool)> {
    let calm = sample(usize::MAX).into_iter().skip(240).filter(|(_, is_aggressive)| !is_aggressive);
    let post = |(number, (text, _)): (usize, (String, bool))| match number % 3 {
        0 => (format!("eres un {SLANG} {text}"), true),
        _ => (text, false),
    };
    let posts = Vec::from_iter(calm.take(count).enumerate().map(post));
    assert_eq!(posts.len(), count);
    posts
}

/// Holds `model`, of the ready models' five labels, and `own.jsonl`.
fn with_five_labels() -> Scratch {
    let scratch = Scratch::new();
    let row = |(number, (text, is_aggressive)): (usize, (String, bool))| {
        let holds = [0, 1, 2, 3].map(|at| is_aggressive && number % 5 == at);
        let words = ["odio", "muerte", "cuerpo", "carajo"].into_iter().zip(holds);
        let words = String::from_iter(words.filter(|word| word.1).map(|word| word.0));
        let [hate, threat, sexual, vulgar] = holds;
        json!({"text": format!("{text} {words}"), "aggressive": is_aggressive, "hate": hate,
            "threat": threat, "sexual": sexual, "vulgar": vulgar})
    };
    write_rows(&scratch, "five.jsonl", sample(240).into_iter().enumerate().map(row));
    scratch.run("bronca train five.jsonl --ready-labels --force --out model");
    scratch.write_posts("own.jsonl", &own_posts(60));
    scratch
}

fn assert_knows_the_slang(scratch: &Scratch, model: &str, column: &str) {
    scratch.write("new.txt", format!("mi vecino es un {SLANG}\nmi vecino es un dentista\n"));
    let scores = scratch.scores(model, "new.txt");
    assert_eq!([&scores[0][column], &scores[1][column]], [true, false], "{scores:?}");
}

#[test]
fn every_kind_of_model_learns_a_new_insult() {
    for recipe in [String::new(), rnn(), encoder(), best()] {
        let scratch = Scratch::with_model(&recipe);
        scratch.write_posts("own.jsonl", &own_posts(90));
        let (_, said) = scratch.output("bronca train own.jsonl --from model --out own");
        assert!(said.contains("aggressive, on 90 held-out posts: before F1"), "{said}");
        assert_knows_the_slang(&scratch, "own", "aggressive");
    }
}

#[test]
fn labels_that_the_file_lacks_stay_exactly_as_they_were() {
    let scratch = with_five_labels();
    scratch.run("bronca train own.jsonl --from model --out own");
    assert_knows_the_slang(&scratch, "own", "aggressive");

    // Posts of several sentences, whose passages are searched where a label suspects them.
    let posts = [own_posts(120), sample(120)].concat();
    let joined = |size| {
        let join = |run: &[(String, bool)]| Vec::from_iter(run.iter().map(|it| &*it.0)).join(". ");
        posts.chunks(size).map(move |run| (join(run), false))
    };
    scratch.write_posts("long.jsonl", &Vec::from_iter([1, 2, 7].into_iter().flat_map(joined)));
    let [before, after] = ["model", "own"].map(|model| {
        let mut rows = scratch.scores(model, "long.jsonl");
        for row in &mut rows {
            (row["probability"], row["aggressive"]) = (Value::Null, Value::Null);
        }
        rows
    });
    before.iter().zip(&after).for_each(|(before, after)| assert_eq!(before, after));
}

#[test]
fn a_label_is_found_by_its_name_and_one_that_never_holds_is_left_alone() {
    let scratch = with_five_labels();
    let row = |(text, holds)| json!({"text": text, "threat": holds, "sexual": false});
    write_rows(&scratch, "threats.jsonl", own_posts(90).into_iter().map(row));
    let (_, said) = scratch.output("bronca train threats.jsonl --from model --out own");
    assert!(said.contains("`sexual` holds of 0 of 90 labelled posts, so it stays"), "{said}");
    assert_knows_the_slang(&scratch, "own", "threat");
    assert_knows_the_slang(&scratch, "own", "aggressive");
}

#[test]
fn a_threat_stays_aggressive_but_is_ranked_as_the_new_labels_say() {
    let scratch = with_five_labels();
    let mut posts = own_posts(120);
    let calm = posts.iter_mut().filter(|(_, holds)| !holds).step_by(2);
    calm.for_each(|(text, _)| text.push_str(" muerte"));
    scratch.write_posts("own.jsonl", &posts);
    scratch.run("bronca train own.jsonl --from model --out own");
    scratch.write("new.txt", format!("muerte muerte\neres un {SLANG}\n"));
    let [threat, insult] = &scratch.scores("own", "new.txt")[..] else { panic!("two posts") };
    assert_eq!([&threat["threat"], &threat["aggressive"]], [true, true]);
    assert!(threat["probability"].as_f64() < threat["probability_threat"].as_f64());
    assert!(threat["probability"].as_f64() < insult["probability"].as_f64());
}

#[test]
fn classes_are_adapted_even_where_the_file_lacks_one() {
    let scratch = Scratch::new();
    let rows = |topics: &[(&str, &str)], skipped: usize| {
        let row = |(number, (text, _)): (usize, (String, bool))| {
            let (topic, word) = topics[number % topics.len()];
            let opening = Vec::from_iter(text.split(' ').take(4)).join(" ");
            json!({"text": format!("{word} {opening} {word}"), "label": topic})
        };
        Vec::from_iter(sample(skipped + 120).into_iter().skip(skipped).enumerate().map(row))
    };
    write_rows(&scratch, "topics.jsonl", rows(&TOPICS, 0));
    write_rows(&scratch, "own.jsonl", rows(&[("sport", "canasta"), ("food", "pozole")], 120));
    write_rows(&scratch, "other.jsonl", rows(&[("music", "banda"), ("food", "pozole")], 120));
    scratch.run("bronca train topics.jsonl --classes --out model");
    scratch.run("bronca train own.jsonl --from model --out own");

    let words = ["canasta", "pozole", "lluvia"];
    scratch.write("new.txt", words.map(|word| format!("{word} hoy con mi tía {word}\n")).concat());
    let classes =
        Vec::from_iter(scratch.scores("own", "new.txt").iter().map(|it| it["class"].clone()));
    assert_eq!(classes, ["sport", "food", "weather"]);
    scratch.refuses("bronca train other.jsonl --from model --out own", &["music"]);
}

#[test]
fn an_adapted_model_is_adapted_again_and_keeps_its_credits() {
    let scratch = Scratch::with_model("");
    scratch.write("credits.md", "Posts by the Example Collective.");
    scratch.run("bronca ingest posts.jsonl --hold-out 0.5 --out corpus.parquet");
    scratch.run("bronca calibrate model corpus.parquet --about credits.md --out credited");
    let posts = own_posts(120);
    scratch.write_posts("first.jsonl", &posts[..60]);
    scratch.write_posts("second.jsonl", &posts[60..]);
    scratch.run("bronca train first.jsonl --from \"$PWD/credited\" --out once");
    let (_, said) = scratch.output("bronca train second.jsonl --from once --out twice");
    assert!(said.contains("warning: if the starting model has learned from"), "{said}");

    scratch.run("rm -r model credited once");
    assert_knows_the_slang(&scratch, "twice", "aggressive");
    let card = scratch.text("twice/model-card.md");
    for part in ["Example Collective", "Adapted from `credited`", "Adapted from `once`"] {
        assert!(card.contains(part), "{card}");
    }
    assert!(card.contains("learned from 320 labelled posts") && !card.contains("bronca test"));
}

#[test]
fn rare_terms_and_test_rows_do_not_reach_the_model() {
    let scratch = Scratch::with_model("");
    let mut posts = own_posts(80);
    posts[0].0.push_str(" quetzalzintli");
    posts[1].0.push_str(" quetzalzintli");
    for (name, flips_tests) in [("own", false), ("flipped", true)] {
        let row = |(number, (text, holds)): (usize, &(String, bool))| {
            let split = if number < 60 { "train" } else { "test" };
            json!({"text": text, "label": *holds != (flips_tests && number >= 60), "split": split})
        };
        write_rows(&scratch, "own.jsonl", posts.iter().enumerate().map(row));
        let threads = 1 + 2 * usize::from(flips_tests);
        scratch
            .run(&format!("bronca train own.jsonl --from model --threads {threads} --out {name}"));
    }
    scratch.assert_same_model("own", "flipped");

    let vocabulary = scratch.artifact("own/member-2.vocabulary.parquet");
    let terms = vocabulary.decode(|table| table.column::<Option<String>>("term")).unwrap();
    let holds = |part: &str| terms.iter().flatten().any(|term| term.contains(part));
    assert!(holds(SLANG) && !holds("zintl"));
}

#[test]
fn labels_that_cannot_teach_are_refused() {
    let scratch = Scratch::with_model("");
    let adapt = "bronca train own.jsonl --from model --out own";
    scratch.write_posts("own.jsonl", &own_posts(12));
    scratch.refuses(adapt, &["holds of 4 of 12 labelled posts", "needs 20"]);
    let calm = own_posts(60).into_iter().filter(|(_, holds)| !holds);
    scratch.write_posts("own.jsonl", &Vec::from_iter(calm));
    scratch.refuses(adapt, &["holds of 0 of 40 labelled posts", "2 of each kind"]);

    let posts = sample(500).split_off(200);
    let shifted = posts.windows(2).map(|pair| (pair[0].0.clone(), pair[1].1));
    scratch.write_posts("own.jsonl", &Vec::from_iter(shifted));
    scratch.refuses(adapt, &["no better than chance", "--force"]);
    scratch.run(&format!("{adapt} --force"));
}

#[test]
fn a_setting_has_an_effect_or_is_refused() {
    let scratch = Scratch::new();
    let (_, said) = scratch.output("bronca train posts.jsonl --out model");
    assert!(said.contains("--from ready"), "{said}");
    scratch.write_posts("own.jsonl", &own_posts(60));
    let adapt = "bronca train own.jsonl --from model --out own";
    let mut seen = Vec::new();
    for flags in
        ["", "--set train-svm.primer=0", "--set train-svm.threshold=boundary", "--recipe ngram-svm"]
    {
        scratch.run(&format!("{adapt} {flags}"));
        let checksums = scratch.listing("own");
        assert!(!seen.contains(&checksums["calibration.parquet"]), "{flags}");
        seen.push(checksums["calibration.parquet"].clone());
    }
    scratch.refuses(&format!("{adapt} --recipe encoder"), &["cannot be added to a model"]);
    scratch.refuses(&format!("{adapt} --set train-rnn.epochs=2"), &["train-rnn"]);
    scratch.refuses(&format!("{adapt} --classes"), &["keeps its labels"]);
    scratch.refuses("bronca train own.jsonl --from nowhere --out own", &["nowhere"]);
}
