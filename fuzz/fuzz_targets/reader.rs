//! Feeds arbitrary bytes to the parsers that are ours. The first byte picks the file's name and
//! the flags. A zip gets two files of them. Parquet, Arrow, xlsx and xls are their libraries' to
//! parse, and are left out.

#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use bronca_input::{
    Format, InputError, LabelNeed, PostReader, ReadOptions, TimeColumn, UnpackLimit,
};
use libfuzzer_sys::fuzz_target;
use tempfile::TempDir;

const NAMES: [&str; 5] = ["posts.txt", "posts.csv", "posts.json", "posts.ods", "posts.zip"];
const BINARY: [&[u8]; 5] = [b"PAR1", b"ARROW1", b"\xff\xff", b"PK", b"\xd0\xcf"];

/// Between the two files of a zip.
const PARTING: u8 = 1;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

fuzz_target!(|data: &[u8]| {
    let Some((choice, content)) = data.split_first() else { return };
    if content.split(|byte| *byte == PARTING).any(is_binary) {
        return;
    }
    let mut times = TimeColumn::new(None);
    times.extend(String::from_utf8_lossy(content).lines());
    times.finish();
    if let Err(error) = read(*choice, content) {
        assert!(error.to_string().contains("posts."), "no file is named in: {error}");
    }
});

fn is_binary(content: &[u8]) -> bool {
    BINARY.iter().any(|magic| content.starts_with(magic))
}

fn read(choice: u8, content: &[u8]) -> Result<(), InputError> {
    let flag = |bit: u8| choice >> bit & 1 == 1;
    let name = NAMES[usize::from(choice) % NAMES.len()];
    let path = FOLDER.path().join(name);
    let bytes = match name {
        // Enough of an ods to reach our measure of its size.
        "posts.ods" => zipped([("content.xml", content)]),
        "posts.zip" => {
            zipped(["a.txt", "b.csv"].into_iter().zip(content.split(|it| *it == PARTING)))
        }
        _ => content.to_vec(),
    };
    std::fs::write(&path, bytes).unwrap();
    let options = ReadOptions {
        skip_bad_rows: flag(2),
        no_header: flag(3),
        text_column: flag(3).then(|| if flag(7) { "data.text" } else { "column_1" }.to_owned()),
        id_column: (flag(7) && flag(6)).then(|| "data.id".to_owned()),
        unpack_limit: UnpackLimit(Some(1 << 20)),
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

fn zipped<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let stored = zip::write::SimpleFileOptions::default();
    let stored = stored.compression_method(zip::CompressionMethod::Stored);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, stored).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
