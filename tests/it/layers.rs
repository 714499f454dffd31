//! Imports run one way, as docs/contributing.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch::root;

/// Each folder of crates/, with the folders that its crates may import from.
const LAYERS: [(&str, &[&str]); 8] = [
    ("core", &["core"]),
    ("files", &["core", "files"]),
    ("language", &["core", "language"]),
    ("compute", &["core", "compute"]),
    ("members", &["core", "files", "language", "compute", "members"]),
    ("run", &["core", "files", "language", "compute", "members", "run"]),
    ("stages", &["core", "files", "language", "compute", "members", "run", "stages"]),
    ("doors", &["core", "files", "language", "compute", "members", "run", "stages", "doors"]),
];

/// It imports none of our crates, and any may import it.
const PLATFORM: &str = "bronca-platform";

/// In these layers, the one crate that its neighbours may import.
const SHARED: [(&str, &str); 2] = [("members", "bronca-member"), ("stages", "bronca-stage")];

struct Crate {
    layer: String,
    folder: PathBuf,
    imports: Vec<String>,
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn crates() -> BTreeMap<String, Crate> {
    let read = |folder: PathBuf| {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        let manifest: toml::Table = manifest.parse().unwrap();
        let imports = manifest.get("dependencies").and_then(toml::Value::as_table);
        let imports = imports.into_iter().flat_map(toml::Table::keys);
        let imports = imports.filter(|name| name.starts_with("bronca")).cloned().collect();
        let layer = folder.parent().unwrap().file_name().unwrap().display().to_string();
        (manifest["package"]["name"].as_str().unwrap().to_owned(), Crate { layer, folder, imports })
    };
    entries(&root().join("crates")).flat_map(|layer| entries(&layer)).map(read).collect()
}

fn compiled_into(name: &str, crates: &BTreeMap<String, Crate>) -> BTreeSet<String> {
    let imports = &crates[name].imports;
    imports.iter().flat_map(|import| compiled_into(import, crates)).chain(imports.clone()).collect()
}

fn source_of(path: &Path) -> String {
    if path.is_dir() {
        entries(path).map(|entry| source_of(&entry)).collect()
    } else {
        fs::read_to_string(path).unwrap()
    }
}

#[test]
fn a_crate_imports_only_from_its_own_layer_and_those_below() {
    let (crates, layers) = (crates(), BTreeMap::from(LAYERS));
    for (name, Crate { layer, imports, .. }) in &crates {
        for import in imports {
            let from = crates[import].layer.as_str();
            let is_allowed = layers[layer.as_str()].contains(&from) || import == PLATFORM;
            assert!(is_allowed, "{name} imports {import}");
        }
    }
    assert!(crates[PLATFORM].imports.is_empty());
}

#[test]
fn no_stage_holds_a_stage_and_no_member_a_member() {
    let crates = crates();
    for (layer, shared) in SHARED {
        for (name, _) in crates.iter().filter(|(_, own)| own.layer == layer) {
            for import in compiled_into(name, &crates) {
                assert!(
                    crates[&import].layer != layer || import == shared,
                    "{name} holds {import}"
                );
            }
        }
    }
}

#[test]
fn a_door_uses_only_the_arguments_and_the_run_of_a_stage() {
    let mut uses = 0;
    for (name, door) in crates().iter().filter(|(_, own)| own.layer == "doors") {
        for after in source_of(&door.folder.join("src")).split("bronca_stage_").skip(1) {
            let (_, item) = after.split_once("::").unwrap();
            assert!(item.starts_with("Args") || item.starts_with("run("), "{name}: {item:.40}");
            uses += 1;
        }
    }
    assert!(uses > 0);
}

#[test]
fn a_trainer_holds_no_other_kind_of_member() {
    let crates = crates();
    for kind in ["svm", "rnn", "encoder"] {
        let held = compiled_into(&format!("bronca-stage-train-{kind}"), &crates);
        let members = held.iter().filter(|&import| crates[import].layer == "members");
        let expected = [format!("bronca-{kind}"), "bronca-member".to_owned()];
        assert_eq!(BTreeSet::from_iter(members), BTreeSet::from_iter(&expected));
    }
}
