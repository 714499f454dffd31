use std::collections::BTreeMap;

use bronca_artifact::{Artifact, ArtifactWriter, COUNTS, Origin, Packing, VectorFile, fingerprint};
use bronca_table::{SparseRows, Table};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Row = (String, Vec<String>, Option<i8>, Vec<f32>);

fn table(rows: &[Row]) -> Table {
    Table::new()
        .with_header(&(0.1 + 0.2, "00000000000000000000000000000000"))
        .with_column("text", rows.iter().map(|row| row.0.clone()))
        .with_column("tokens", rows.iter().map(|row| row.1.clone()))
        .with_column("label", rows.iter().map(|row| row.2))
        .with_column("values", rows.iter().map(|row| row.3.clone()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_table_comes_back_whatever_its_chunks(
        rows in vec((".{0,9}", vec(".{0,4}", 0..4), any::<Option<i8>>(), vec(-9f32..9.0, 0..4)), 0..30),
        chunk in 1usize..20,
    ) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.parquet");
        let origin = Origin::new("stage").with_seed(u64::MAX).with_settings("stage", &[1e-8f32]);
        let mut writer = ArtifactWriter::create(&path, &table(&[]), Packing::Compressed).unwrap();
        rows.chunks(chunk).for_each(|rows| writer.write(&table(rows)).unwrap());
        let checksum = writer.seal("rows", &origin).unwrap().commit().unwrap();

        let artifact = Artifact::open_as(&path, "rows").unwrap();
        let read = artifact.decode(|table| Ok(table.clone())).unwrap();
        prop_assert_eq!((artifact.origin(), artifact.checksum()), (&origin, checksum.as_str()));
        prop_assert_eq!(fingerprint(&read), fingerprint(&table(&rows)));
        prop_assert_eq!(read, table(&rows));
    }

    #[test]
    fn chosen_rows_of_features_come_back_whatever_their_chunks(
        rows in vec((btree_map(0u32..50, -9f32..9.0, 0..4), any::<bool>()), 0..900),
        chunk in prop_oneof![Just(SparseRows::SHARD_ROWS), 1usize..600],
    ) {
        let features = |rows: &[(BTreeMap<u32, f32>, bool)]| {
            let mut matrix = SparseRows::new(50);
            rows.iter().for_each(|(row, _)| matrix.push(row.clone()));
            let other = Table::new().with_header(&50).with_column("chosen", rows.iter().map(|row| row.1));
            matrix.add_columns(other, COUNTS)
        };
        let folder = tempfile::tempdir().unwrap();
        let (path, chunks) = (folder.path().join("features.parquet"), Vec::from_iter(rows.chunks(chunk)));
        let mut writer = ArtifactWriter::create(&path, &features(&[]), Packing::Compressed).unwrap();
        writer.write_each(chunks.len(), &|index| Ok(features(chunks[index]))).unwrap();
        writer.seal("rows", &Origin::default()).unwrap().commit().unwrap();

        let artifact = Artifact::open(&path).unwrap();
        let is_chosen: Vec<bool> = artifact.column("chosen").unwrap();
        let chosen = Vec::from_iter((0..rows.len()).filter(|&row| is_chosen[row]));
        let read: SparseRows = artifact.features(COUNTS, &chosen).unwrap();
        let expected = rows.into_iter().filter(|row| row.1).map(|row| row.0);
        prop_assert!(read.iter().map(|row| BTreeMap::from_iter(row.iter())).eq(expected));
    }

    #[test]
    fn a_vector_file_finds_its_words_and_no_others(
        words in btree_map(0u32..3000, [-9f32..9.0, -9f32..9.0], 0..1500),
    ) {
        let name = |number: u32| format!("ñ{number}");
        let words: BTreeMap<_, _> = words.into_iter().map(|(word, row)| (name(word), row)).collect();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("vectors.parquet");
        let rows = words.iter().map(|(word, row)| (word.as_str(), &row[..]));
        VectorFile::seal(&path, &Origin::default(), (), rows).unwrap().commit().unwrap();

        let file = VectorFile::<()>::new(Artifact::open(&path).unwrap()).unwrap();
        for word in (0..3000).map(name).chain(["".into(), "ü".into()]) {
            prop_assert_eq!(file.row(&word).unwrap(), words.get(&word).map(|row| &row[..]));
        }
    }
}
