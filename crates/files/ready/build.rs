//! Lists the files of each ready model, for `include_bytes!`.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

const NAMES: [&str; 2] = ["ready", "ready-large"];

fn main() {
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let package = variable("CARGO_MANIFEST_DIR");
    let models = package.ancestors().nth(3).expect("it is in crates/files").join("models");
    let mut list = String::new();
    for name in NAMES {
        let folder = models.join(name);
        println!("cargo::rerun-if-changed={}", folder.display());
        // The models are made by bronca, so it has to build without them.
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
        paths.sort();
        let mut files = String::new();
        for path in paths.iter().filter(|path| path.is_file()) {
            let file = path.file_name().expect("it is an entry");
            write!(files, "({file:?}, include_bytes!({path:?})),").expect("a string takes it");
        }
        writeln!(list, "({name:?}, &[{files}]),").expect("a string takes it");
    }
    fs::write(variable("OUT_DIR").join("models.rs"), format!("[{list}]")).expect("it is writable");
}
