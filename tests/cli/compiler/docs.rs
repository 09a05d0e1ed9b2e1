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

use burunner_compiler::lock::Lock;
use burunner_compiler::{diagnostic, keys};

use super::json;
use crate::support::Project;
use crate::support::markdown::{Block, blocks, pages, root};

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

/// What is wrong with the block, if anything.
fn fault(project: &Project, block: &Block) -> Option<String> {
    if block.says("lock") {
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
    if block.says("bad") {
        return all.is_empty().then(|| "it has no diagnostic".into());
    }
    let counts = |code: &str, message: &str| match code {
        _ if block.says("other") => ["syntax", "tab", "duplicate-key"].contains(&code),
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
    let (mut checked, mut faults) = (0, Vec::new());
    for page in pages() {
        let (project, blocks) = (Project::new(), blocks(&fs::read_to_string(&page).unwrap()));
        for block in &blocks {
            if let Some(name) = block.value("file") {
                project.file(name, &block.text);
            }
        }
        for block in blocks.iter().filter(|block| (block.says("yaml") || block.says("yml")) && !block.says("example")) {
            checked += 1;
            faults.extend(fault(&project, block).map(|fault| format!("{}:{}: {fault}", page.display(), block.line)));
        }
    }
    assert!(checked > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
