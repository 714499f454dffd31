//! Whatever the bytes, reading gives an error or a sound table.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{SKIPGRAM, keys, read};

const VEC: &str = "3 2\nsol 0.5 -1e-2 \naño 3 4 \nmar -0.25 7 \n";
/// The header and the dictionary of `SKIPGRAM` lie within this many bytes.
const STRUCTURE_BYTES: usize = 800;

fn assert_refused_or_sound(bytes: &[u8]) {
    let Ok(vectors) = read(bytes) else { return };
    assert!(keys(&vectors).is_sorted_by(|a, b| a < b));
    let unknown = vectors.vector("desconocida");
    for values in vectors.rows().map(|(_, values)| values).chain([&unknown[..]]) {
        assert_eq!(values.len(), vectors.layout().dimensions);
        assert!(values.iter().all(|value| value.is_finite()));
    }
}

fn edited(original: &[u8], edits: &[(Index, u8)]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for (index, byte) in edits {
        bytes[index.index(original.len().min(STRUCTURE_BYTES))] = *byte;
    }
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes(bytes: Vec<u8>, kept in 0..100_usize) {
        assert_refused_or_sound(&bytes);
        assert_refused_or_sound(&[&SKIPGRAM[..kept], &bytes].concat());
    }

    #[test]
    fn arbitrary_lines(text in "([añ0-9][ \t]([-+]?[0-9.e]{1,4} ?){0,3}\r?\n){0,4}") {
        assert_refused_or_sound(text.as_bytes());
    }

    #[test]
    fn edited_files(edits in prop::collection::vec(any::<(Index, u8)>(), 1..4), cut: Index) {
        for original in [SKIPGRAM, VEC.as_bytes()] {
            let bytes = edited(original, &edits);
            assert_refused_or_sound(&bytes);
            assert_refused_or_sound(&bytes[..cut.index(bytes.len())]);
        }
    }

    #[test]
    fn printed_values_read_back_exactly(values in prop::collection::vec(-1e6..1e6_f32, 1..9)) {
        let fields: Vec<_> = values.iter().map(|value| format!("{value:e}")).collect();
        let vectors = read(format!("sol {}\n", fields.join(" "))).unwrap();
        assert_eq!(vectors.vector("sol"), values);
    }
}
