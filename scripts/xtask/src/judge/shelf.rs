//! Keeps a compiled helper for the next run, with a list of the files that it was made from.
//!
//! The list comes from the compiler. A helper for which there is none is built every time.

use crate::workspace::{folder_of, Workspace};
use anyhow::Result;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::{env, fs, time::SystemTime};
use walkdir::WalkDir;

/// A compiler of C, C++ or Rust names its inputs in this file, in the form that `make` reads.
pub const INPUT_LIST: &str = "Main.d";
/// These change where a compiler looks for a file.
const SEARCH_PATHS: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CLASSPATH"];

/// Each file with the hash of its content, or with `None` if it must not exist.
type Inputs = Vec<(PathBuf, Option<u64>)>;

/// The place for one helper's build.
pub struct Shelf<'a> {
    workspace: &'a Workspace,
    source: PathBuf,
    folder: PathBuf,
    /// A file that changes after this may or may not be in the build.
    opened: SystemTime,
}

impl<'a> Shelf<'a> {
    /// `command` is all that decides how `source` is compiled.
    pub fn new(workspace: &'a Workspace, source: &Path, command: impl Hash) -> Result<Self> {
        let source = path::absolute(source)?;
        let name = format!("{:x}", hash((&source, command, SEARCH_PATHS.map(env::var_os))));
        let folder = workspace.metadata.target_directory.join("judge-helpers").join(name).into();
        Ok(Self { workspace, source, folder, opened: SystemTime::now() })
    }

    /// Copies the kept build into `folder`, if none of its inputs has changed. Returns whether it did.
    pub fn take(&self, folder: &Path) -> Result<bool> {
        let _lock = self.workspace.lock()?;
        let list = fs::read(self.folder.join("inputs.json")).unwrap_or_default();
        let is_fresh = serde_json::from_slice::<Inputs>(&list)
            .is_ok_and(|inputs| inputs.iter().all(|(file, known)| hash_of(file) == *known));
        Ok(is_fresh && copy_folder(&self.folder.join("build"), folder).is_ok())
    }

    /// Keeps the build in `folder`, if it is known what that was made from.
    pub fn put(&self, folder: &Path) -> Result<()> {
        let Some(files) = listed_inputs(folder).or_else(|| self.sources_of_classes(folder)) else {
            return Ok(());
        };
        let files = [files, vec![self.source.clone()]].concat();
        // A new file beside the helper would be found before a header of the system.
        let beside = folder_of(&self.source);
        let namesakes = files.iter().flat_map(|file| {
            file.ancestors()
                .skip(1)
                .flat_map(|above| file.strip_prefix(above))
                .map(|end| beside.join(end))
        });
        let absent = namesakes.filter(|file| !file.exists()).map(|file| (file, None));
        let inputs: Inputs =
            files.iter().map(|it| (it.clone(), hash_of(it))).chain(absent).collect();
        let is_settled = |file: &PathBuf| {
            file.metadata().and_then(|it| it.modified()).is_ok_and(|time| time < self.opened)
        };
        let (true, Ok(list)) = (files.iter().all(is_settled), serde_json::to_vec(&inputs)) else {
            return Ok(());
        };

        let _lock = self.workspace.lock()?;
        let _ = fs::remove_dir_all(&self.folder);
        copy_folder(folder, &self.folder.join("build"))?;
        // This comes last, so that a build that was copied only in part is never used.
        Ok(fs::write(self.folder.join("inputs.json"), list)?)
    }

    /// Java writes a class for each source file that it reads. `None` if there is no class.
    fn sources_of_classes(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let files = WalkDir::new(folder).into_iter().flatten().map(|it| it.into_path());
        let classes = Vec::from_iter(files.filter(|it| it.extension() == Some("class".as_ref())));
        let sources = classes.iter().flat_map(|class| class.strip_prefix(folder));
        let sources = sources.map(|name| folder_of(&self.source).join(name).with_extension("java"));
        let is_java = self.source.extension() == Some("java".as_ref()) && !classes.is_empty();
        is_java.then(|| sources.filter(|source| source.is_file()).collect())
    }
}

/// The files of [`INPUT_LIST`] that are outside `folder`. Its first rule is `Main: a.h my\ b.h`.
fn listed_inputs(folder: &Path) -> Option<Vec<PathBuf>> {
    let list = fs::read_to_string(folder.join(INPUT_LIST)).ok()?.replace('\r', "");
    // Such a Rust program holds the value of a variable, which is no file.
    if list.contains("# env-dep:") {
        return None;
    }
    let list = list.replace("\\\n", " ").replace("\\#", "#").replace("$$", "$");
    let names = list.lines().next()?.split_once(": ")?.1.replace("\\ ", "\0");
    let files = names.split_ascii_whitespace().map(|name| PathBuf::from(name.replace('\0', " ")));
    let is_the_copy = |file: &PathBuf| file.components().count() == 1;
    Some(files.filter(|file| !is_the_copy(file)).map(|file| folder.join(file)).collect())
}

fn hash_of(file: &Path) -> Option<u64> {
    fs::read(file).ok().map(|bytes| (bytes.len() as u64) << 32 | u64::from(crc32fast::hash(&bytes)))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy)?,
            false => _ = fs::copy(entry.path(), copy)?,
        }
    }
    Ok(())
}
