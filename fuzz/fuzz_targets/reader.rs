//! Feeds arbitrary bytes to the parsers that are ours. The first byte picks the file's name and
//! the flags. Parquet, Arrow, xlsx and xls are their libraries' to parse, and are left out.

#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use bronca_input::{Format, InputError, LabelNeed, PostReader, ReadOptions};
use libfuzzer_sys::fuzz_target;
use tempfile::TempDir;

const NAMES: [&str; 4] = ["posts.txt", "posts.csv", "posts.json", "posts.ods"];
const BINARY: [&[u8]; 5] = [b"PAR1", b"ARROW1", b"\xff\xff", b"PK", b"\xd0\xcf"];

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

fuzz_target!(|data: &[u8]| {
    let Some((choice, content)) = data.split_first() else { return };
    if BINARY.iter().any(|magic| content.starts_with(magic)) {
        return;
    }
    if let Err(error) = read(*choice, content) {
        assert!(error.to_string().contains("posts."), "no file is named in: {error}");
    }
});

fn read(choice: u8, content: &[u8]) -> Result<(), InputError> {
    let flag = |bit: u8| choice >> bit & 1 == 1;
    let name = NAMES[usize::from(choice) % NAMES.len()];
    let path = FOLDER.path().join(name);
    let bytes = if name.ends_with("ods") { zipped(content) } else { content.to_vec() };
    std::fs::write(&path, bytes).unwrap();
    let options = ReadOptions {
        skip_bad_rows: flag(2),
        no_header: flag(3),
        text_column: flag(3).then(|| "column_1".to_owned()),
        format: flag(4).then_some(Format::Tsv),
        labels: flag(5).then(|| path.clone()),
        positive: flag(6).then(|| "1".to_owned()).into_iter().collect(),
        ..ReadOptions::default()
    };
    let mut reader = PostReader::open(&path, &options, LabelNeed::IfPresent)?;
    let columns = reader.empty_batch().others.schema();
    for posts in &mut reader {
        let posts = posts?;
        assert!(!posts.is_empty());
        assert_eq!(posts.others.schema(), columns);
        assert_eq!([posts.labels.len(), posts.others.num_rows()], [posts.len(); 2]);
        assert!(posts.ids.iter().chain(&posts.texts).all(|cell| cell.is_some()));
    }
    Ok(())
}

/// Enough of an ods to reach our measure of its size.
fn zipped(content: &[u8]) -> Vec<u8> {
    let stored = zip::write::SimpleFileOptions::default();
    let stored = stored.compression_method(zip::CompressionMethod::Stored);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("content.xml", stored).unwrap();
    archive.write_all(content).unwrap();
    archive.finish().unwrap().into_inner()
}
