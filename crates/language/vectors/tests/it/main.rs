mod bin_files;
mod damage;
mod lookup;
mod privacy;
mod training;
mod vec_files;

use bronca_vectors::{ReadError, WordVectors};

const SKIPGRAM: &[u8] = include_bytes!("../fixtures/skipgram.bin");

fn read(bytes: impl AsRef<[u8]>) -> Result<WordVectors, ReadError> {
    bronca_vectors::read(bytes.as_ref())
}

fn keys(vectors: &WordVectors) -> Vec<&str> {
    vectors.rows().map(|(key, _)| key).collect()
}
