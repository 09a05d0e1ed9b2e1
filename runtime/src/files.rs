//! Whole files.

use std::path::Path;
use std::{fs, io, process};

use burunner_compiler::source;

pub fn read_text(path: &Path) -> io::Result<String> {
    source::decode(&fs::read(path)?).map_err(|_| io::Error::other("it is not UTF-8 text"))
}

/// Readers see the old content or the new, never a part.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{}.tmp", process::id()));
    fs::write(&draft, content).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
