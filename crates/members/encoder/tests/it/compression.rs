//! An encoder kept as its differences from the pretrained one.

use std::fs;
use std::path::Path;

use bronca_artifact::{Artifact, ModelFolder, ModelWriter, Origin, Owner};
use bronca_device::DeviceChoice;
use bronca_encoder::{Compression, EncoderError, KIND, compress, fit};
use bronca_member::Member;
use bronca_task::{Failure, LabelledPosts, Labels, Margins, Task, Unobserved};
use bronca_text::Normalizer;
use tempfile::TempDir;

use crate::cases::{Exercise, KINDS, bits, copy_of, fixture, quick_settings};

const FIRST: Owner = Owner::Member(0);

/// A tuned model, and a copy of the encoder that it was tuned from.
struct Tuning {
    pretrained: TempDir,
    scratch: TempDir,
}

impl Tuning {
    fn new(kind: &str) -> Self {
        let tuning = Self { pretrained: copy_of(kind), scratch: tempfile::tempdir().unwrap() };
        let (rows, model) = (Exercise::new(96, 0), tuning.compression().pretrained);
        let settings = bronca_encoder::Settings {
            model,
            hold_out: 0.2,
            epochs: 8,
            primer_epochs: 0,
            counterexamples: 0.0,
            learning_rate: 1e-3,
            ..quick_settings()
        };
        let posts =
            LabelledPosts { texts: &rows.texts(), labels: &rows.labels, groups: &rows.groups };
        let normalizer = Normalizer::new(Default::default()).unwrap();
        tuning.save(&*fit(&settings, normalizer, posts, 0, &Unobserved).unwrap().member, "whole");
        tuning
    }

    fn compression(&self) -> Compression {
        let pretrained = self.pretrained.path().display().to_string();
        Compression { pretrained, rank: 8, megabytes: 1.0, strength: 1.0 }
    }

    fn save(&self, member: &dyn Member, name: &str) {
        let mut model = ModelWriter::create(&self.scratch.path().join(name)).unwrap();
        let owner = model.add_member(member.kind(), vec![1.0]);
        member.save(&mut model, owner).unwrap();
        model.commit(&Origin { task: Task::default(), ..Origin::new("test") }).unwrap();
    }

    fn folder(&self, name: &str) -> ModelFolder {
        ModelFolder::open(&self.scratch.path().join(name)).unwrap()
    }

    fn compress(&self, compression: Compression, name: &str) -> Result<(), EncoderError> {
        let member = compress(&self.folder("whole"), FIRST, &compression, &Unobserved)?;
        self.save(&*member, name);
        Ok(())
    }

    fn margins(&self, name: &str) -> Result<Margins, Failure> {
        let member = (KIND.open)(&self.folder(name), FIRST)?;
        member.into_scorer(DeviceChoice::Cpu, &Unobserved)?.margins(&Exercise::new(60, 1).texts())
    }

    /// The error of a compressed model's margins, over the spread of the true ones.
    fn error(&self, name: &str) -> f32 {
        let whole = self.margins("whole").unwrap();
        (self.margins(name).unwrap() - &whole).pow2().mean().unwrap().sqrt() / whole.std(0.0)
    }

    fn differences(&self, name: &str) -> Artifact {
        self.folder(name).artifact(FIRST, "differences").unwrap()
    }
}

#[test]
fn it_scores_nearly_as_the_whole_and_nearer_with_more_directions() {
    for kind in KINDS {
        let tuning = Tuning::new(kind);
        let errors = [0, 8, 1000].map(|rank| {
            tuning.compress(Compression { rank, ..tuning.compression() }, "small").unwrap();
            tuning.error("small")
        });
        assert!(errors[1] < 0.1 && errors[2] < errors[0], "{kind}: {errors:?}");
    }
}

#[test]
fn less_strength_moves_it_further_from_the_whole() {
    let tuning = Tuning::new("xlm-roberta");
    let errors = [1.0, 0.5, 0.1].map(|strength| {
        tuning.compress(Compression { strength, ..tuning.compression() }, "small").unwrap();
        tuning.error("small")
    });
    assert!(errors[0] < errors[1] && errors[1] < errors[2], "{errors:?}");
}

#[test]
fn a_tuning_goes_on_from_it_with_the_heads_that_mean_the_same() {
    let tuning = Tuning::new("xlm-roberta");
    tuning.compress(tuning.compression(), "small").unwrap();
    let (rows, before) = (Exercise::new(60, 1), tuning.margins("small").unwrap());
    let task = Task::labels(["irony", "aggressive"]).unwrap();
    let mut labels = Labels::new(&task);
    (0..60).for_each(|row| labels.push(&[Some(f32::from(row % 2 == 0)), rows.labels.row(row)[0]]));
    let go_on = |name: &str| {
        let settings = bronca_encoder::Settings {
            model: tuning.scratch.path().join(name).display().to_string(),
            hold_out: 0.2,
            primer_epochs: 0,
            learning_rate: 0.0,
            head_learning_rate: 1e-12,
            ..quick_settings()
        };
        let posts = LabelledPosts { texts: &rows.texts(), labels: &labels, groups: &rows.groups };
        fit(&settings, Normalizer::new(Default::default()).unwrap(), posts, 0, &Unobserved)
    };

    let scorer = go_on("small").unwrap().member.into_scorer(DeviceChoice::Cpu, &Unobserved);
    let after = scorer.unwrap().margins(&rows.texts()).unwrap();
    let drift = (&after.column(1) - &before.column(0)).pow2().mean().unwrap().sqrt();
    assert!(drift < 0.05 * before.std(0.0), "{drift}");
    assert!(after.column(0).iter().all(|margin| margin.abs() < 1e-6));
    assert!(go_on("whole").err().unwrap().to_string().contains("bronca compress"));
}

#[test]
fn it_holds_no_pretrained_number_and_no_tokenizer_but_its_scales_for_int8() {
    let tuning = Tuning::new("xlm-roberta");
    tuning.compress(tuning.compression(), "small").unwrap();
    assert!(!tuning.folder("small").has(FIRST, "tokenizer"));
    let by_name = |file: &Artifact, column| -> Vec<(String, Vec<f32>)> {
        file.column("name").unwrap().into_iter().zip(file.column(column).unwrap()).collect()
    };
    let whole = by_name(&tuning.folder("whole").artifact(FIRST, "encoder").unwrap(), "values");
    for (whole, kept) in whole.iter().zip(by_name(&tuning.differences("small"), "exact")) {
        let is_ours = whole.0.ends_with("input_scale") || whole.0.starts_with("head");
        assert_eq!(*whole == kept, is_ours, "{}", whole.0);
    }
}

#[test]
fn it_saves_itself_again_as_it_is_without_the_pretrained_encoder() {
    let tuning = Tuning::new("bert");
    tuning.compress(tuning.compression(), "small").unwrap();
    let before = tuning.margins("small").unwrap();
    let weights = tuning.pretrained.path().join("model.safetensors");
    fs::remove_file(&weights).unwrap();
    assert!(tuning.margins("small").unwrap_err().to_string().contains("only its differences"));

    let small = tuning.folder("small");
    tuning.save(&*(KIND.open)(&small, FIRST).unwrap(), "copy");
    tuning.save(&*compress(&small, FIRST, &tuning.compression(), &Unobserved).unwrap(), "twice");
    fs::copy(fixture("bert/model.safetensors"), weights).unwrap();
    for name in ["copy", "twice"] {
        assert_eq!(tuning.differences(name).checksum(), tuning.differences("small").checksum());
        assert_eq!(bits(&tuning.margins(name).unwrap()), bits(&before));
    }
}

/// Changes the last bit of a number in the tensor whose name ends so, or a sign in each of its rows.
fn nudge(path: &Path, ending: &str, every_row: bool) {
    let mut bytes = fs::read(path).unwrap();
    let (header, tensors) = safetensors::SafeTensors::read_metadata(&bytes).unwrap();
    let (_, info) = tensors.tensors().into_iter().find(|it| it.0.ends_with(ending)).unwrap();
    let (start, end) = info.data_offsets;
    let (step, byte, bit) =
        if every_row { ((end - start) / info.shape[0], 3, 0x80) } else { (end - start, 0, 1) };
    (start..end).step_by(step).for_each(|at| bytes[8 + header + at + byte] ^= bit);
    fs::write(path, bytes).unwrap();
}

#[test]
fn any_other_pretrained_file_is_refused() {
    let tuning = Tuning::new("bert");
    tuning.compress(tuning.compression(), "small").unwrap();
    type Damage = fn(&Path);
    let damages: [(&str, Damage); 5] = [
        ("model.safetensors", |path| nudge(path, "layer.1.attention.self.key.weight", false)),
        ("model.safetensors", |path| nudge(path, "word_embeddings.weight", true)),
        ("model.safetensors", |path| fs::write(path, "cut").unwrap()),
        ("tokenizer.json", |path| drop(fs::copy(fixture("roberta/tokenizer.json"), path))),
        ("config.json", |path| drop(fs::copy(fixture("roberta/config.json"), path))),
    ];
    for (file, damage) in damages {
        let path = tuning.pretrained.path().join(file);
        damage(&path);
        let message = tuning.margins("small").unwrap_err().to_string();
        assert!(message.contains(&format!("{file} is not the file of")), "{message}");
        fs::copy(fixture("bert").join(file), path).unwrap();
    }
}

#[test]
fn differences_from_another_encoder_are_not_made() {
    let tuning = Tuning::new("bert");
    nudge(&tuning.pretrained.path().join("model.safetensors"), "word_embeddings.weight", true);
    for pretrained in [tuning.compression().pretrained, fixture("roberta").display().to_string()] {
        let made = tuning.compress(Compression { pretrained, ..tuning.compression() }, "small");
        assert!(matches!(made, Err(EncoderError::NotTunedFrom(_))));
    }
}

#[test]
fn word_vectors_give_way_to_meet_a_size_and_layers_do_not() {
    let tuning = Tuning::new("bert");
    let words = |megabytes| {
        tuning.compress(Compression { megabytes, ..tuning.compression() }, "small")?;
        Ok(tuning.differences("small").column::<Vec<u32>>("words").unwrap().concat())
    };
    assert!(matches!(words(1e-3), Err(EncoderError::TooLarge { .. })));
    let (all, file) = (words(1.0).unwrap(), tuning.differences("small"));
    let floats = ["exact", "strengths", "sizes"].map(|it| file.column::<Vec<f32>>(it).unwrap());
    let packed = ["directions", "signs", "words"].map(|it| file.column::<Vec<u32>>(it).unwrap());
    let bytes = 4 * (floats.concat().concat().len() + packed.concat().concat().len());
    let fewer = words((bytes - 2) as f64 / 1e6).unwrap();
    assert_eq!(fewer.len(), all.len() - 1);
    assert!(fewer.iter().all(|word| all.contains(word)));
}
