//! A failed write says why, and damages nothing.

use std::error::Error;
use std::fs;
use std::io::{self, Read};
use std::process::{Command, Stdio};

use bronca_input::Posts;
use bronca_output::ScoreWriter;
use bronca_task::Task;

use crate::support::*;

#[test]
fn an_unfinished_write_leaves_the_earlier_file_and_nothing_else() {
    let posts = Posts::from_texts(vec!["hola".into()]);
    for extension in EXTENSIONS {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scores").with_extension(extension);
        fs::write(&path, "antes").unwrap();
        let mut writer = ScoreWriter::create(Some(&path), &posts, &Task::default()).unwrap();
        writer.write(&posts, &scores(&Task::default(), 1, 0.5)).unwrap();
        assert!(writer.write(&posts, &scores(&Task::default(), 0, 0.5)).is_err());
        drop(writer);
        assert_eq!(fs::read_to_string(&path).unwrap(), "antes");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn an_unknown_extension_and_a_post_too_long_for_excel_are_explained() {
    let folder = tempfile::tempdir().unwrap();
    let posts = Posts::from_texts(vec!["hola".into(), "a".repeat(40_000)]);
    let message = |name| write(&folder.path().join(name), &posts).unwrap_err().to_string();
    assert!(message("scores.doc").contains(".csv, .tsv"));
    assert!(message("scores.xlsx").contains("scores.xlsx: post 2"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

/// Runs itself again as a child, whose standard output it closes after the header.
#[test]
fn standard_output_has_no_mark_and_a_closed_pipe_can_be_recognised() {
    const CHILD: &str = "BRONCA_TEST_WRITES_TO_A_PIPE";
    const RECOGNISED: i32 = 42;
    if std::env::var_os(CHILD).is_some() {
        let posts = Posts::from_texts(vec!["hola".into()]);
        let mut writer = ScoreWriter::create(None, &posts, &Task::default()).unwrap();
        let error =
            std::iter::repeat_with(|| writer.write(&posts, &scores(&Task::default(), 1, 0.5)));
        let error = error.filter_map(Result::err).next().unwrap();
        let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
        assert_eq!(cause.map(io::Error::kind), Some(io::ErrorKind::BrokenPipe));
        std::process::exit(RECOGNISED);
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg("a_closed_pipe_can_be_recognised").env(CHILD, "1").stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut start = String::new();
    child.stdout.take().unwrap().take(1000).read_to_string(&mut start).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(RECOGNISED));
    assert!(start.contains("id,text,probability,aggressive\n1,hola,0.5,true\n"), "{start}");
    assert!(!start.contains('\u{feff}'));
}
