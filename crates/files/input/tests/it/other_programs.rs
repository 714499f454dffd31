//! Files that `scripts/fixtures/files.py` wrote with pandas, polars, DuckDB, xlwt and odfpy.

use std::fs;

use bronca_input::LabelNeed;

use crate::support::*;

#[test]
fn each_gives_the_clean_rows() {
    let paths = fs::read_dir(fixture("")).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.collect();
    assert_eq!(paths.len(), 20);
    for path in paths {
        let read =
            read_path(&path, &[], LabelNeed::Required).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(read.rows(), clean_rows(), "{}", path.display());
        if path.is_file() {
            let piped = read_piped(gzip(fs::read(&path).unwrap()));
            assert_eq!(piped.rows(), clean_rows(), "{}", path.display());
        }
    }
}

#[test]
fn a_folder_named_key_equals_value_is_a_column() {
    let folder = Folder::new();
    for partition in ["estado=Jalisco", "estado=Nuevo%20Le%C3%B3n"] {
        fs::create_dir(folder.path(partition)).unwrap();
        fs::copy(fixture("duckdb.parquet"), folder.path(partition).join("0.parquet")).unwrap();
    }
    let read = read_path(&folder.path(""), &[], LabelNeed::Required).unwrap();
    assert_eq!(read.other("estado"), [["Jalisco"; 6], ["Nuevo León"; 6]].concat());
}

#[test]
fn a_part_that_does_not_belong_is_named() {
    let folder = Folder::new();
    let read = || read_path(&folder.path(""), &[], LabelNeed::Required);
    assert_says(read(), &["no file of posts"]);
    fs::copy(fixture("duckdb.parquet"), folder.path("a.parquet")).unwrap();
    folder.write("b.parquet", "hola");
    assert_says(read(), &["b.parquet", "does not begin as"]);
}
