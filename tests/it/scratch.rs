//! A folder to run commands in, with a small corpus.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use bronca_artifact::Artifact;
use serde_json::{Value, json};

pub const SVM: &str = "--recipe ngram-svm";

/// Galileo's whole pipeline, at a size that trains in a moment.
pub const TINY_RNN: &str = "--set train-rnn.units=6 --set train-rnn.filters=5 \
    --set train-rnn.dense_units=7 --set train-rnn.epochs=2 --set train-rnn.learning_rate=0.01 \
    --set embed.dimensions=8 --set embed.epochs=2";

pub const SHORT_SEARCH: &str = "--set search.sample=3 --set search.folds=2 --set search.min_gain=1";

pub fn rnn() -> String {
    format!("--recipe galileo-2020-gru {TINY_RNN}")
}

pub fn tiny_encoder() -> String {
    let folder = root().join("crates/members/encoder/tests/fixtures/xlm-roberta");
    format!(
        "--set 'train-encoder.model={}' --set train-encoder.learning_rate=3e-3 \
         --set train-encoder.primer_epochs=1 --set train-encoder.folds=2 --set train-encoder.epochs=2",
        folder.display()
    )
}

pub fn encoder() -> String {
    format!("--recipe encoder {}", tiny_encoder())
}

/// With a network added, so that it has every kind of member.
pub fn best() -> String {
    let members = r#"--set 'stack.members=["encoder","fast","small-rnn"]'"#;
    format!("--recipe best {members} {} {TINY_RNN}", tiny_encoder())
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Cargo does not build other packages' binaries for a test, so this asks it to.
pub static BINARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let mut build = Command::new(env!("CARGO"));
    build
        .args(["build", "--bins"])
        .args(folder.ends_with("release").then_some("--release"))
        .current_dir(root());
    // Cargo sets these for a test, and build scripts that watch them would run again.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_")) {
        build.env_remove(name);
    }
    let built = build.output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    folder
});

/// The first `count` posts of the built-in sample, with their labels.
pub fn sample(count: usize) -> Vec<(String, bool)> {
    let row = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        (cells[1].to_owned(), cells[2] == "1")
    };
    include_str!("../../sample/posts.tsv").lines().skip(1).take(count).map(row).collect()
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// Holds `posts.jsonl`, 200 labelled posts. Its name has a space, as people's folders do.
    pub fn new() -> Self {
        let scratch = Self(tempfile::Builder::new().prefix("bronca test").tempdir().unwrap());
        scratch.write_posts("posts.jsonl", &sample(200));
        scratch
    }

    /// Also holds `model`, trained with `recipe`. A tiny network may be no better than chance.
    pub fn with_model(recipe: &str) -> Self {
        let scratch = Self::new();
        scratch.run(&format!("bronca train posts.jsonl {recipe} --force --out model"));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn write_posts(&self, name: &str, posts: &[(String, bool)]) {
        let line = |(text, label): &(String, bool)| {
            format!("{}\n", json!({"text": text, "label": u8::from(*label)}))
        };
        self.write(name, posts.iter().map(line).collect::<String>());
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn artifact(&self, name: &str) -> Artifact {
        Artifact::open(&self.path(name)).unwrap()
    }

    /// The checksum of each entry of a folder, by name; empty for a subfolder.
    pub fn listing(&self, folder: &str) -> BTreeMap<String, String> {
        let entry = |entry: std::io::Result<fs::DirEntry>| {
            let entry = entry.unwrap();
            let checksum = bronca_artifact::checksum_file(&entry.path()).unwrap_or_default();
            (entry.file_name().into_string().unwrap(), checksum)
        };
        fs::read_dir(self.path(folder)).unwrap().map(entry).collect()
    }

    /// A shell line that finds the binaries on its path.
    pub fn command(&self, line: &str) -> Command {
        let mut shell = Command::new("bash");
        let path = format!("{}:{}", BINARIES.display(), std::env::var("PATH").unwrap());
        shell.args(["-o", "pipefail", "-c", line]).env("PATH", path).current_dir(self.0.path());
        shell
    }

    /// Runs a line that must succeed, and returns its standard output and error.
    pub fn output(&self, line: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let (stdout, stderr) =
            (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert!(status.success(), "`{line}` failed: {stderr}");
        (stdout, stderr)
    }

    pub fn run(&self, line: &str) -> String {
        self.output(line).0
    }

    /// Runs a line that must fail cleanly, with one error that holds each of `expected`.
    pub fn refuses(&self, line: &str, expected: &[&str]) {
        let output = self.command(line).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "`{line}`: {stderr}");
        let [_, message] = stderr.split("error: ").collect::<Vec<_>>()[..] else {
            panic!("`{line}` did not give one error: {stderr}");
        };
        for part in expected {
            assert!(message.contains(part), "`{line}` did not say {part:?}: {message}");
        }
    }

    /// The rows that `bronca score` writes for a file.
    pub fn scores(&self, model: &str, file: &str) -> Vec<Value> {
        self.run(&format!("bronca score {model} {file} --out scores.jsonl"));
        self.text("scores.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn probabilities(&self, model: &str, texts: &[&str]) -> Vec<f64> {
        let lines = texts.iter().map(|text| format!("{}\n", json!({"text": text})));
        self.write("texts.jsonl", lines.collect::<String>());
        let scores = self.scores(model, "texts.jsonl");
        scores.iter().map(|row| row["probability"].as_f64().unwrap()).collect()
    }

    /// Takes `corpus.parquet` through the stage binaries, leaving their files in `folder`.
    pub fn run_stages(&self, recipe: &str, embed_options: &str, folder: &str) {
        let rest = if recipe.contains("galileo") {
            vec![
                format!("embed normalized.parquet {embed_options} --out vectors.parquet"),
                "balance normalized.parquet --vectors vectors.parquet --out synthetic.parquet"
                    .into(),
                "train-rnn normalized.parquet --vectors vectors.parquet \
                 --synthetic synthetic.parquet --force --out model"
                    .into(),
            ]
        } else {
            vec![
                "featurize normalized.parquet --out features.parquet".into(),
                "balance features.parquet --out synthetic.parquet".into(),
                "train-svm features.parquet --synthetic synthetic.parquet --force --out model"
                    .into(),
            ]
        };
        self.run(&format!("normalize corpus.parquet {recipe} --out {folder}/normalized.parquet"));
        for stage in rest {
            self.run(&format!("cd {folder} && {stage} {recipe}"));
        }
    }

    /// Asserts that two models hold the same tables. Their manifests tell different histories.
    pub fn assert_same_model(&self, left: &str, right: &str) {
        let parts = |model: &str| -> Vec<String> {
            let is_part =
                |name: &String| name.starts_with("member") || name.starts_with("calibration");
            self.listing(model).into_keys().filter(is_part).collect()
        };
        assert_eq!(parts(left), parts(right));
        assert!(parts(left).len() >= 4);
        for part in parts(left) {
            let [left, right] = [left, right].map(|model| {
                self.artifact(&format!("{model}/{part}")).decode(|table| Ok(table.clone())).unwrap()
            });
            assert!(left == right, "{part} differs");
        }
    }
}
