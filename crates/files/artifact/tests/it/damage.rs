use std::fs;
use std::path::{Path, PathBuf};

use bronca_artifact::{Artifact, ArtifactError, Origin, Packing, Sealed};
use bronca_table::Table;

fn written(folder: &Path) -> (PathBuf, Vec<u8>) {
    let path = folder.join("small.parquet");
    let table = Table::new()
        .with_texts("word", ["uno", "dos"])
        .with_column("vector", [vec![1f32, 2.0], vec![3.0, 4.0]]);
    let sealed = Sealed::table(&path, "words", &Origin::new("test"), &table, Packing::Plain);
    sealed.unwrap().commit().unwrap();
    let bytes = fs::read(&path).unwrap();
    (path, bytes)
}

fn refusal(path: &Path, content: &[u8]) -> ArtifactError {
    fs::write(path, content).unwrap();
    let error = Artifact::open(path).and_then(|artifact| artifact.decode(|_| Ok(()))).unwrap_err();
    assert!(error.to_string().contains("small.parquet"), "{error}");
    error
}

#[test]
fn a_cut_anywhere_or_any_flipped_bit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, whole) = written(folder.path());
    for index in 0..whole.len() {
        refusal(&path, &whole[..index]);
        for bit in 0..8 {
            let mut edited = whole.clone();
            edited[index] ^= 1 << bit;
            refusal(&path, &edited);
        }
    }
}

#[test]
fn a_newer_format_asks_for_an_upgrade() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes) = written(folder.path());
    let key = b"bronca.format";
    // Between a key and its value, Thrift puts a field's tag and a length.
    let version =
        bytes.windows(key.len()).position(|window| window == key).unwrap() + key.len() + 2;
    bytes[version] = b'9';
    assert!(matches!(refusal(&path, &bytes), ArtifactError::Newer { found: 9, .. }));
}
