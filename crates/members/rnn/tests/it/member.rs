//! The member, from raw text to its files and back.

use std::path::Path;

use bronca_artifact::{ModelFolder, ModelWriter, Origin, Owner};
use bronca_device::DeviceChoice;
use bronca_member::{Member, Trained, Training};
use bronca_recipe::Recipe;
use bronca_rnn::KIND;
use bronca_task::{LabelledPosts, Labels, Margins, Task, Unobserved};

const RECIPE: &str = "[balance]\nmethod = 'smote'\n[embed]\ndimensions = 8\nepochs = 2\n\
    [train-rnn]\nunits = 6\ndense_units = 7\nepochs = 2";

fn posts() -> (Vec<String>, Labels) {
    let mut labels = Labels::new(&Task::classes(["sol", "mar", "monte"]).unwrap());
    let classes = (0..60).map(|row| row % 5 % 3);
    classes.clone().for_each(|class| labels.push_class(Some(class)));
    let text = |(row, class): (usize, usize)| {
        format!("vamos al {} con amig{}", labels.task().heads()[class], "o".repeat(1 + row % 2))
    };
    (classes.enumerate().map(text).collect(), labels)
}

fn train() -> Trained {
    let (texts, labels) = posts();
    let (texts, groups) =
        (&Vec::from_iter(texts.iter().map(String::as_str)), Vec::from_iter(0..60));
    let training = Training {
        posts: LabelledPosts { texts, labels: &labels, groups: &groups },
        unlabelled: &["vamos con Zutanito", "RT @ana: vamos con Zutanito"],
        vectors: None,
        shared: None,
        device: DeviceChoice::Cpu,
        seed: 0,
        observer: &Unobserved,
    };
    let fitted = (KIND.fit)(&Recipe::parse("tiny", RECIPE).unwrap(), training).unwrap();
    Trained::of(fitted, &labels, Origin::default())
}

fn open(folder: &Path) -> Result<Box<dyn Member>, String> {
    (KIND.open)(&ModelFolder::open(folder).unwrap(), Owner::Member(0)).map_err(|it| it.to_string())
}

fn margins(member: Box<dyn Member>, texts: &[&str]) -> Margins {
    member.into_scorer(DeviceChoice::Cpu, &Unobserved).unwrap().margins(texts).unwrap()
}

#[test]
fn a_member_scores_alike_fresh_opened_and_saved_again() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    let mut trained = train();
    trained.save(ModelWriter::create(&first).unwrap()).unwrap();
    let fresh = std::mem::replace(&mut trained.members[0], open(&first).unwrap());
    trained.save(ModelWriter::create(&second).unwrap()).unwrap();
    assert_eq!(trained.evidence().epochs.len(), 2);

    let texts = ["vamos al mar", "con Zutanito", "nunca visto", ""];
    let expected = margins(fresh, &texts);
    assert_eq!(expected.dim(), (4, 3));
    assert_eq!(margins(open(&first).unwrap(), &texts), expected);
    assert_eq!(margins(open(&second).unwrap(), &texts), expected);
}

#[test]
fn a_network_with_other_heads_than_its_model_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut trained = train();
    trained.origin.task = Task::labels(["sol", "mar", "monte"]).unwrap();
    trained.save(ModelWriter::create(&folder.path().join("model")).unwrap()).unwrap();
    let error = open(&folder.path().join("model")).map(drop).unwrap_err();
    assert!(error.contains("does not fit the model's labels"), "{error}");
}

#[test]
fn networks_of_format_1_give_their_scores() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/models/format-1");
    for name in ["gru", "cnn"] {
        let folder = ModelFolder::open(&stored.join(name)).unwrap();
        let calibration: bronca_calibration::Calibration = folder.load(Owner::Model).unwrap();
        let lines = std::fs::read_to_string(stored.join(name).with_extension("jsonl")).unwrap();
        let rows: Vec<serde_json::Value> =
            lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let texts = Vec::from_iter(rows.iter().map(|row| row["text"].as_str().unwrap()));
        let scores = calibration.scores(&margins(open(&stored.join(name)).unwrap(), &texts));
        for (row, found) in rows.iter().zip(scores.probabilities) {
            // Another processor rounds its products otherwise.
            assert!((found - row["probability"].as_f64().unwrap()).abs() < 0.02, "{name}: {row}");
        }
    }
}
