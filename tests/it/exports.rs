//! Several files, live pipes and bare verdicts, through the real binary.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::scratch::*;

const CHAT: &str = "13/2/25, 9:06 p. m. - Beto: Cállate,\nmenso\n";

#[test]
fn a_folder_and_a_file_are_one_run_with_the_scores_that_each_has_alone() {
    let scratch = Scratch::new();
    scratch.write("chats/a.txt", CHAT);
    scratch.write("b.csv", "quien,comentario\nana,buenos días\n");
    let rows = |arguments: &str| {
        scratch.run(&format!("bronca score {arguments} --out out.jsonl"));
        let parse = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
        Vec::from_iter(scratch.text("out.jsonl").lines().map(parse))
    };
    let together = rows("chats b.csv --author-column quien");
    let alone = [rows("chats/a.txt"), rows("b.csv")].concat();
    assert_eq!(together.len(), 2);
    for (row, (author, file)) in [("Beto", "a.txt"), ("ana", "b.csv")].into_iter().enumerate() {
        assert_eq!(together[row]["probability"], alone[row]["probability"]);
        assert_eq!(together[row]["author"], author);
        assert!(together[row]["file"].as_str().unwrap().ends_with(file));
    }
}

#[test]
fn a_txt_holds_the_verdicts_alone() {
    let scratch = Scratch::new();
    scratch.run("bronca score posts.jsonl --out run.txt");
    scratch.run("bronca score posts.jsonl --out run.jsonl");
    let verdict = |line: &str| if line.contains("\"aggressive\":true") { "1\n" } else { "0\n" };
    let expected: String = scratch.text("run.jsonl").lines().map(verdict).collect();
    assert!(expected.contains('1') && expected.contains('0'));
    assert_eq!(scratch.text("run.txt"), expected);
}

#[test]
fn a_score_comes_while_its_pipe_stays_open() {
    let mut command = Command::new(BINARIES.join("bronca"));
    command.args(["score", "-", "--format", "lines"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut posts = child.stdin.take().unwrap();
    let mut scores = BufReader::new(child.stdout.take().unwrap()).lines().skip(1);
    for (id, post) in [(1, "hola"), (2, "qué tal")] {
        writeln!(posts, "{post}").unwrap();
        assert!(scores.next().unwrap().unwrap().starts_with(&format!("{id},{post},")));
    }
    drop(posts);
    assert!(child.wait().unwrap().success());
}

#[test]
fn only_the_file_in_another_language_is_warned_of() {
    let scratch = Scratch::new();
    let french = "Je ne sais pas pourquoi nous sommes encore dans cette maison aujourd'hui\n";
    scratch.write("fr.txt", french.repeat(30));
    let (_, said) = scratch.output("bronca score posts.jsonl fr.txt --out out.csv");
    let warnings = Vec::from_iter(said.lines().filter(|line| line.starts_with("warning: ")));
    assert!(matches!(warnings[..], [only] if only.contains("fr.txt") && only.contains("French")));
}
