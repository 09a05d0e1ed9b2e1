//! The compiler's files, on disk.

use std::path::Path;
use std::{fs, io};

use burunner_compiler::detect::is_suite;
use burunner_compiler::source::Files;
use burunner_runtime::confinement;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        confinement::admit(path)?;
        match fs::metadata(path)? {
            // A device or a pipe that a stranger's suite names might never end.
            metadata if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
            metadata if metadata.len() > limit => Err(io::ErrorKind::FileTooLarge.into()),
            // Files under /proc claim to be empty, and one of them holds the process environment.
            metadata if metadata.len() == 0 => Ok(Vec::new()),
            _ => fs::read(path),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        // Whether a refused file exists is not told. Reading it says why.
        confinement::admit(path).is_err() || path.exists()
    }
}

/// Replaces the text of a file, in the encoding and with the byte order mark that it has.
pub fn rewrite(path: &Path, text: &str) -> io::Result<()> {
    let marked = || format!("\u{feff}{text}");
    let bytes: Vec<u8> = match fs::read(path)?[..] {
        [0xff, 0xfe, ..] => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => marked().into_bytes(),
        _ => text.into(),
    };
    burunner_runtime::files::replace(path, &bytes)
}

/// Refuses a suite as the file that `flag` writes: `run --html a.yaml b.yaml` must not empty `a.yaml`.
pub fn spare_suite(path: &Path, flag: &str) -> anyhow::Result<()> {
    let holds_suite = path.is_file() && fs::read_to_string(path).is_ok_and(|text| is_suite(path, &text));
    anyhow::ensure!(!holds_suite, "{} is a suite; choose another file for {flag}", path.display());
    Ok(())
}
