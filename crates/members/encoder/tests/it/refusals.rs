use std::fs;
use std::path::Path;

use bronca_encoder::{Pretrained, Settings};
use serde_json::{Value, json};

use crate::cases::{Exercise, copy_of, fixture, quick_settings};

/// What is said of a copy of the tiny BERT after `damage`.
fn refusal(damage: impl FnOnce(&Path)) -> String {
    let folder = copy_of("bert");
    damage(folder.path());
    let loaded = Pretrained::load(folder.path());
    let encoded = loaded.and_then(|loaded| loaded.encode(&Settings::default(), &["niño ñañá"]));
    encoded.unwrap_err().to_string()
}

fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_missing_or_truncated_file_is_named() {
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let missing = refusal(|folder| fs::remove_file(folder.join(file)).unwrap());
        assert_says(&missing, &[&format!("{file} is missing"), "save_pretrained"]);
        let truncated = refusal(|folder| {
            let bytes = fs::read(folder.join(file)).unwrap();
            fs::write(folder.join(file), &bytes[..bytes.len() / 2]).unwrap();
        });
        assert_says(&truncated, &[&format!("{file} cannot be used")]);
    }
}

#[test]
fn a_config_that_cannot_be_run_or_does_not_fit_the_weights_is_refused() {
    for (key, value, parts) in [
        ("model_type", json!("deberta"), ["config.json", "deberta"]),
        ("hidden_act", json!("relu"), ["config.json", "relu"]),
        ("position_embedding_type", json!("relative_key"), ["config.json", "relative_key"]),
        ("vocab_size", json!(1_u64 << 60), ["config.json", "vocab_size"]),
        ("num_attention_heads", json!(0), ["config.json", "num_attention_heads"]),
        ("num_attention_heads", json!(4), ["config.json", "multiples of 16"]),
        ("hidden_size", json!(2048), ["model.safetensors", "word_embeddings"]),
        ("num_hidden_layers", json!(48), ["model.safetensors", "encoder.layer.2."]),
    ] {
        let message = refusal(|folder| {
            let path = folder.join("config.json");
            let mut config: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            config[key] = value;
            fs::write(path, config.to_string()).unwrap();
        });
        assert_says(&message, &parts);
    }
}

#[test]
fn sizes_past_the_limits_are_refused_before_anything_is_allocated() {
    let declared = refusal(|folder| {
        let tensor =
            json!({ "dtype": "F32", "shape": [1_u64 << 40], "data_offsets": [0, 4_u64 << 40] });
        let header = json!({ "embeddings.word_embeddings.weight": tensor }).to_string();
        let bytes = [&(header.len() as u64).to_le_bytes(), header.as_bytes()].concat();
        fs::write(folder.join("model.safetensors"), bytes).unwrap();
    });
    assert_says(&declared, &["model.safetensors cannot be used"]);
    let large = refusal(|folder| {
        fs::File::create(folder.join("config.json")).unwrap().set_len(2 << 20).unwrap();
    });
    assert_says(&large, &["config.json", "over 1 MB"]);
}

#[test]
fn another_encoder_s_tokenizer_is_refused() {
    let message = refusal(|folder| {
        fs::copy(fixture("roberta/tokenizer.json"), folder.join("tokenizer.json")).unwrap();
    });
    assert_says(&message, &["past the encoder's 160 words"]);
}

#[test]
fn bad_settings_and_rows_are_named() {
    let message = |rows: &Exercise, settings| rows.fit(&settings).err().unwrap().to_string();
    let mut rows = Exercise::new(60, 0);
    let one_fold = Settings { folds: 1, ..quick_settings() };
    assert_says(&message(&rows, one_fold), &["train-encoder.folds is 1", "from 2"]);
    let not_a_number = Settings { dropout: f64::NAN, ..quick_settings() };
    assert_says(&message(&rows, not_a_number), &["train-encoder.dropout is NaN"]);
    let wild = Settings { learning_rate: 1e6, ..quick_settings() };
    assert_says(&message(&rows, wild), &["stopped being finite at step", "learning_rate"]);
    assert_says(&message(&Exercise::new(5, 0), quick_settings()), &["has 2 distinct", "3 folds"]);
    rows.labels = rows.labels.select(&Vec::from_iter(0..59));
    assert_says(&message(&rows, quick_settings()), &["60 texts and 59 labels"]);
}
