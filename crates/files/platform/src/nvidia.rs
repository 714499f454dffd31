//! What NVIDIA's libraries are called, and where its toolkit and its wheels put them.

use std::env;
use std::path::{Path, PathBuf};

use crate::system::NVIDIA;

pub(crate) struct Layout {
    pub driver: &'static str,
    pub nvrtc: [&'static str; 2],
    pub builtins_start: &'static str,
    /// Folders below the root of a toolkit or of a conda environment.
    pub in_toolkit: &'static [&'static str],
    /// Folders below `site-packages`.
    pub in_wheels: &'static [&'static str],
    /// Where the toolkit is when no variable says so.
    pub toolkit: Option<&'static str>,
}

/// The name that only a real driver has. The toolkit's stub to link against has another.
pub const DRIVER: &str = NVIDIA.driver;

/// NVRTC's names, the newest version first.
pub const NVRTC: [&str; 2] = NVIDIA.nvrtc;

/// Where `pip install --user` and the toolkit's installer put things.
pub fn usual_prefixes() -> impl Iterator<Item = PathBuf> {
    let user = env::home_dir().map(|home| home.join(".local"));
    user.into_iter().chain(NVIDIA.toolkit.map(PathBuf::from))
}

/// The copies of NVRTC in or below `prefix`, such as the root of a toolkit or a Python environment.
pub fn nvrtc_under(prefix: &Path) -> Vec<PathBuf> {
    let mut folders = vec![prefix.to_owned()];
    folders.extend(NVIDIA.in_toolkit.iter().map(|below| prefix.join(below)));
    for packages in package_folders(prefix) {
        folders.extend(NVIDIA.in_wheels.iter().map(|below| packages.join(below)));
    }
    let libraries = folders.iter().flat_map(|folder| NVRTC.map(|name| folder.join(name)));
    libraries.filter(|library| library.is_file()).collect()
}

/// The libraries beside a copy of NVRTC that it opens by name.
pub fn nvrtc_builtins(nvrtc: &Path) -> Vec<PathBuf> {
    nvrtc.parent().map_or(Vec::new(), |folder| entries(folder, NVIDIA.builtins_start))
}

fn package_folders(prefix: &Path) -> Vec<PathBuf> {
    // Windows has `Lib/site-packages`, and the others `lib/python3.N/site-packages`.
    let pythons = entries(&prefix.join("lib"), "python3").into_iter().chain([prefix.join("Lib")]);
    pythons.flat_map(|it| ["site-packages", "dist-packages"].map(|name| it.join(name))).collect()
}

/// What `folder` holds under names that begin with `start`, sorted.
fn entries(folder: &Path, start: &str) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let named = all.filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
    let mut paths: Vec<_> = named.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
