//! Asks Cargo about a workspace that may have no problem yet.

use crate::{scratch, workspace::Workspace};
use anyhow::Result;
use std::{fs, path::Path};
use tempfile::NamedTempFile;

/// Cargo fails if `crates/*` matches nothing, but it passes over a plain file. So an empty `crates`
/// has one for this moment.
pub fn load(root: &Path) -> Result<Workspace> {
    let load = || Workspace::load(Some(&root.join("Cargo.toml")));
    let crates = root.join("crates");
    if fs::read_dir(&crates).is_ok_and(|mut entries| entries.next().is_some()) {
        return load();
    }
    scratch::uninterrupted(|| {
        let is_new = fs::create_dir(&crates).is_ok();
        let workspace = NamedTempFile::new_in(&crates).map_err(Into::into).and_then(|_file| load());
        if is_new {
            fs::remove_dir(&crates)?;
        }
        workspace
    })
}
