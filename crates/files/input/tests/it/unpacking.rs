//! A caller's limit holds for every way to pack a file.

use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions, StreamWriter};
use bronca_input::{LabelNeed, PostReader, Problem, ReadOptions, UnpackLimit};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn packed_files(posts: &[String]) -> Vec<(&'static str, Vec<u8>)> {
    let texts: ArrayRef = Arc::new(StringArray::from_iter_values(posts));
    let table = RecordBatch::try_from_iter([("text", texts)]).unwrap();
    let parquet = |compression| {
        let properties = WriterProperties::builder().set_compression(compression).build();
        let mut file = ArrowWriter::try_new(Vec::new(), table.schema(), Some(properties)).unwrap();
        file.write(&table).unwrap();
        file.into_inner().unwrap()
    };
    let zstd =
        IpcWriteOptions::default().try_with_compression(Some(CompressionType::ZSTD)).unwrap();
    let mut file = FileWriter::try_new_with_options(vec![], &table.schema(), zstd.clone()).unwrap();
    file.write(&table).unwrap();
    let mut stream = StreamWriter::try_new_with_options(vec![], &table.schema(), zstd).unwrap();
    stream.write(&table).unwrap();
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "text").unwrap().write_column(1, 0, posts).unwrap();
    let json: String = posts.iter().map(|post| format!("{{\"text\": \"{post}\"}}\n")).collect();
    vec![
        ("a.txt.gz", gzip(posts.join("\n").as_bytes())),
        ("a.jsonl.gz", gzip(json.as_bytes())),
        ("a.parquet.gz", gzip(&parquet(Compression::UNCOMPRESSED))),
        ("a.parquet", parquet(Compression::SNAPPY)),
        ("a.arrow", file.into_inner().unwrap()),
        ("a.arrows", stream.into_inner().unwrap()),
        ("a.xlsx", book.save_to_buffer().unwrap()),
    ]
}

#[test]
fn a_small_file_that_unpacks_past_the_limit_is_refused() {
    let posts: Vec<String> = (0..100).map(|row| format!("{row}{}", "a".repeat(10_000))).collect();
    for (name, bytes) in packed_files(&posts) {
        let bytes: &[u8] = bytes.leak();
        assert!(bytes.len() < 100_000, "{name}");
        let count = |limit| {
            let options =
                ReadOptions { unpack_limit: UnpackLimit(Some(limit)), ..Default::default() };
            let reader = PostReader::from_bytes(name, bytes, &options, LabelNeed::Ignored)?;
            reader.map(|batch| batch.map(|batch| batch.len())).sum::<Result<usize, _>>()
        };
        assert_eq!(count(2_000_000).unwrap(), posts.len(), "{name}");
        assert!(matches!(count(100_000).unwrap_err().problem, Problem::Overgrown(_)), "{name}");
    }
}
