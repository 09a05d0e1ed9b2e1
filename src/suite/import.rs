//! `import`: a suite from feature files, sheets and Markdown.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use burunner_compiler::detect::has_suite_extension;
use burunner_compiler::import::{self, Options, Part};
use burunner_compiler::limits::SUITE_BYTES;
use burunner_compiler::source::{Files, relative, resolve};
use burunner_runtime::files;
use burunner_runtime::report::terminal_line;

use super::report::count;
use super::{Disk, print};

#[derive(clap::Args)]
pub struct Import {
    /// Gherkin (.feature), sheets of manual cases (.xlsx, .csv, .tsv) or Markdown (.md)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The suite to write
    #[arg(short, long, value_name = "SUITE")]
    output: PathBuf,
    /// Replace the suite if it exists
    #[arg(long)]
    force: bool,
    /// The encoding of files that are not UTF-8, such as gbk
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Take only this sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The address that the suite's paths are on
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// A library of settings, presets and phrases for the suite to include
    #[arg(long, value_name = "FILE")]
    include: Vec<PathBuf>,
    #[command(flatten)]
    columns: Columns,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns whose headers are not the usual ones")]
struct Columns {
    /// The case's number, which goes before its title
    #[arg(long, value_name = "HEADER")]
    id: Option<String>,
    /// The case's name
    #[arg(long, value_name = "HEADER")]
    title: Option<String>,
    /// What becomes a preset
    #[arg(long, value_name = "HEADER")]
    precondition: Option<String>,
    /// What to do
    #[arg(long, value_name = "HEADER")]
    steps: Option<String>,
    /// What becomes `verify` steps
    #[arg(long, value_name = "HEADER")]
    expected: Option<String>,
    /// Becomes a tag
    #[arg(long, value_name = "HEADER")]
    module: Option<String>,
    /// Becomes a tag
    #[arg(long, value_name = "HEADER")]
    priority: Option<String>,
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let (here, name) = (env::current_dir()?, self.output.display());
        ensure!(has_suite_extension(&self.output), "{name} is no name for a suite; end it in .yaml");
        ensure!(self.force || self.output.symlink_metadata().is_err(), "{name} already exists; --force replaces it");
        let folder = resolve(&here, self.output.with_file_name(""));
        let read = |path: &PathBuf| {
            let bytes = Disk.read(path, SUITE_BYTES).with_context(|| format!("cannot read {}", path.display()))?;
            Ok((relative(&here, &resolve(&here, path)), bytes))
        };
        let sources = self.files.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;

        let mut options = Options::default();
        (options.encoding, options.sheet, options.base_url) = (self.encoding, self.sheet, self.base_url);
        options.include = self.include.iter().map(|path| relative(&folder, &resolve(&here, path))).collect();
        options.names = self.columns.named();
        let imported = import::import(&sources, &options)?;
        for warning in &imported.warnings {
            let label = console::style("warning:").for_stderr().yellow().bold();
            eprintln!("{label} {}", terminal_line(&warning.to_string()));
        }
        ensure!(imported.cases > 0, "found no case with steps, so nothing was written");
        files::write(&self.output, imported.suite.as_bytes()).with_context(|| format!("cannot write {name}"))?;
        let (cases, warnings) = (count(imported.cases, "case"), count(imported.warnings.len(), "warning"));
        Ok(print(&format!("Wrote {name}: {cases}, {warnings}\nNext: burunner check {name}\n"))?)
    }
}

impl Columns {
    fn named(self) -> Vec<(Part, String)> {
        let all = [
            (Part::Id, self.id),
            (Part::Title, self.title),
            (Part::Precondition, self.precondition),
            (Part::Steps, self.steps),
            (Part::Expected, self.expected),
            (Part::Module, self.module),
            (Part::Priority, self.priority),
        ];
        all.into_iter().filter_map(|(part, name)| Some((part, name?))).collect()
    }
}
