//! The pages that are generated, and the YAML in all pages.
//!
//! The word after `yaml` in a fence says what the block is:
//!
//! - none: a suite, a library or a list of steps, with no error. Steps may use variables that are not defined;
//! - `bad`: one that gets a diagnostic;
//! - `lock`: a lock file;
//! - `other`: another tool's file, which only has to be YAML;
//! - `example`: an example of a diagnostic, which the compiler's own tests check.
//!
//! `file=NAME` in a fence of any language makes that file exist for the page's blocks.

use std::fs;
use std::path::{Path, PathBuf};

use burunner_compiler::lock::Lock;
use burunner_compiler::{diagnostic, keys};

use super::json;
use crate::support::Project;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_generated_pages_are_up_to_date() {
    for (name, text) in [("docs/keys.md", keys::reference()), ("docs/diagnostics.md", diagnostic::reference())] {
        let path = root().join(name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        let written = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(written == text, "{name} has drifted from its source; run the tests with UPDATE_DOCS=1");
    }
}

struct Block {
    line: usize,
    words: Vec<String>,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        let Some((margin, info)) = line.split_once("```").filter(|(margin, _)| margin.trim().is_empty()) else {
            continue;
        };
        let body = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
        let text = body.map(|line| format!("{}\n", line.strip_prefix(margin).unwrap_or(line))).collect();
        blocks.push(Block { line: index + 1, words: info.split_whitespace().map(Into::into).collect(), text });
    }
    blocks
}

/// What is wrong with the block, if anything.
fn fault(project: &Project, block: &Block) -> Option<String> {
    let says = |word: &str| block.words.iter().any(|own| own == word);
    if says("lock") {
        return Lock::parse(&block.text).err().map(|error| error.to_string());
    }
    let first = block.text.lines().find(|line| !line.starts_with('#')).unwrap_or_default();
    let is_steps = first.starts_with("- ") && !first.trim_start_matches(['-', ' ', '{']).starts_with("name:");
    project.file(
        "block.yaml",
        &if is_steps { format!("name: block\nsteps:\n{}", block.text) } else { block.text.clone() },
    );
    let report = json(project, "check block.yaml");
    let all = report["diagnostics"].as_array().unwrap();
    if says("bad") {
        return all.is_empty().then(|| "it has no diagnostic".into());
    }
    let counts = |code: &str, message: &str| match code {
        _ if says("other") => ["syntax", "tab", "duplicate-key"].contains(&code),
        "undefined-variable" => !is_steps,
        _ => !message.ends_with("to upload"),
    };
    let mut errors = all.iter().filter(|found| found["severity"] == "error");
    errors
        .find(|it| counts(it["code"].as_str().unwrap(), it["message"].as_str().unwrap()))
        .map(|it| it["message"].to_string())
}

#[test]
fn every_yaml_block_is_what_it_claims_to_be() {
    let in_folder = |folder: &str| fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> =
        in_folder("").chain(in_folder("docs")).filter(|path| path.extension().is_some_and(|it| it == "md")).collect();
    let (mut checked, mut faults) = (0, Vec::new());
    for page in pages {
        let (project, blocks) = (Project::new(), blocks(&fs::read_to_string(&page).unwrap()));
        for block in &blocks {
            for name in block.words.iter().filter_map(|word| word.strip_prefix("file=")) {
                project.file(name, &block.text);
            }
        }
        let is_yaml =
            |block: &&Block| block.words.first().is_some_and(|language| language == "yaml" || language == "yml");
        for block in blocks.iter().filter(is_yaml).filter(|block| !block.words.iter().any(|word| word == "example")) {
            checked += 1;
            faults.extend(fault(&project, block).map(|fault| format!("{}:{}: {fault}", page.display(), block.line)));
        }
    }
    assert!(checked > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
