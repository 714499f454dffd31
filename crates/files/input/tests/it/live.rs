//! A pipe's posts are handed on while it stays open. A reader that waited would hang these tests.

use std::io::Write;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::time::Duration;

use bronca_input::{LabelNeed, PostReader, ReadOptions};

use crate::exports::export;
use crate::support::*;

/// Each piece is sent only once the post before it has been read. Gives the remarks.
#[track_caller]
fn assert_streams(flags: &[&str], pieces: [&str; 3]) -> String {
    let (source, mut sink) = std::io::pipe().unwrap();
    let path = PathBuf::from(format!("/dev/fd/{}", source.as_raw_fd()));
    let options = ReadOptions { is_live: true, ..options(flags) };
    let mut reader = None;
    for (piece, post) in pieces.into_iter().zip(["uno", "año", "tres"]) {
        sink.write_all(piece.as_bytes()).unwrap();
        let open = || PostReader::open(&path, &options, LabelNeed::IfPresent).unwrap();
        let posts = reader.get_or_insert_with(open).next().unwrap().unwrap();
        assert_eq!(Vec::from_iter(posts.texts.iter().flatten().map(str::trim)), [post]);
    }
    drop(sink);
    let mut reader = reader.unwrap();
    assert!(reader.next().is_none());
    reader.remarks().concat()
}

#[test]
fn a_post_does_not_wait_for_the_next_or_for_its_end() {
    assert_streams(&["--format", "lines"], ["uno\n", "año\ntr", "es\n"]);
    assert_streams(&[], ["uno\r\na", "ño\r\n", "tres\r\n"]);
    assert_streams(&[], ["id,text\n1,uno\n", "2,año\n3,\"tres\n", "\"\n"]);
    assert_streams(&[], ["13/2/25, 21:06 - Ana: uno\n", "13/2/25, 21:07 - Ana: año\n", "tres\n"]);
}

#[test]
fn a_late_key_or_a_new_type_stops_no_stream() {
    let pieces = [
        "{\"text\":\"uno\",\"n\":1}\n\n",
        "{\"text\":\"año\",\"n\":[\"x\"]}\n{\"text\":",
        "\"tres\",\"nota\":1}\n",
    ];
    assert!(assert_streams(&[], pieces).contains("\"nota\""));
}

#[test]
fn a_stream_may_begin_with_events_that_are_not_posts() {
    let events = std::fs::read_to_string(export("bluesky-jetstream.jsonl")).unwrap();
    let (deletion, posts) = events.split_once('\n').unwrap();
    let (source, mut sink) = std::io::pipe().unwrap();
    let path = PathBuf::from(format!("/dev/fd/{}", source.as_raw_fd()));
    let options = ReadOptions { is_live: true, ..options(&[]) };
    writeln!(sink, "{deletion}").unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            // Long enough for the reader to have looked at the first line alone.
            std::thread::sleep(Duration::from_millis(200));
            sink.write_all(posts.as_bytes()).unwrap();
        });
        let read = drain(PostReader::open(&path, &options, LabelNeed::Ignored).unwrap());
        assert_eq!(read.unwrap().other("author"), ["beto", "ana"]);
    });
}
