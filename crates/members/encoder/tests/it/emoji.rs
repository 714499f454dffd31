//! Emoji, under tiny tokenizers of the kinds that published encoders have.

use std::fs;

use bronca_encoder::{Pretrained, Settings};
use serde_json::{Value, json};

use crate::cases::{copy_of, pretrained};

/// An encoder whose tokenizer.json has been through `change`.
fn altered(kind: &str, change: impl FnOnce(&mut Value)) -> Pretrained {
    let folder = copy_of(kind);
    let path = folder.path().join("tokenizer.json");
    let mut tokenizer = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    change(&mut tokenizer);
    fs::write(path, tokenizer.to_string()).unwrap();
    Pretrained::load(folder.path()).unwrap()
}

/// As RoBERTuito's: BPE with no token for the unknown, which it drops.
fn dropping() -> Pretrained {
    altered("xlm-roberta", |tokenizer| {
        let pieces = tokenizer["model"]["vocab"].as_array().unwrap().iter().zip(0..);
        let numbered = pieces.map(|(piece, id)| (piece[0].as_str().unwrap(), id));
        tokenizer["model"] =
            json!({"type": "BPE", "vocab": Value::from_iter(numbered), "merges": []});
    })
}

fn tokens(encoder: &Pretrained, text: &str) -> Vec<u32> {
    encoder.encode(&Settings::default(), &[text]).unwrap().remove(0)
}

#[test]
fn an_emoji_that_the_tokenizer_lacks_is_spelled_out() {
    for encoder in [pretrained("bert"), dropping(), pretrained("xlm-roberta")] {
        for (typed, spelled) in [
            ("pendejo😡", "pendejo cara furiosa"),
            ("🐀eres 🐀🐀tu", "rata eres rata rata tu"),
            ("ya 👎🏽", "ya pulgar abajo"),
            ("❤️ ❤", "corazón corazón"),
            ("🇲🇽", "bandera de méxico"),
            ("🏳️‍🌈", "bandera del orgullo"),
            ("🦒", "giraffe"),
        ] {
            assert_eq!(tokens(&encoder, typed), tokens(&encoder, spelled), "{typed}");
        }
    }
}

#[test]
fn an_emoji_of_several_parts_is_spelled_out_if_one_is_lacking() {
    let encoder = altered("xlm-roberta", |it| it["model"]["vocab"][159][0] = json!("♀"));
    assert_eq!(tokens(&encoder, "🤷🏻‍♀️"), tokens(&encoder, "gesto de ni modo"));
}

#[test]
fn no_symbol_erases_the_word_that_it_touches() {
    // As BETO's: WordPiece. This one knows an emoji, but not as the end of a word.
    let mut laughing = 0;
    let encoder = altered("bert", |tokenizer| {
        let vocabulary = tokenizer["model"]["vocab"].as_object_mut().unwrap();
        laughing = vocabulary.remove("w").unwrap().as_u64().unwrap() as u32;
        vocabulary.insert("😂".to_owned(), laughing.into());
    });
    let (plain, unknown) = (tokens(&encoder, "pendejo"), 3);
    let (start, word, end) = (&plain[..1], &plain[1..plain.len() - 1], &plain[plain.len() - 1..]);
    for (symbol, token) in [("😂", laughing), ("😂\u{fe0f}", laughing), ("★", unknown)] {
        let expected = [start, &[token], word, &[token, token], end].concat();
        assert_eq!(tokens(&encoder, &format!("{symbol}pendejo{symbol}{symbol}")), expected);
    }
}

#[test]
fn a_tokenizer_that_knows_an_emoji_and_loses_no_word_gets_it_as_typed() {
    // As XLM-R's: Unigram, with a piece for the emoji.
    let angry = 159;
    let unigram = altered("xlm-roberta", |it| it["model"]["vocab"][angry][0] = json!("😡"));
    let mut expected = tokens(&unigram, "pendejo");
    expected.insert(expected.len() - 1, angry as u32);
    assert_eq!(tokens(&unigram, "pendejo😡"), expected);

    // Byte-level BPE has a token for each of an emoji's four bytes.
    let bytes = pretrained("roberta");
    assert_eq!(tokens(&bytes, "pendejo😡").len(), tokens(&bytes, "pendejo").len() + 4);
}
