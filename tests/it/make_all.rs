//! `make all` reruns the stage that a change touches and those after it, and no others.

use std::fs;

use crate::scratch::{BINARIES, SHORT_SEARCH, Scratch, TINY_RNN, best, root, sample};

const SVM: [&str; 4] = ["normalize svm", "featurize svm", "train-svm svm", "score svm"];
const RNN: [&str; 5] = ["normalize rnn", "embed rnn", "balance rnn", "train-rnn rnn", "score rnn"];

/// The real binaries, with Cargo's real lists of their sources pointed at copies to edit.
fn checkout() -> Scratch {
    let scratch = Scratch::new();
    let (root, copy) = (root().display().to_string(), scratch.path("tree").display().to_string());
    let copied = ["Cargo.lock", "crates", "data", "kernels", "recipes", "sample"];
    scratch.run(&format!("mkdir tree bin && cd '{root}' && cp -r {} '{copy}'", copied.join(" ")));
    for list in fs::read_dir(&*BINARIES).unwrap().map(|entry| entry.unwrap().path()) {
        if list.extension().is_some_and(|extension| extension == "d")
            && list.with_extension("").is_file()
        {
            let name = list.file_stem().unwrap().to_str().unwrap();
            let [from, to] = [&root, &copy].map(|tree| tree.replace(' ', "\\ "));
            let sources = copied.iter().fold(fs::read_to_string(&list).unwrap(), |list, entry| {
                list.replace(&format!("{from}/{entry}"), &format!("{to}/{entry}"))
            });
            scratch.write(&format!("bin/{name}.d"), sources);
            std::os::unix::fs::symlink(list.with_extension(""), scratch.path("bin").join(name))
                .unwrap();
        }
    }
    scratch.run(
        "cp tree/recipes/ngram-svm.toml svm.toml && cp tree/recipes/galileo-2020-cnn.toml rnn.toml",
    );
    scratch
}

/// The stages that ran.
fn make(scratch: &Scratch, options: &str) -> Vec<String> {
    let (_, said) = scratch.output(&format!(
        "make-all --binaries bin --lock-file tree/Cargo.lock --out out {options}"
    ));
    said.lines().filter_map(|line| line.strip_prefix("== ")).map(str::to_owned).collect()
}

fn both(scratch: &Scratch, options: &str) -> Vec<String> {
    make(scratch, &format!("--corpus posts.jsonl --recipe svm.toml,rnn.toml {TINY_RNN} {options}"))
}

fn then_summarize(parts: &[&[&'static str]]) -> Vec<&'static str> {
    [&parts.concat()[..], &["summarize"]].concat()
}

#[test]
fn a_change_of_code_word_lists_or_kernels() {
    let scratch = checkout();
    assert_eq!(both(&scratch, ""), then_summarize(&[&["ingest"], &SVM, &RNN]));
    scratch.run("find tree posts.jsonl svm.toml -type f -exec touch {} +");
    assert_eq!(both(&scratch, "--threads 1"), [""; 0]);

    for (file, expected) in [
        ("crates/stages/summarize/src/lib.rs", then_summarize(&[])),
        ("crates/stages/score/src/lib.rs", then_summarize(&[&SVM[3..], &RNN[4..]])),
        ("crates/stages/train-svm/src/lib.rs", then_summarize(&[&SVM[2..]])),
        ("crates/stages/balance/src/lib.rs", then_summarize(&[&RNN[2..]])),
        // The score stage holds the kernels, the SVM, the features and the vectors' code too.
        ("kernels/lstm.cu", then_summarize(&[&SVM[3..], &RNN[3..]])),
        ("crates/members/svm/src/lib.rs", then_summarize(&[&SVM[2..], &RNN[4..]])),
        ("crates/language/features/src/weighting.rs", then_summarize(&[&SVM[1..], &RNN[4..]])),
        ("crates/language/vectors/src/lib.rs", then_summarize(&[&SVM[3..], &RNN[1..]])),
        ("crates/language/text/data/slang.tsv", then_summarize(&[&SVM, &RNN])),
        ("crates/stages/ingest/src/lib.rs", then_summarize(&[&["ingest"], &SVM, &RNN])),
        ("recipes/unam-2019.toml", Vec::new()),
    ] {
        scratch.run(&format!("test -f tree/{file} && echo >> tree/{file}"));
        assert_eq!(both(&scratch, ""), expected, "{file}");
    }
}

#[test]
fn a_change_of_settings_inputs_or_outputs() {
    let scratch = checkout();
    both(&scratch, "");
    scratch.write("more.txt", "otro tuit sin etiqueta\n");

    let mut options = String::new();
    for (option, expected) in [
        ("--set train-svm.c=0.123", then_summarize(&[&SVM[2..]])),
        ("--set featurize.weighting=tf", then_summarize(&[&SVM[1..]])),
        ("--set train-rnn.dropout=0.123", then_summarize(&[&RNN[3..]])),
        ("--set balance.neighbours=2", then_summarize(&[&RNN[2..]])),
        ("--unlabelled more.txt", then_summarize(&[&RNN[1..]])),
        ("--set normalize.lowercase=false", then_summarize(&[&SVM, &RNN])),
    ] {
        options += &format!(" {option}");
        assert_eq!(both(&scratch, &options), expected, "{option}");
    }

    scratch.run("rm out/svm/features.vocabulary.parquet && echo >> out/rnn/scores.parquet");
    assert_eq!(both(&scratch, &options), ["featurize svm", "score rnn"]);

    scratch.write_posts("other.jsonl", &sample(180));
    scratch.run("touch -t 200001010000 other.jsonl && mv other.jsonl posts.jsonl");
    assert_eq!(both(&scratch, &options), then_summarize(&[&["ingest"], &SVM, &RNN]));
}

#[test]
fn a_searched_recipe_trains_its_winner() {
    let scratch = checkout();
    let options = format!("--corpus posts.jsonl --recipe unam-2019 {SHORT_SEARCH}");
    assert_eq!(make(&scratch, &options)[1..3], ["search unam-2019", "normalize unam-2019"]);
    assert_eq!(make(&scratch, &options), [""; 0]);

    scratch.run("cp out/corpus.parquet . && mkdir winner && cp out/unam-2019/search/recipe.toml .");
    scratch.run("cp recipe.toml winner");
    scratch.run_stages("--recipe recipe.toml", "", "winner");
    scratch.assert_same_model("out/unam-2019/model", "winner/model");
}

#[test]
fn a_stack_is_the_model_of_bronca_train_and_remakes_only_the_member_that_changed() {
    let scratch = checkout();
    scratch.write_posts("test.jsonl", &sample(260)[200..]);
    let options = format!("--corpus posts.jsonl --test test.jsonl {}", best());
    make(&scratch, &options);
    scratch.run(&format!("bronca train posts.jsonl {} --force --out whole", best()));
    scratch.assert_same_model("out/best/model", "whole");

    let rerun = make(&scratch, &format!("{options} --set train-encoder.dropout=0.2"));
    assert_eq!(rerun, ["train-encoder best encoder", "stack best", "score best", "summarize"]);
}

#[test]
fn a_student_is_the_model_of_bronca_train_and_learns_nothing_of_the_test_rows() {
    let scratch = checkout();
    let posts = sample(400);
    scratch.write_posts("test.jsonl", &posts[200..260]);
    scratch.write_posts("more.jsonl", &posts[260..]);
    scratch.write_posts("everything.jsonl", &posts);
    let recipe = "--recipe distilled --set distill.teacher=ngram-svm --set train-svm.c=0.3";
    let corpus = "--corpus posts.jsonl --test test.jsonl --unlabelled everything.jsonl";
    make(&scratch, &format!("{corpus} {recipe}"));
    scratch.run(&format!("bronca train posts.jsonl {recipe} --unlabelled more.jsonl --out whole"));
    scratch.assert_same_model("out/distilled/model", "whole");
}

#[test]
fn a_test_set_without_labels_gets_a_submission_from_each_system() {
    let scratch = checkout();
    let tested = Vec::from_iter(sample(240).into_iter().skip(200).map(|(text, _)| text));
    scratch.write("test.txt", tested.join("\n"));
    let ran = both(&scratch, "--test test.txt");
    assert_eq!(ran, [&["ingest"][..], &SVM, &RNN].concat());
    for system in ["svm", "rnn"] {
        let scores = scratch.scores(&format!("out/{system}/model"), "test.txt");
        let verdicts = scores.iter().map(|row| if row["aggressive"] == true { "1" } else { "0" });
        let submission = scratch.text(&format!("out/{system}.txt"));
        assert_eq!(Vec::from_iter(submission.lines()), Vec::from_iter(verdicts));
        assert_eq!(submission.lines().count(), tested.len());
    }
    assert_eq!(both(&scratch, "--test test.txt"), [""; 0]);
}
