//! Kills, full disks and slips of `--out` lose nothing.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::scratch::{SVM, Scratch, rnn};

/// Starts a command as `nohup` would, and returns once it has said `awaited`. Its input stays open.
fn start(scratch: &Scratch, line: &str, awaited: &str) -> Child {
    let mut command = scratch.command(&format!("trap '' HUP; exec {line}"));
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(awaited)), "`{line}` never said {awaited}");
    child
}

fn training_for(epochs: usize) -> String {
    let recipe = rnn().replace("train-rnn.epochs=2", &format!("train-rnn.epochs={epochs}"));
    format!("bronca train posts.jsonl {recipe} --force")
}

/// Starts a training that has claimed `model`, and then waits for its unlabelled posts for ever.
fn start_stuck_training(scratch: &Scratch) -> Child {
    start(
        scratch,
        &format!("bronca train posts.jsonl {} --unlabelled - --out model", rnn()),
        "posts.jsonl",
    )
}

#[test]
fn a_killed_training_keeps_the_old_model_and_resumes_to_the_same_bytes() {
    let scratch = Scratch::with_model(SVM);
    let old = scratch.listing("model");
    let train = training_for(60);

    let mut run = start(&scratch, &format!("{train} --out model"), "epoch 2:");
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(scratch.listing("model"), old);

    let (_, said) = scratch.output(&format!("{train} --out model"));
    assert!(said.contains("resuming") && !said.contains("epoch 2:"), "{said}");
    scratch.run(&format!("{train} --out unbroken"));
    assert_eq!(scratch.listing("model"), scratch.listing("unbroken"));
    assert_eq!(
        Vec::from_iter(scratch.listing("").into_keys()),
        ["model", "posts.jsonl", "unbroken"]
    );
}

#[test]
fn a_checkpoint_of_other_settings_is_not_resumed() {
    let scratch = Scratch::new();
    let train = |epochs| format!("{} --out model", training_for(epochs));
    let mut run = start(&scratch, &train(500), "epoch 1:");
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(scratch.output(&train(2)).1.contains("epoch 1:"));
}

#[test]
fn ctrl_c_and_sigterm_leave_no_temporary_file_even_under_nohup() {
    let scratch = Scratch::with_model(SVM);
    let before = scratch.listing("");
    for signal in ["INT", "TERM"] {
        let mut run = start_stuck_training(&scratch);
        assert_ne!(scratch.listing(""), before);
        let _open_input = run.stdin.take();
        scratch.run(&format!("kill -HUP {0} && kill -{signal} {0}", run.id()));
        assert_eq!(run.wait().unwrap().code(), Some(130));
        assert_eq!(scratch.listing(""), before);
    }
}

#[test]
fn a_second_run_into_one_model_is_refused() {
    let scratch = Scratch::new();
    let mut first = start_stuck_training(&scratch);
    scratch.refuses("bronca train posts.jsonl --out model", &["another run", "model"]);
    first.kill().unwrap();
    first.wait().unwrap();
    scratch.run("bronca train posts.jsonl --out model");
}

#[test]
fn a_full_disk_leaves_the_earlier_output_whole() {
    let scratch = Scratch::with_model(SVM);
    let writes = [
        "bronca train posts.jsonl --seed 1 --out model",
        "bronca ingest posts.jsonl --out corpus.parquet",
        "bronca score model posts.jsonl --out scores.csv",
    ];
    writes[1..].iter().for_each(|line| drop(scratch.run(line)));
    let before = (scratch.listing(""), scratch.listing("model"));
    for line in writes {
        // No file may grow past 4 KB.
        scratch.refuses(&format!("trap '' XFSZ; ulimit -f 4; {line}"), &["cannot write"]);
    }
    assert_eq!((scratch.listing(""), scratch.listing("model")), before);
}

#[test]
fn out_never_replaces_an_input_or_a_folder_of_the_users() {
    let scratch = Scratch::with_model(SVM);
    scratch.write("photos/cat.jpg", "cat");
    scratch.run("ln -s posts.jsonl link.jsonl && cp -r model noted && echo mine > noted/notes.txt");
    let everything = || ["", "model", "photos", "noted"].map(|folder| scratch.listing(folder));
    let before = everything();
    for (line, out) in [
        ("bronca ingest posts.jsonl", "./posts.jsonl"),
        ("bronca ingest posts.jsonl", "photos"),
        ("bronca ingest posts.jsonl", "posts.jsonl/corpus.parquet"),
        ("bronca score model posts.jsonl", "link.jsonl"),
        ("bronca score model posts.jsonl", "model/calibration.parquet"),
        ("bronca train posts.jsonl", "."),
        ("bronca train posts.jsonl", "photos"),
        ("bronca train posts.jsonl", "photos/cat.jpg"),
        ("bronca train posts.jsonl", "noted"),
    ] {
        scratch.refuses(&format!("{line} --out {out}"), &[out]);
    }
    assert_eq!(everything(), before);
}

#[test]
fn a_private_output_stays_private() {
    let scratch = Scratch::with_model(SVM);
    let score = "bronca score model posts.jsonl --out scores.csv";
    let listed = scratch
        .run(&format!("{score} >&2 && chmod 600 scores.csv && {score} >&2 && ls -l scores.csv"));
    assert!(listed.starts_with("-rw-------"), "{listed}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::with_model(SVM);
    scratch.write("many.txt", "hola qué tal\n".repeat(100_000));
    for command in ["bronca score model many.txt", "bronca lemmatize many.txt"] {
        let (first, said) = scratch.output(&format!("{command} | head -n 1"));
        assert_eq!(first.lines().count(), 1);
        assert!(!said.contains("error") && !said.contains("panic"), "{said}");
    }
}
