use std::fs;
use std::path::PathBuf;

use bronca_hub::{Hub, HubError};
use tempfile::TempDir;

use crate::mock::Mock;

const NAME: &str = "ana/modelo";
const MAIN: &str = "1111111111111111111111111111111111111111";
const CONVERTED: &str = "2222222222222222222222222222222222222222";
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// Of "abc", from FIPS 180-2.
const SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

struct Scene {
    hub: Mock,
    storage: Mock,
    home: TempDir,
}

impl Scene {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let scene = Self { hub: Mock::start(), storage: Mock::start(), home };
        scene.publish("main", MAIN);
        scene
    }

    /// As the real hub does: small files by a redirect within it, weights by one to other storage.
    fn publish(&self, revision: &str, commit: &str) {
        let commit_header = format!("x-repo-commit: {commit}");
        let small = [commit_header.clone(), "location: /small".to_owned()];
        let large = [
            commit_header,
            format!("location: http://localhost:{}/weights", self.storage.port),
            format!("x-linked-etag: \"{SHA256}\""),
            "x-linked-size: 3".to_owned(),
        ];
        for revision in [revision, commit] {
            for (file, headers) in FILES.into_iter().zip([&small[..], &small, &large]) {
                self.hub.serve(&format!("/{NAME}/resolve/{revision}/{file}"), 307, headers, "");
            }
        }
        self.hub.serve("/small", 200, &[], "{}");
        self.storage.serve("/weights", 200, &[], "abc");
    }

    fn client(&self, offline: &str) -> Hub {
        Hub::from_variables(|name| match name {
            "HF_ENDPOINT" => Some(format!("http://127.0.0.1:{}/", self.hub.port)),
            "HF_HOME" => Some(self.home.path().display().to_string()),
            "HF_TOKEN" => Some("made-up".to_owned()),
            "HF_HUB_OFFLINE" => Some(offline.to_owned()),
            _ => None,
        })
    }

    fn fetch(&self, name: &str) -> Result<PathBuf, HubError> {
        self.client("").plan(name)?.fetch(&mut |_| true)
    }

    fn snapshot(&self, commit: &str) -> PathBuf {
        self.home.path().join("hub/models--ana--modelo/snapshots").join(commit)
    }
}

#[test]
fn a_plan_says_what_it_will_download_and_a_second_needs_no_request() {
    let scene = Scene::new();
    let plan = scene.client("").plan(NAME).unwrap();
    assert_eq!(plan.bytes(), 7);
    assert!(FILES.iter().all(|file| plan.to_string().contains(file)), "{plan}");
    assert!(scene.hub.requests().iter().all(|request| request.starts_with("HEAD")));

    let mut last = 0;
    let folder = plan.fetch(&mut |done| std::mem::replace(&mut last, done) < done).unwrap();
    assert_eq!((last, &folder), (7, &scene.snapshot(MAIN)));
    assert_eq!(
        FILES.map(|file| fs::read_to_string(folder.join(file)).unwrap()),
        ["{}", "{}", "abc"]
    );

    scene.hub.requests();
    assert_eq!(scene.fetch(NAME).unwrap(), folder);
    assert_eq!(scene.fetch(folder.to_str().unwrap()).unwrap(), folder);
    assert_eq!(scene.hub.requests(), [""; 0]);
}

#[test]
fn the_token_goes_to_the_hub_alone() {
    let scene = Scene::new();
    scene.fetch(NAME).unwrap();
    assert!(scene.hub.requests().iter().all(|request| request.contains("Bearer made-up")));
    let [to_storage] = &scene.storage.requests()[..] else { panic!("one request is expected") };
    assert!(!to_storage.contains("made-up"));
}

#[test]
fn a_cut_altered_or_stopped_download_is_never_kept() {
    let scene = Scene::new();
    let kept = || fs::read_dir(scene.snapshot(MAIN)).unwrap().count();
    let announced = ["content-length: 3".to_owned()];
    for (headers, body) in [(&announced[..], "ab"), (&[], "ab"), (&[], "abcd"), (&[], "abd")] {
        scene.storage.serve("/weights", 200, headers, body);
        assert!(matches!(scene.fetch(NAME), Err(HubError::Transfer { .. })), "{body}");
        assert_eq!(kept(), 2);
    }
    scene.publish("main", MAIN);
    let plan = scene.client("").plan(NAME).unwrap();
    assert!(matches!(plan.fetch(&mut |_| false), Err(HubError::Stopped)));
    assert_eq!((kept(), plan.bytes()), (2, 3));
    plan.fetch(&mut |_| true).unwrap();
    assert_eq!(kept(), 3);
}

#[test]
fn an_existing_cache_serves_its_main_branch_offline() {
    let scene = Scene::new();
    assert!(matches!(scene.client("1").plan(NAME), Err(HubError::Offline(_))));
    for commit in [MAIN, CONVERTED] {
        fs::create_dir_all(scene.snapshot(commit)).unwrap();
        FILES.iter().for_each(|file| fs::write(scene.snapshot(commit).join(file), "").unwrap());
    }
    let references = scene.home.path().join("hub/models--ana--modelo/refs");
    fs::create_dir(&references).unwrap();
    fs::write(references.join("main"), CONVERTED).unwrap();
    let folder = scene.client("1").plan(NAME).unwrap().fetch(&mut |_| true).unwrap();
    assert_eq!(folder, scene.snapshot(CONVERTED));
    assert_eq!(scene.hub.requests(), [""; 0]);
}

#[test]
fn older_weights_come_from_the_converter_s_pull_request_or_get_a_remedy() {
    let scene = Scene::new();
    scene.hub.serve(&format!("/{NAME}/resolve/{MAIN}/model.safetensors"), 404, &[], "");
    scene.publish("refs%2Fpr%2F4", CONVERTED);
    let propose = |author: &str| {
        let list =
            format!(r#"{{"discussions": [{{"num": 4, "author": {{"name": "{author}"}}}}]}}"#);
        scene.hub.serve(&format!("/api/models/{NAME}/discussions"), 200, &[], &list);
    };
    propose("stranger");
    let message = scene.fetch(NAME).unwrap_err().to_string();
    assert!(message.contains("no model.safetensors") && message.contains("save_pretrained"));
    propose("SFconvertbot");
    assert_eq!(scene.fetch(NAME).unwrap(), scene.snapshot(CONVERTED));
}

#[test]
fn bad_names_and_answers_are_refused() {
    let scene = Scene::new();
    for name in ["", "../no-such", "/no/such", "a/b/c", "a/b?c", "a b", "a/'b'"] {
        assert!(matches!(scene.fetch(name), Err(HubError::Name(_))), "{name}");
    }
    assert_eq!(scene.hub.requests(), [""; 0]);
    assert!(matches!(scene.fetch("ana/otro"), Err(HubError::Refused { status: 404, .. })));

    scene.hub.serve(&format!("/{NAME}/resolve/{MAIN}/tokenizer.json"), 404, &[], "");
    assert!(matches!(scene.fetch(NAME), Err(HubError::Lacks { file: "tokenizer.json", .. })));
    scene.publish("main", "../../elsewhere");
    assert!(matches!(scene.fetch(NAME), Err(HubError::Transfer { .. })));
    assert_eq!(fs::read_dir(scene.home.path()).unwrap().count(), 0);
}
