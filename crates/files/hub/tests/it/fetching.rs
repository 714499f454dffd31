use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use bronca_hub::{Hub, HubError};
use bronca_task::{Failure, Observer, Unobserved};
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

    fn client(&self, variables: &[(&str, &str)]) -> Hub {
        let hub = Hub::from_variables(|name| match name {
            "HF_ENDPOINT" => Some(format!("http://127.0.0.1:{}/", self.hub.port)),
            "HF_HOME" => Some(self.home.path().display().to_string()),
            _ => variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned()),
        });
        hub.with_first_wait(Duration::ZERO)
    }

    fn fetch(&self, name: &str) -> Result<PathBuf, HubError> {
        self.client(&[]).fetch(name, &Unobserved)
    }

    fn weights(&self) -> Option<String> {
        fs::read_to_string(self.snapshot(MAIN).join(FILES[2])).ok()
    }

    /// The next download of the weights is cut after these bytes of three.
    fn cut_after(&self, start: &str) {
        self.storage.serve_first("/weights", 200, &["content-length: 3".to_owned()], start);
    }

    fn snapshot(&self, commit: &str) -> PathBuf {
        self.home.path().join("hub/models--ana--modelo/snapshots").join(commit)
    }
}

/// Writes down all that it hears, and may stop the work.
#[derive(Default)]
struct Listener {
    heard: Mutex<Vec<String>>,
    stops_at: Option<u64>,
}

impl Observer for Listener {
    fn progress(&self, _: &str, done: u64, total: Option<u64>) -> Result<(), Failure> {
        self.note(&format!("{done} of {}", total.unwrap()));
        if self.stops_at == Some(done) { Err("stopped".into()) } else { Ok(()) }
    }

    fn note(&self, message: &str) {
        self.heard.lock().unwrap().push(message.to_owned());
    }
}

#[test]
fn a_fetch_says_what_it_will_download_and_a_second_needs_no_request() {
    let (scene, listener) = (Scene::new(), Listener::default());
    let folder = scene.client(&[]).fetch(NAME, &listener).unwrap();
    let heard = listener.heard.into_inner().unwrap();
    assert!(FILES.iter().all(|file| heard[0].contains(file)), "{heard:?}");
    assert_eq!(heard[1..], ["2 of 7", "4 of 7", "7 of 7"]);
    assert_eq!(folder, scene.snapshot(MAIN));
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
fn the_token_comes_from_the_environment_or_a_login_and_goes_to_the_hub_alone() {
    let elsewhere = tempfile::NamedTempFile::new().unwrap();
    fs::write(&elsewhere, "moved").unwrap();
    for (variable, token) in [
        (("HF_TOKEN", "made-up"), Some("made-up")),
        (("HF_TOKEN", ""), Some("saved")),
        (("HF_TOKEN_PATH", elsewhere.path().to_str().unwrap()), Some("moved")),
        (("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1"), None),
    ] {
        let scene = Scene::new();
        fs::write(scene.home.path().join("token"), "saved\n").unwrap();
        scene.client(&[variable]).fetch(NAME, &Unobserved).unwrap();
        for request in scene.hub.requests() {
            let sent = request.lines().find_map(|line| line.strip_prefix("authorization: Bearer "));
            assert_eq!(sent, token);
        }
        let [to_storage] = &scene.storage.requests()[..] else { panic!("one request is expected") };
        assert!(!to_storage.contains("Bearer"));
    }
}

#[test]
fn a_short_long_or_altered_download_never_gets_its_name() {
    let announced = ["content-length: 3".to_owned()];
    for (headers, body) in [(&announced[..], "ab"), (&[], "ab"), (&[], "abcd"), (&[], "abd")] {
        let scene = Scene::new();
        scene.storage.serve("/weights", 200, headers, body);
        assert!(matches!(scene.fetch(NAME), Err(HubError::Transfer { .. })), "{body}");
        assert_eq!(scene.weights(), None);

        scene.publish("main", MAIN);
        scene.fetch(NAME).unwrap();
        assert_eq!(scene.weights().unwrap(), "abc");
        assert_eq!(fs::read_dir(scene.snapshot(MAIN)).unwrap().count(), FILES.len());
    }
}

#[test]
fn a_cut_download_goes_on_where_it_was_whether_or_not_the_server_knows_ranges() {
    for (status, rest) in [(206, "bc"), (200, "abc")] {
        let scene = Scene::new();
        scene.storage.serve("/weights", status, &[], rest);
        scene.cut_after("a");
        scene.fetch(NAME).unwrap();
        assert_eq!(scene.weights().unwrap(), "abc");
        let [first, second] = &scene.storage.requests()[..] else { panic!("two are expected") };
        assert!(!first.contains("range") && second.contains("range: bytes=1-"), "{second}");
    }
}

#[test]
fn a_later_run_goes_on_with_a_stopped_download_and_waits_for_one_in_progress() {
    let (scene, stopper) = (Scene::new(), Listener { stops_at: Some(6), ..Listener::default() });
    scene.storage.serve("/weights", 206, &[], "c");
    scene.cut_after("ab");
    assert!(matches!(scene.client(&[]).fetch(NAME, &stopper), Err(HubError::Observer(_))));
    assert_eq!(scene.weights(), None);

    let other_run = fs::File::open(scene.snapshot(MAIN).join("model.safetensors.incomplete"));
    other_run.as_ref().unwrap().lock().unwrap();
    scene.storage.requests();
    let (notes, heard) = mpsc::channel();
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| scene.client(&[]).fetch(NAME, &Relay(notes)));
        assert!(heard.iter().any(|note| note.starts_with("waiting for another run")));
        assert!(scene.storage.requests().is_empty());
        drop(other_run);
        waiting.join().unwrap().unwrap();
    });
    assert_eq!(scene.weights().unwrap(), "abc");
}

struct Relay(mpsc::Sender<String>);

impl Observer for Relay {
    fn note(&self, message: &str) {
        self.0.send(message.to_owned()).unwrap();
    }
}

#[test]
fn a_commit_is_announced_and_fetched_once_wherever_the_branch_has_gone() {
    let scene = Scene::new();
    scene.publish("main", CONVERTED);
    let latest = scene.fetch(NAME).unwrap();
    assert_eq!(Hub::commit_of(NAME, &latest).unwrap(), CONVERTED);
    let offline = scene.client(&[("HF_HUB_OFFLINE", "1")]).fetch_commit(NAME, MAIN, &Unobserved);
    assert!(matches!(offline, Err(HubError::Offline(_))));

    for is_first in [true, false] {
        scene.hub.requests();
        let (notes, heard) = mpsc::channel();
        let folder = scene.client(&[]).fetch_commit(NAME, MAIN, &Relay(notes)).unwrap();
        assert_eq!(folder, scene.snapshot(MAIN));
        assert_eq!(heard.iter().count(), usize::from(is_first));
        assert_eq!(scene.hub.requests().is_empty(), !is_first);
    }
    let outside = scene.client(&[]).fetch_commit(NAME, "../..", &Unobserved);
    assert!(matches!(outside, Err(HubError::Name(_))));
}

#[test]
fn a_failing_request_is_made_five_times_and_a_refused_one_once() {
    let scene = Scene::new();
    for status in [500, 502, 503, 429] {
        scene.hub.serve_first(&format!("/{NAME}/resolve/main/config.json"), status, &[], "");
        scene.storage.serve_first("/weights", status, &[], "");
    }
    scene.fetch(NAME).unwrap();

    for (status, requests) in [(503, 5), (401, 1)] {
        scene.hub.requests();
        scene.hub.serve("/ana/otro/resolve/main/config.json", status, &[], "");
        assert!(scene.fetch("ana/otro").unwrap_err().to_string().contains(&status.to_string()));
        assert_eq!(scene.hub.requests().len(), requests);
    }
}

#[test]
fn an_existing_cache_serves_its_main_branch_offline() {
    let scene = Scene::new();
    let offline = scene.client(&[("HF_HUB_OFFLINE", "1")]);
    assert!(matches!(offline.fetch(NAME, &Unobserved), Err(HubError::Offline(_))));
    for commit in [MAIN, CONVERTED] {
        fs::create_dir_all(scene.snapshot(commit)).unwrap();
        FILES.iter().for_each(|file| fs::write(scene.snapshot(commit).join(file), "").unwrap());
    }
    let references = scene.home.path().join("hub/models--ana--modelo/refs");
    fs::create_dir(&references).unwrap();
    fs::write(references.join("main"), CONVERTED).unwrap();
    let folder = offline.fetch(NAME, &Unobserved).unwrap();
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
