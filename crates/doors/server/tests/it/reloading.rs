//! A new model in the served folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{INSULT, MODEL, SEVERAL_LABELS, Server, finish, serving};

const TAKEN_UP: &str = "now serving the new model";

/// A folder with a copy of `MODEL`, and what holds it.
fn folder_to_serve() -> (TempDir, PathBuf) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("served");
    copy(&MODEL, &folder);
    (scratch, folder)
}

fn copy(model: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for file in fs::read_dir(model).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
}

/// As `bronca train --out` does.
fn replace(folder: &Path, model: &Path) {
    let new = folder.with_extension("new");
    copy(model, &new);
    bronca_platform::replace_folder(&new, folder).unwrap();
}

fn verdict(server: &Server) -> Value {
    server.post("/v1/score", &json!({"text": INSULT})).json()
}

#[test]
fn every_request_is_answered_by_one_model_or_the_other() {
    let (_scratch, folder) = folder_to_serve();
    let server = Server::of(&folder);
    let (earlier, later) = (verdict(&server), verdict(&Server::of(&SEVERAL_LABELS)));
    let question = json!({"text": INSULT}).to_string();
    let in_flight = server.begin(&question);

    let ask_until_it_changes = || {
        let mut verdicts = (0..100_000).map(|_| verdict(&server));
        assert_eq!(verdicts.find(|verdict| *verdict != earlier).as_ref(), Some(&later));
    };
    thread::scope(|clients| {
        (0..3).for_each(|_| _ = clients.spawn(ask_until_it_changes));
        replace(&folder, &SEVERAL_LABELS);
    });
    assert_eq!(finish(in_flight, question).json(), earlier);
    assert_eq!(server.get("/v1/model").json()["generation"], 2);
}

#[test]
fn a_damaged_model_is_not_taken_up_until_it_is_whole() {
    let (_scratch, folder) = folder_to_serve();
    let mut server = Server::of(&folder);
    let earlier = verdict(&server);

    fs::copy(SEVERAL_LABELS.join("model.parquet"), folder.join("model.parquet")).unwrap();
    assert!(!server.log_until("the earlier model stays").contains(TAKEN_UP));
    assert_eq!(verdict(&server), earlier);
    server.get("/health").json();

    copy(&SEVERAL_LABELS, &folder);
    server.log_until(TAKEN_UP);
    assert!(verdict(&server)["mention"].is_boolean());
}

#[test]
fn the_flags_apply_to_the_new_model() {
    let (_scratch, folder) = folder_to_serve();
    let mut server = Server::spawn(&mut serving(&folder, "--threshold aggressive=0.125"));
    replace(&folder, &SEVERAL_LABELS);
    server.log_until(TAKEN_UP);
    assert_eq!(server.get("/v1/model").json()["heads"][1]["threshold"], 0.125);
}

#[cfg(unix)]
#[test]
fn a_link_may_be_pointed_at_another_model() {
    let scratch = tempfile::tempdir().unwrap();
    let [link, new] = ["served", "new"].map(|name| scratch.path().join(name));
    std::os::unix::fs::symlink(&*MODEL, &link).unwrap();
    let mut server = Server::of(&link);
    std::os::unix::fs::symlink(&*SEVERAL_LABELS, &new).unwrap();
    fs::rename(new, link).unwrap();
    server.log_until(TAKEN_UP);
    assert!(verdict(&server)["mention"].is_boolean());
}
