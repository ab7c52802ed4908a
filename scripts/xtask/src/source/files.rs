//! Reads the files that bundles are made from. One run of the tool sees one version of each.

use crate::workspace::shown;
use anyhow::{ensure, Context, Result};
use std::path::{Path, PathBuf};
use std::{collections::BTreeMap, fs, sync::Mutex};

static SEEN: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());

/// Fails if the file has changed since it was first read.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", shown(path)))?;
    let mut seen = SEEN.lock().expect("no thread panics");
    let first = seen.entry(path.canonicalize()?).or_insert_with(|| bytes.clone());
    ensure!(*first == bytes, "{} changed while it was being bundled; try again", shown(path));
    Ok(bytes)
}

pub fn was_read(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|it| SEEN.lock().expect("no thread panics").contains_key(&it))
}
