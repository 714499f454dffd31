//! The same promises on every system. scripts/test-platforms runs these on the others.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use bronca_platform::{FileId, Lock, Readers, nvidia, read_exact_at, rename, replace_folder};

fn names_in(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|it| it.unwrap().file_name().display().to_string());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

fn is_held<T>(attempt: std::io::Result<T>) -> bool {
    attempt.is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

#[test]
fn a_lock_keeps_a_second_run_out_until_it_is_dropped() {
    let scratch = tempfile::tempdir().unwrap();
    let (file, folder) = (scratch.path().join("año"), scratch.path().join("folder"));
    let held = (
        Lock::new_file(&file, Readers::Usual).unwrap(),
        Lock::new_folder(&folder).unwrap(),
        Lock::folder(scratch.path()).unwrap(),
    );
    assert!(is_held(Lock::new_file(&file, Readers::Usual)));
    assert!(is_held(Lock::new_folder(&folder)));
    assert!(is_held(Lock::folder(scratch.path())));
    drop(held);
    Lock::folder(scratch.path()).unwrap();
    assert_eq!(names_in(scratch.path()), ["año", "folder"]);
}

#[test]
fn a_locked_file_replaces_its_target_and_can_be_read_at_once() {
    let scratch = tempfile::tempdir().unwrap();
    let (new, target) = (scratch.path().join("new"), scratch.path().join("target"));
    fs::write(&target, "earlier").unwrap();
    let (_lock, mut file) = Lock::new_file(&new, Readers::Usual).unwrap();
    file.write_all(b"later").unwrap();
    rename(&new, &target).unwrap();
    assert_eq!(fs::read_to_string(&target).unwrap(), "later");
}

#[test]
fn a_locked_folder_replaces_its_target_and_nothing_else_is_left() {
    let scratch = tempfile::tempdir().unwrap();
    let (new, target) = (scratch.path().join(".model.partial"), scratch.path().join("model"));
    for name in ["first", "second"] {
        let lock = Lock::new_folder(&new).unwrap();
        fs::write(new.join(name), "").unwrap();
        replace_folder(&new, &target).unwrap();
        drop(lock);
        assert_eq!(names_in(&target), [name]);
        assert_eq!(names_in(scratch.path()), ["model"]);
    }
}

#[test]
fn a_killed_run_frees_its_lock_and_the_next_clears_what_it_left() {
    const NAME: &str = "a_killed_run_frees_its_lock_and_the_next_clears_what_it_left";
    if let Some(folder) = std::env::var_os("FOLDER_TO_HOLD") {
        let _lock = Lock::new_folder(folder.as_ref()).unwrap();
        fs::write(Path::new(&folder).join("half"), "").unwrap();
        eprintln!("holding");
        std::io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("partial");
    let mut holder = Command::new(std::env::current_exe().unwrap());
    holder.args([NAME, "--nocapture"]).env("FOLDER_TO_HOLD", &folder);
    holder.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut holder = holder.spawn().unwrap();
    let mut said = BufReader::new(holder.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap() == "holding"));
    assert!(is_held(Lock::new_folder(&folder)));

    holder.kill().unwrap();
    holder.wait().unwrap();
    Lock::new_folder(&folder).unwrap();
    assert!(names_in(&folder).is_empty());
    assert_eq!(names_in(scratch.path()), ["partial"]);
}

#[test]
fn threads_read_one_file_each_at_its_own_place() {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&Vec::from_iter(0..=u8::MAX)).unwrap();
    let read_all = |file: &File| {
        for start in 0..u8::MAX {
            let mut pair = [0; 2];
            read_exact_at(file, &mut pair, start.into()).unwrap();
            assert_eq!(pair, [start, start + 1]);
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| read_all(&file)))));
    let past_the_end = read_exact_at(&file, &mut [0; 2], u8::MAX.into());
    assert_eq!(past_the_end.unwrap_err().kind(), ErrorKind::UnexpectedEof);
}

#[test]
fn a_file_is_the_same_under_another_name_and_its_copy_is_not() {
    let scratch = tempfile::tempdir().unwrap();
    let [file, link, copy] = ["file", "link", "copy"].map(|name| scratch.path().join(name));
    fs::write(&file, "hola").unwrap();
    fs::hard_link(&file, &link).unwrap();
    fs::copy(&file, &copy).unwrap();
    let id = FileId::of_input(&file).unwrap();
    assert_eq!(id, FileId::of_output(&link).unwrap());
    assert_ne!(id, FileId::of_output(&copy).unwrap());
    assert_eq!(FileId::of_input(scratch.path()), None);
}

#[test]
fn nvrtc_is_found_where_its_wheel_puts_it() {
    let prefix = tempfile::tempdir().unwrap();
    let (wheel, builtins) = match cfg!(windows) {
        true => ("Lib/site-packages/nvidia/cuda_nvrtc/bin", "nvrtc-builtins64_129.dll"),
        false => {
            ("lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib", "libnvrtc-builtins.so.12.9")
        }
    };
    let wheel = prefix.path().join(wheel);
    fs::create_dir_all(&wheel).unwrap();
    let (nvrtc, builtins) = (wheel.join(nvidia::NVRTC[1]), wheel.join(builtins));
    for library in [&nvrtc, &builtins] {
        fs::write(library, "").unwrap();
    }
    assert_eq!(nvidia::nvrtc_builtins(&nvrtc), [builtins]);
    assert_eq!(nvidia::nvrtc_under(prefix.path()), [nvrtc]);
}
