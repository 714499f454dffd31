use bronca_compute::{Cpu, Limit};
use bronca_encoder::{EncoderScorer, Settings};

use crate::cases::{Exercise, KINDS, bits, on_threads, pretrained, tuned};

#[test]
fn no_bit_of_a_margin_depends_on_the_batch_or_the_threads() {
    let (encoder, rows) = (tuned(), Exercise::new(90, 2));
    let (long, mut texts) = ("casa ".repeat(60), rows.texts());
    texts.splice(7..7, ["", &long, "🌹"]);
    for limit in [Limit::Avx2, Limit::Avx2Int8, Limit::F32, Limit::Bf16, Limit::Int8] {
        let scorer = EncoderScorer::on(Cpu::new(limit), &encoder);
        let together = on_threads(3, || scorer.margins(&texts).unwrap());
        let alone = texts.chunks(1).flat_map(|text| bits(&scorer.margins(text).unwrap()));
        assert_eq!(bits(&together), alone.collect::<Vec<_>>(), "{limit:?}");
        assert!(scorer.margins(&[]).unwrap().is_empty());
    }
}

#[test]
fn a_huge_text_reads_as_its_beginning() {
    let settings = Settings::default();
    for kind in KINDS {
        for unit in ["a", "\u{301}", "🖕", "idiota ", " "] {
            let (huge, start) = (unit.repeat((1 << 20) / unit.len()), unit.repeat(8000));
            let tokens = pretrained(kind).encode(&settings, &[&huge, &start]).unwrap();
            assert_eq!(tokens[0], tokens[1], "{kind} on {unit:?}");
            assert!((2..=40).contains(&tokens[0].len()), "{kind} on {unit:?}");
        }
    }
}
