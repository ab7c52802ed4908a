//! Writes the bundle to the file that `-o` names.

use super::layout::header;
use crate::source::files;
use anyhow::{bail, ensure, Context, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{self, Path, PathBuf};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Fails if [`save`] would refuse `path`.
pub fn check_destination(path: Option<&Path>) -> Result<()> {
    path.map_or(Ok(()), |it| destination(it).map(drop).with_context(|| cannot_write(it)))
}

/// Writes beside the file and renames, so that a failure leaves the old one whole.
pub fn save(path: &Path, text: &str) -> Result<()> {
    let write = || -> Result<()> {
        let Some(file) = destination(path)? else {
            return Ok(File::options().append(true).open(path)?.write_all(text.as_ref())?);
        };
        let drafts = tempfile::tempdir_in(file.with_file_name(""))?;
        let draft = drafts.path().join("draft");
        fs::write(&draft, text)?;
        if let Ok(old) = fs::metadata(&file) {
            fs::set_permissions(&draft, old.permissions())?;
        }
        Ok(fs::rename(draft, file)?)
    };
    write().with_context(|| cannot_write(path))
}

/// The file that `path` leads to. `None` for a pipe, a device, or an open file like `/dev/stdout`.
fn destination(path: &Path) -> Result<Option<PathBuf>> {
    ensure!(!files::was_read(path), "the bundle is made from this file; choose another name");
    ensure!(!path.is_dir(), "it is a folder");
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        let is_open = folder.starts_with("/proc") || folder.starts_with("/dev/fd");
        if is_open || path.exists() && !path.is_file() {
            return Ok(None);
        } else if let Ok(target) = fs::read_link(&path) {
            path = folder.join(target);
            continue;
        }
        let old = if path.exists() { fs::read(&path)? } else { Vec::new() };
        ensure!(
            old.trim_ascii().is_empty() || header::edition_in(&old).is_some(),
            "it is not an earlier bundle, so it would be lost; delete it, or choose another name"
        );
        return Ok(Some(path));
    }
    bail!("too many levels of symbolic links")
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
