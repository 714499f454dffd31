//! Where NVRTC may be. It comes with the toolkit and with PyPI's wheel, but not with the driver.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bronca_platform::nvidia::{NVRTC, nvrtc_under, usual_prefixes};

static PYTHON_PREFIX: OnceLock<PathBuf> = OnceLock::new();

/// Names the environment of the Python that this runs in, where NVRTC is then looked for first. A
/// notebook's kernel is often not activated, so that no variable tells of it.
pub fn set_python_prefix(prefix: PathBuf) {
    PYTHON_PREFIX.get_or_init(|| prefix);
}

/// Libraries to try, in order. `BRONCA_NVRTC`, if set, names the only one.
pub(super) fn candidates() -> Vec<PathBuf> {
    if let Some(chosen) = env::var_os("BRONCA_NVRTC") {
        return vec![chosen.into()];
    }
    let installed = prefixes().into_iter().flat_map(|prefix| nvrtc_under(&prefix));
    let on_the_library_path = NVRTC.map(PathBuf::from);
    installed.chain(on_the_library_path).collect()
}

/// Roots of Python environments and of toolkits, the nearest to this program first.
fn prefixes() -> Vec<PathBuf> {
    let program = env::current_exe().unwrap_or_default();
    let variables = ["VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"];
    let path = env::var_os("PATH").unwrap_or_default();

    let mut prefixes = Vec::from_iter(PYTHON_PREFIX.get().cloned());
    prefixes.extend(program.parent().into_iter().flat_map(with_environment));
    prefixes.extend(variables.iter().filter_map(env::var_os).map(PathBuf::from));
    prefixes.extend(env::split_paths(&path).flat_map(|folder| with_environment(&folder)));
    prefixes.extend(usual_prefixes());
    // Code is never loaded from the working directory.
    prefixes.retain(|prefix| prefix.is_absolute());
    prefixes
}

/// A folder of programs, and the environment that it belongs to. Any other parent may be a folder
/// such as /tmp, where anyone can leave a library.
fn with_environment(folder: &Path) -> Vec<PathBuf> {
    let is_in_environment = ["bin", "Scripts"].iter().any(|name| folder.ends_with(name));
    let environment = folder.parent().filter(|_| is_in_environment);
    [folder].into_iter().chain(environment).map(Path::to_owned).collect()
}
