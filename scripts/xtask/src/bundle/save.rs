//! Writes the bundle to the file that `-o` names.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes beside the file and renames, so that a failure leaves the old one whole.
pub fn save(path: &Path, text: &str, sources: &[PathBuf]) -> io::Result<()> {
    let real = |path: &Path| path.canonicalize().ok();
    if real(path).is_some_and(|path| sources.iter().any(|it| real(it).as_ref() == Some(&path))) {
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
