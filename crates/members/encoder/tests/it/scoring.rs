use bronca_artifact::{MemberKind, ModelFolder, ModelWriter, Origin, Owner};
use bronca_compute::{Cpu, Limit};
use bronca_encoder::{Scorer, Settings};

use crate::cases::{KINDS, Task, bits, on_threads, pretrained, tuned};

#[test]
fn no_bit_of_a_margin_depends_on_the_batch_or_the_threads() {
    let (encoder, rows) = (tuned(), Task::new(90, 2));
    let (long, mut texts) = ("casa ".repeat(60), rows.texts());
    texts.splice(7..7, ["", &long, "🌹"]);
    for limit in [Limit::Avx2, Limit::F32, Limit::Bf16, Limit::Int8] {
        let scorer = Scorer::on(Cpu::new(limit), &encoder);
        let together = on_threads(3, || scorer.margins(&texts).unwrap());
        let alone = texts.chunks(1).flat_map(|text| scorer.margins(text).unwrap());
        assert_eq!(bits(&together), bits(&alone.collect::<Vec<_>>()), "{limit:?}");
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

#[test]
fn a_saved_encoder_scores_the_same() {
    let (encoder, scratch) = (tuned(), tempfile::tempdir().unwrap());
    let path = scratch.path().join("model");
    let mut model = ModelWriter::create(&path).unwrap();
    let owner = model.add_member(MemberKind::Encoder);
    encoder.save(&mut model, owner).unwrap();
    model.commit(&Origin::new("test")).unwrap();

    let stored = Scorer::open(&ModelFolder::open(&path).unwrap(), Owner::Member(0)).unwrap();
    let texts = ["eres de la casa", "", "palabras que el entrenamiento nunca vio"];
    let in_memory = Scorer::new(&encoder).unwrap().margins(&texts).unwrap();
    assert_eq!(bits(&stored.margins(&texts).unwrap()), bits(&in_memory));
}
