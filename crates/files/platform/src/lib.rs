//! All that differs between Linux, macOS and Windows. docs/platforms.md says what users notice.
//!
//! `unix.rs` and `windows.rs` offer the same items. This crate imports no other of ours, so any
//! crate may import it.

mod identity;
mod lock;
pub mod nvidia;
mod replace;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::path::PathBuf;

use etcetera::BaseStrategy;

/// Resolves links. On Windows the result has no `\\?\` unless it needs one.
pub use dunce::canonicalize as real_path;
pub use identity::FileId;
pub use lock::{Lock, Readers};
pub use replace::{remove, replace_folder};
pub use system::{
    HOME_VARIABLE, inherit_permissions, is_out_of_files, on_each_interrupt, private_folder,
    read_exact_at, rename, standard_output_path, start_writing_out,
};
/// The command line. Windows' shells leave `*.csv` for the program to expand.
pub use wild::args_os as arguments;

/// Where bronca may keep what it can make again. `None` if the user has no home.
pub fn cache_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("bronca"))
}
