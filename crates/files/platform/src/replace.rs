use std::path::Path;
use std::{fs, io};

use crate::system::{exchange, rename, sync_folder};

/// Removes a file, or a folder with all that it holds.
pub fn remove(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

/// Gives the folder `new` the name `target`, and removes the folder that had it.
///
/// Windows and network file systems cannot swap two names in one step. There the earlier folder is
/// first moved aside, to `new` with the extension `replaced`, where a kill may leave it.
pub fn replace_folder(new: &Path, target: &Path) -> io::Result<()> {
    sync_folder(new)?;
    let aside = new.with_extension("replaced");
    if !target.exists() {
        rename(new, target)?;
    } else if exchange(new, target).is_err() {
        let _ = fs::remove_dir_all(&aside);
        rename(target, &aside)?;
        rename(new, target).or_else(|error| rename(&aside, target).and(Err(error)))?;
    } else {
        let _ = fs::remove_dir_all(new);
    }
    // The new folder is in place, so a failure to tidy is not a failure to write.
    let _ = fs::remove_dir_all(aside);
    Ok(())
}
