//! The models inside the program, and encoders kept as differences. Nothing is downloaded.

use serde_json::Value;

use crate::scratch::{Scratch, best, root};

const LABELS: [&str; 5] = ["aggressive", "hate", "threat", "sexual", "vulgar"];
const OFFLINE: &str = "env -u HF_HUB_CACHE HF_HOME=cache HF_HUB_OFFLINE=1";

#[test]
fn ready_is_the_default_and_gives_five_labels_that_agree() {
    let scratch = Scratch::new();
    let (scores, summary) = scratch.output("bronca score posts.jsonl");
    let columns = "probability,aggressive,probability_hate,hate,probability_threat,threat,\
        probability_sexual,sexual,probability_vulgar,vulgar";
    assert!(scores.lines().next().unwrap().contains(columns), "{scores:.200}");
    for label in LABELS {
        assert!(summary.contains(&format!(" of 200 {label},")), "{summary}");
    }
    let measured = summary.lines().filter(|line| line.contains("(200 labelled posts)"));
    assert!(matches!(Vec::from_iter(measured)[..], [line] if line.starts_with("aggressive")));

    let holds = |row: &Value, label: &str| row[label] == true || row[label] == 1;
    for flags in ["", "--threshold 0.5", "--threshold threat=0.001"] {
        let rows = scratch.scores("", &format!("posts.jsonl {flags}"));
        assert!(rows.iter().any(|row| holds(row, "aggressive")), "{flags}");
        for row in rows.iter().filter(|row| !holds(row, "aggressive")) {
            assert!(!LABELS[1..4].iter().any(|label| holds(row, label)), "{flags}: {row}");
        }
    }
}

#[test]
fn ready_finds_a_short_attack_behind_a_calm_sentence_despite_its_strict_threshold() {
    let scratch = Scratch::new();
    let calm = "Ayer fuimos al mercado con mi tía y compramos fruta para toda la semana.";
    let attack = "Eres un pendejo.";
    let [calm, alone, hidden] = [calm, attack, &format!("{calm} {attack}")]
        .map(|post| scratch.scores("ready", &format!("--text '{post}'")).remove(0));
    assert_eq!([&calm["aggressive"], &hidden["aggressive"]], [false, true]);
    assert!(hidden["probability"].as_f64() >= alone["probability"].as_f64().map(|it| it - 1e-6));
}

#[test]
fn ready_scores_as_its_folder_however_it_is_named() {
    let scratch = Scratch::new();
    let folder = format!("'{}'", root().join("models/ready").display());
    for posts in ["posts.jsonl", "--text 'eres un idiota'", "- < posts.jsonl"] {
        let expected = scratch.run(&format!("bronca score {folder} {posts}"));
        for command in ["bronca score", "bronca score ready", "score"] {
            assert_eq!(scratch.run(&format!("{command} {posts}")), expected, "{command} {posts}");
        }
    }
}

#[test]
fn a_model_s_folder_wins_over_the_name_but_is_never_the_default() {
    let scratch = Scratch::new();
    let has_five =
        |model| scratch.run(&format!("bronca score {model} --text hola")).contains("hate");
    scratch.write("ready/notes.txt", "");
    assert!(has_five("ready"));
    scratch.run("rm -r ready && bronca train posts.jsonl --out ready");
    assert!(!has_five("ready") && has_five(""));
}

#[test]
fn a_mistyped_model_or_input_is_refused() {
    let scratch = Scratch::new();
    for line in ["score redy posts.jsonl", "score redy --text hola", "serve redy", "card redy"] {
        scratch.refuses(&format!("bronca {line}"), &["redy is not a model folder", "ready-large"]);
    }
    for model in ["", "ready"] {
        scratch.refuses(&format!("bronca score {model}"), &["nothing to score"]);
        scratch.refuses(&format!("bronca score {model} posts.jsonl --text hola"), &["not both"]);
    }
    scratch.refuses("bronca score post.jsonl", &["post.jsonl"]);
}

#[test]
fn ready_large_needs_its_encoder_to_score_but_not_to_show_its_card() {
    let scratch = Scratch::new();
    scratch.refuses(
        &format!("{OFFLINE} bronca score ready-large --text hola"),
        &["only its differences", "xlm-roberta", "HF_HUB_OFFLINE"],
    );
    for (argument, name) in [("", "ready"), ("ready-large", "ready-large")] {
        let card = std::fs::read_to_string(root().join("models").join(name).join("model-card.md"));
        let printed = scratch.run(&format!("{OFFLINE} bronca card {argument}"));
        assert_eq!(printed.trim_end(), card.unwrap().trim_end());
    }
}

#[test]
fn a_stage_saves_ready_large_as_it_is_with_no_download() {
    let scratch = Scratch::new();
    scratch.run(&format!("{OFFLINE} bronca compress ready-large --force --out copy"));
    let members = scratch.listing("copy").into_keys();
    let numbers = Vec::from_iter(members.filter(|name| name.ends_with(".differences.parquet")));
    assert!(!numbers.is_empty());
    for name in numbers {
        let original = std::fs::read(root().join("models/ready-large").join(&name)).unwrap();
        assert!(scratch.read(&format!("copy/{name}")) == original, "{name}");
    }
}

#[test]
fn a_compressed_stack_keeps_its_other_members_and_finds_its_encoder_in_the_cache() {
    let (scratch, commit) = (Scratch::new(), "1".repeat(40));
    let snapshot = format!("cache/hub/models--ana--tiny/snapshots/{commit}");
    let fixture = root().join("crates/members/encoder/tests/fixtures/xlm-roberta");
    scratch.run(&format!("mkdir -p {snapshot} && cp '{}'/* {snapshot}", fixture.display()));
    let recipe = best().replace(fixture.to_str().unwrap(), "ana/tiny");
    scratch.run(&format!("{OFFLINE} bronca train posts.jsonl {recipe} --force --out whole"));
    scratch.run(&format!("{OFFLINE} compress whole --force --out small"));

    let (whole, small) = (scratch.listing("whole"), scratch.listing("small"));
    let is_other = |name: &&String| name.starts_with("member") && !name.starts_with("member-1");
    assert!(whole.keys().filter(is_other).all(|name| whole[name] == small[name]));
    assert_eq!(whole["calibration.parquet"], small["calibration.parquet"]);
    assert!(!small.contains_key("member-1.tokenizer.parquet"));

    let score = format!("{OFFLINE} bronca score small --text hola");
    assert!(!scratch.output(&score).1.contains("download"));
    scratch.run(&format!("mv {snapshot} {}", snapshot.replace('1', "2")));
    scratch.refuses(&score, &["ana/tiny is not in the cache"]);
    scratch.refuses("bronca compress ready --out none", &["has no encoder"]);
}
