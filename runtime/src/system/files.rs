//! Whole files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use burunner_compiler::source;

use super::confinement;

pub fn read_text(path: &Path) -> io::Result<String> {
    confinement::admit_even_if_hidden(path)?;
    source::decode(&fs::read(path)?).map_err(|_| io::Error::other("it is not UTF-8 text"))
}

/// [`replace`], in a folder that is made if it is missing.
pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    confinement::admit(path)?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    replace(path, content)
}

/// Writes a file whole or not at all, even on a full disk. An existing file keeps its permissions and symbolic links.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    confinement::admit(path)?;
    let (path, permissions) = match fs::metadata(path) {
        Ok(existing) if existing.is_file() => (fs::canonicalize(path)?, Some(existing.permissions())),
        // A device or a pipe, such as /dev/stdout, is written to and never replaced.
        Ok(_) => return fs::write(path, content),
        Err(_) => (std::path::absolute(path)?, None),
    };
    // tempfile's own way to create a file would let only the owner read it.
    let mut draft = tempfile::Builder::new().make_in(path.with_file_name(""), |draft| File::create_new(draft))?;
    permissions.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
    draft.as_file_mut().write_all(content)?;
    draft.persist(path)?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_file_keeps_its_permissions_and_its_links() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, file, link] = ["plain", "file", "link"].map(|name| folder.path().join(name));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        fs::write(&plain, "").unwrap();
        replace(&file, b"old").unwrap();
        assert_eq!(mode(&file), mode(&plain));

        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!((read_text(&file).unwrap().as_str(), mode(&file), link.is_symlink()), ("new", 0o640, true));
    }
}
