//! Keeps a process that takes its orders from another program to the files below one folder.
//!
//! Like the working directory, this holds for the whole process. Until [`confine_to`] is called, all is admitted.

use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// It cannot be undone or moved.
pub fn confine_to(folder: &Path) -> io::Result<()> {
    FOLDER.set(folder.canonicalize()?).map_err(|_| io::Error::other("the process is confined already"))
}

pub(crate) fn is_confined() -> bool {
    FOLDER.get().is_some()
}

/// Refuses a path that leads out of the folder, or to a hidden file such as `.env`, which may hold secrets.
pub fn admit(path: &Path) -> io::Result<()> {
    let Some(folder) = FOLDER.get() else { return Ok(()) };
    match below(folder, path)?.iter().any(|name| name.as_encoded_bytes().starts_with(b".")) {
        true => Err(refusal("it is hidden, and may hold secrets")),
        false => Ok(()),
    }
}

/// For what is often hidden and never shown, such as a stored login.
pub(crate) fn admit_even_if_hidden(path: &Path) -> io::Result<()> {
    FOLDER.get().map_or(Ok(()), |folder| below(folder, path).map(drop))
}

/// `file:` would open any file, and `data:` and `javascript:` would run any script.
pub(crate) fn admits_address(url: &str) -> bool {
    let is_web = url::Url::parse(url).is_ok_and(|url| super::address::is_web(&url));
    !is_confined() || is_web || url == "about:blank"
}

/// The way from `folder` to where `path` really leads. The file need not exist, and a refusal does not tell if it does.
fn below(folder: &Path, path: &Path) -> io::Result<PathBuf> {
    let path = path::absolute(path)?;
    let follow = || {
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
        let missing = path.strip_prefix(existing).ok().filter(|rest| rest.iter().all(|name| name != ".."))?;
        Some(existing.canonicalize().ok()?.strip_prefix(folder).ok()?.join(missing))
    };
    follow().ok_or_else(|| refusal("it is outside the working folder"))
}

fn refusal(why: &'static str) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, why)
}
