//! `burunner init`.

use std::path::Path;

use anyhow::{Context, bail};
use burunner_runtime::files;

const SUITE: &str = "suite.yaml";
const FILES: [(&str, &str); 3] = [
    (SUITE, include_str!("starter/suite.yaml")),
    ("starter-site/index.html", include_str!("starter/starter-site/index.html")),
    (".env.example", include_str!("starter/.env.example")),
];

/// It never overwrites a file.
pub fn write_starter(folder: &Path) -> anyhow::Result<()> {
    let folder = folder.strip_prefix(".").unwrap_or(folder);
    let suite = folder.join(SUITE);
    if suite.exists() {
        bail!("{} already exists, and nothing was written; name another folder: burunner init FOLDER", suite.display());
    }
    for (name, text) in FILES {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() {
            println!("Kept    {}", path.display());
        } else {
            files::write(&path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
            println!("Created {}", path.display());
        }
    }
    println!("\nNext: burunner run {}", suite.display());
    Ok(())
}
