//! Writes a file, reads it back and flattens the result.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use arrow_array::cast::AsArray;
use bronca_input::{InputError, LabelNeed, PostReader, Posts, ReadOptions};
use clap::Parser;

/// Id, text and label.
pub type Row = (String, String, Option<bool>);

pub struct Read {
    pub batches: Vec<Posts>,
    pub description: String,
    pub remarks: String,
    pub has_labels: bool,
    pub skipped: usize,
}

impl Read {
    pub fn rows(&self) -> Vec<Row> {
        let row = |posts: &Posts, index| {
            (
                posts.ids.value(index).into(),
                posts.texts.value(index).into(),
                posts.labels.holds(index, 0),
            )
        };
        let rows = |posts| (0..Posts::len(posts)).map(move |index| row(posts, index));
        self.batches.iter().flat_map(rows).collect()
    }

    pub fn ids(&self) -> Vec<String> {
        self.rows().into_iter().map(|row| row.0).collect()
    }

    pub fn texts(&self) -> Vec<String> {
        self.rows().into_iter().map(|row| row.1).collect()
    }

    pub fn labels(&self) -> Vec<Option<bool>> {
        self.rows().into_iter().map(|row| row.2).collect()
    }

    /// Each row's value for each head.
    pub fn degrees(&self) -> Vec<Vec<Option<f32>>> {
        let rows = |posts: &Posts| {
            Vec::from_iter((0..posts.len()).map(|row| posts.labels.row(row).to_vec()))
        };
        self.batches.iter().flat_map(rows).collect()
    }

    /// One of the other columns, as text.
    pub fn other(&self, name: &str) -> Vec<String> {
        let values = |posts: &Posts| -> Vec<String> {
            let column = posts.others.column_by_name(name).expect(name);
            let column = arrow_cast::cast(column, &arrow_schema::DataType::Utf8).unwrap();
            column.as_string::<i32>().iter().map(|cell| cell.unwrap_or("").into()).collect()
        };
        self.batches.iter().flat_map(values).collect()
    }
}

pub fn options(flags: &[&str]) -> ReadOptions {
    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        options: ReadOptions,
    }
    Command::parse_from(["bronca"].iter().chain(flags)).options
}

pub fn read_path(path: &Path, flags: &[&str], labels: LabelNeed) -> Result<Read, InputError> {
    drain(PostReader::open(path, &options(flags), labels)?)
}

pub fn drain(mut reader: PostReader) -> Result<Read, InputError> {
    let batches: Vec<Posts> = reader.by_ref().collect::<Result<_, _>>()?;
    for posts in &batches {
        assert_eq!(posts.others.schema(), reader.empty_batch().others.schema());
        assert_eq!(posts.others.num_rows(), posts.len());
    }
    let (description, remarks) = (reader.describe(), reader.remarks().join("\n"));
    let has_labels = reader.has_labels();
    Ok(Read { batches, description, remarks, has_labels, skipped: reader.finish()? })
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

pub fn try_read(
    name: &str,
    content: impl AsRef<[u8]>,
    flags: &[&str],
    labels: LabelNeed,
) -> Result<Read, InputError> {
    read_path(&Folder::new().write(name, content), flags, labels)
}

#[track_caller]
pub fn read_with(name: &str, content: impl AsRef<[u8]>, flags: &[&str]) -> Read {
    match try_read(name, content, flags, LabelNeed::Optional) {
        Ok(read) => read,
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
pub fn read(name: &str, content: impl AsRef<[u8]>) -> Read {
    read_with(name, content, &[])
}

#[track_caller]
pub fn assert_says(result: Result<Read, InputError>, parts: &[&str]) {
    let message = match result {
        Ok(read) => panic!("read as {}: {:.500}", read.description, format!("{:?}", read.rows())),
        Err(error) => error.to_string(),
    };
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}

/// The message must name the file too.
#[track_caller]
pub fn assert_refused(name: &str, content: impl AsRef<[u8]>, flags: &[&str], parts: &[&str]) {
    assert_says(try_read(name, content, flags, LabelNeed::Optional), &[&[name], parts].concat());
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// What `clean.csv` holds, and so each of its twins.
pub fn clean_rows() -> Vec<Row> {
    let posts = [
        ("Qué onda, güey; ¿mañana sí vienes?", false),
        ("Cállate, \"experto\" de cuarta", true),
        ("Primera línea\nsegunda línea", false),
        ("", false),
        ("🖕🖕", true),
        ("@ana eres un asco | y lo sabes", true),
    ];
    let ids = 1_234_567_890_123_456_789_u64..;
    ids.zip(posts).map(|(id, (text, label))| (id.to_string(), text.into(), Some(label))).collect()
}

/// The rows under a header, as the `csv` crate writes them.
pub fn table(rows: &[Row], builder: &csv::WriterBuilder) -> String {
    let mut writer = builder.from_writer(Vec::new());
    writer.write_record(["id", "text", "label"]).unwrap();
    for (id, text, label) in rows {
        let label = label.map_or("", |aggressive| if aggressive { "1" } else { "0" });
        writer.write_record([id, text, label]).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

pub fn clean_csv() -> String {
    table(&clean_rows(), &csv::WriterBuilder::new())
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Only Unix gives a pipe a path.
#[cfg(not(unix))]
pub fn read_piped(content: Vec<u8>) -> Read {
    read("piped", content)
}

/// Reads through a pipe, which unlike a file can be read only once.
#[cfg(unix)]
pub fn read_piped(content: Vec<u8>) -> Read {
    use std::os::fd::AsRawFd;
    let (source, mut sink) = std::io::pipe().unwrap();
    let writer = std::thread::spawn(move || sink.write_all(&content).unwrap());
    let path = PathBuf::from(format!("/dev/fd/{}", source.as_raw_fd()));
    let read = read_path(&path, &[], LabelNeed::Optional).unwrap();
    writer.join().unwrap();
    read
}

pub fn row(id: &str, text: &str, label: bool) -> Row {
    (id.into(), text.into(), Some(label))
}
