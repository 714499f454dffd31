//! The fixtures come from scripts/fixtures/fasttext_files.py.

use std::collections::BTreeMap;
use std::io::BufReader;

use bronca_vectors::ReadError;

use crate::{SKIPGRAM, keys, read};

const CLASSIFIER: &[u8] = include_bytes!("../fixtures/classifier.bin");
const LETTERS: &[u8] = include_bytes!("../fixtures/letters.bin");

// Where fields start in a .bin file.
const VERSION: usize = 4;
const DIMENSIONS: usize = 8;
const MODEL: usize = 36;
const BUCKETS: usize = 40;
const MAX_SUBWORD: usize = 48;
const DICTIONARY_SIZE: usize = 64;
const WORD_COUNT: usize = 68;
const FIRST_WORD: usize = 92;

fn patched(changes: &[(usize, i32)]) -> Vec<u8> {
    let mut bytes = SKIPGRAM.to_vec();
    for &(offset, value) in changes {
        bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
    }
    bytes
}

#[test]
fn known_and_unknown_words_get_the_vectors_that_fasttext_gives() {
    let expected: BTreeMap<String, BTreeMap<String, Vec<f32>>> =
        serde_json::from_str(include_str!("../fixtures/expected.json")).unwrap();
    let files =
        [("skipgram.bin", SKIPGRAM), ("letters.bin", LETTERS), ("classifier.bin", CLASSIFIER)];
    for (name, bytes) in files {
        let vectors = read(bytes).unwrap();
        assert!(expected[name].len() > 40);
        for (word, theirs) in &expected[name] {
            let ours = vectors.vector(word);
            assert_eq!(ours.len(), theirs.len());
            let close = ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 1e-6);
            assert!(close, "{name}, {word}: {ours:?} against {theirs:?}");
        }
    }
}

#[test]
fn a_classifier_gives_neither_its_labels_nor_its_word_bigrams() {
    let vectors = read(CLASSIFIER).unwrap();
    assert_eq!(vectors.layout().subwords, None);
    assert!(
        keys(&vectors).iter().all(|key| !key.starts_with("__label__") && !key.starts_with(' '))
    );
}

#[test]
fn a_classifier_of_format_11_has_no_subwords() {
    let subwords = |changes| read(patched(changes)).unwrap().layout().subwords;
    assert!(subwords(&[(VERSION, 11)]).is_some());
    assert!(subwords(&[(VERSION, 11), (MODEL, 3)]).is_none());
}

#[test]
fn the_magic_number_is_found_even_a_byte_at_a_time() {
    let trickled = bronca_vectors::read(BufReader::with_capacity(1, SKIPGRAM)).unwrap();
    assert_eq!(trickled, read(SKIPGRAM).unwrap());
}

#[test]
fn quantised_and_newer_models_are_refused_as_such() {
    assert!(matches!(read(include_bytes!("../fixtures/quantised.ftz")), Err(ReadError::Quantised)));
    assert!(matches!(read(patched(&[(VERSION, 13)])), Err(ReadError::Version(13))));
}

#[test]
fn absurd_sizes_are_refused() {
    for field in [DIMENSIONS, BUCKETS, MAX_SUBWORD, DICTIONARY_SIZE, WORD_COUNT] {
        for size in [-1, i32::MAX] {
            let error = read(patched(&[(field, size)])).unwrap_err();
            assert!(
                matches!(error, ReadError::DeclaredSize { value, .. } if value == i64::from(size))
            );
        }
    }
}

#[test]
fn sizes_that_disagree_are_refused() {
    for change in [(DIMENSIONS, 5), (BUCKETS, 99_000_000), (WORD_COUNT, 2)] {
        let error = read(patched(&[change])).unwrap_err();
        assert!(matches!(error, ReadError::Damaged { part: "input matrix" }), "{error}");
    }
}

#[test]
fn a_value_that_is_not_finite_is_refused() {
    let vectors = read(SKIPGRAM).unwrap();
    let value = vectors.row(" 7").unwrap()[0].to_le_bytes();
    let offset = SKIPGRAM.windows(4).position(|bytes| bytes == value).unwrap();
    let error = read(patched(&[(offset, f32::NAN.to_bits() as i32)])).unwrap_err();
    assert!(matches!(error, ReadError::BadValue { value, .. } if value.is_nan()));
}

#[test]
fn a_word_that_is_not_utf8_does_not_stop_the_rest() {
    let mut bytes = SKIPGRAM.to_vec();
    bytes[FIRST_WORD] = 0xff;
    assert_eq!(read(bytes).unwrap().vector("tacos"), read(SKIPGRAM).unwrap().vector("tacos"));
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for length in 4..SKIPGRAM.len() {
        assert!(matches!(read(&SKIPGRAM[..length]), Err(ReadError::Truncated { .. })), "{length}");
    }
}
