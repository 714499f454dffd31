//! Where NVRTC may be. It comes with the toolkit and with PyPI's wheel, but not with the driver.

use std::env;
use std::path::{Path, PathBuf};

/// Libraries to try, in order. `BRONCA_NVRTC`, if set, names the only one.
pub(super) fn candidates() -> Vec<PathBuf> {
    if let Some(chosen) = env::var_os("BRONCA_NVRTC") {
        return vec![chosen.into()];
    }
    let folders = prefixes().into_iter().flat_map(|prefix| library_folders(&prefix));
    let installed = folders.flat_map(|folder| entries(&folder, "libnvrtc.so."));
    let on_the_library_path = ["libnvrtc.so.13", "libnvrtc.so.12"].map(PathBuf::from);
    installed.chain(on_the_library_path).collect()
}

/// Roots of Python environments and of toolkits.
fn prefixes() -> Vec<PathBuf> {
    let variables = ["VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"];
    let mut prefixes: Vec<_> =
        variables.iter().filter_map(env::var_os).map(PathBuf::from).collect();
    let programs = env::var_os("PATH").unwrap_or_default();
    prefixes.extend(env::split_paths(&programs).filter_map(|bin| Some(bin.parent()?.to_owned())));
    prefixes.extend(env::home_dir().map(|home| home.join(".local")));
    prefixes.push("/usr/local/cuda".into());
    // Code is never loaded from the working directory.
    prefixes.retain(|prefix| prefix.is_absolute());
    prefixes
}

fn library_folders(prefix: &Path) -> Vec<PathBuf> {
    let mut folders = vec![prefix.join("lib64"), prefix.join("lib")];
    for python in entries(&prefix.join("lib"), "python3") {
        for packages in ["site-packages", "dist-packages"] {
            let wheels = python.join(packages).join("nvidia");
            folders.extend([wheels.join("cu13/lib"), wheels.join("cuda_nvrtc/lib")]);
        }
    }
    folders
}

/// What `folder` holds under names that begin with `start`, sorted.
pub(super) fn entries(folder: &Path, start: &str) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let named = all.filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
    let mut paths: Vec<_> = named.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
