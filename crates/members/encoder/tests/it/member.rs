//! The encoder through the interface that every member has.

use std::path::Path;

use bronca_artifact::{ModelFolder, ModelWriter, Origin, Owner};
use bronca_device::DeviceChoice;
use bronca_encoder::KIND;
use bronca_member::{Member, Training};
use bronca_recipe::Recipe;
use bronca_task::{Failure, LabelledPosts, Task, Unobserved};

use crate::cases::{Exercise, bits, fixture};
use crate::heads::of_classes;

fn fit(rows: &Exercise) -> Box<dyn Member> {
    let keys = "max_layers = 1\nepochs = 1\nprimer_epochs = 0\ncounterexamples = 0.0";
    let recipe = format!("[train-encoder]\nmodel = {:?}\n{keys}", fixture("bert"));
    let training = Training {
        posts: LabelledPosts { texts: &rows.texts(), labels: &rows.labels, groups: &rows.groups },
        unlabelled: &[],
        vectors: None,
        shared: None,
        device: DeviceChoice::Cpu,
        seed: 0,
        observer: &Unobserved,
    };
    (KIND.fit)(&Recipe::parse("tiny", &recipe).unwrap(), training).unwrap().member
}

fn save_and_open(
    member: &dyn Member,
    task: &Task,
    path: &Path,
) -> Result<Box<dyn Member>, Failure> {
    let mut model = ModelWriter::create(path)?;
    let owner = model.add_member(member.kind(), vec![1.0; task.width()]);
    member.save(&mut model, owner)?;
    model.commit(&Origin { task: task.clone(), ..Origin::new("test") })?;
    (KIND.open)(&ModelFolder::open(path)?, Owner::Member(0))
}

#[test]
fn a_saved_encoder_and_a_copy_of_that_score_the_same() {
    let texts = ["eres de la casa", "", "palabras que el entrenamiento nunca vio", "eres😡★"];
    for rows in [Exercise::new(48, 0), of_classes(48, 0)] {
        let (fresh, scratch) = (fit(&rows), tempfile::tempdir().unwrap());
        let saved = save_and_open(&*fresh, rows.task(), &scratch.path().join("saved")).unwrap();
        let copy = save_and_open(&*saved, rows.task(), &scratch.path().join("copy")).unwrap();
        let [fresh, saved, copy] = [fresh, saved, copy].map(|member| {
            member.into_scorer(DeviceChoice::Cpu, &Unobserved).unwrap().margins(&texts).unwrap()
        });
        assert_eq!(fresh.dim(), (texts.len(), rows.task().width()));
        assert_eq!([bits(&saved), bits(&copy)], [bits(&fresh), bits(&fresh)]);
    }
}

#[test]
fn an_encoder_with_other_heads_than_its_model_is_refused() {
    let (member, scratch) = (fit(&of_classes(48, 0)), tempfile::tempdir().unwrap());
    let opened = save_and_open(&*member, &Task::default(), &scratch.path().join("model"));
    assert!(opened.err().unwrap().to_string().contains("head.weight"));
}
