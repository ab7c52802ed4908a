//! Writes the bundle to the file that `-o` names.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// The files that bundles have been made from.
static SOURCES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps [`save`] from overwriting `file`, and returns it.
pub fn protect(file: &Path) -> &Path {
    SOURCES.lock().expect("no thread panics").extend(file.canonicalize());
    file
}

/// Writes beside the file and renames, so that a failure leaves the old one whole.
pub fn save(path: &Path, text: &str) -> io::Result<()> {
    if path.canonicalize().is_ok_and(|it| SOURCES.lock().expect("no thread panics").contains(&it)) {
        return Err(io::Error::other("the bundle is made from this file; choose another name"));
    }
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        // `/dev/stdout` and its like lead to a file that is already open, and not ours to replace.
        let is_open = folder.starts_with("/proc") || folder.starts_with("/dev/fd");
        if is_open || path.exists() && !path.is_file() {
            return File::options().append(true).open(path)?.write_all(text.as_bytes());
        }
        if let Ok(target) = fs::read_link(&path) {
            path = folder.join(target);
            continue;
        }
        let drafts = tempfile::tempdir_in(folder)?;
        let draft = drafts.path().join("draft");
        fs::write(&draft, text)?;
        if let Ok(old) = fs::metadata(&path) {
            fs::set_permissions(&draft, old.permissions())?;
        }
        return fs::rename(draft, path);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
