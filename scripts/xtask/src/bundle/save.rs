//! Writes the bundle to the file that `-o` names.

use super::layout::header;
use crate::{print, source::files, workspace::shown};
use anyhow::{bail, ensure, Context, Result};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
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
            keep_if_edited(&file)?;
            fs::set_permissions(&draft, old.permissions())?;
        }
        Ok(fs::rename(draft, file)?)
    };
    write().with_context(|| cannot_write(path))
}

/// What to say after a failure, so that nobody submits an old file.
pub fn not_written(path: &Path) -> String {
    let rest = if path.is_file() { ", so the old file is still there" } else { "" };
    format!("{} is not written{rest}.", shown(path))
}

/// Copies a bundle that has changed since it was written, to the first free name beside it.
fn keep_if_edited(file: &Path) -> Result<()> {
    let old = fs::read(file)?;
    if old.trim_ascii().is_empty() || header::is_untouched(&old) {
        return Ok(());
    }
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    for number in 1u32.. {
        let name = file.with_file_name(format!("{stem}-edited-{number}.rs"));
        let mut copy = match File::create_new(&name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            copy => copy?,
        };
        copy.set_permissions(fs::metadata(file)?.permissions())?;
        copy.write_all(&old)?;
        let (file, name) = (shown(file), shown(&name));
        print::aside(format!("note: {file} may have been edited by hand, so it is kept as {name}"));
        break;
    }
    Ok(())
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
