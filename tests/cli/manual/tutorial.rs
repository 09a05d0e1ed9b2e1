//! Follows the tutorial, block by block, in an empty folder. The fence says what to do with a block:
//!
//! - `file=NAME`: write that file;
//! - `edits=NAME`: apply this diff to it;
//! - `shows=NAME`: the file must hold just this;
//! - `sh`: each line is a command, which must succeed;
//! - `console`: each line with `$` is a command, which must print the lines below it and exit with `exits=N` or 0.
//!   `…` stands for any text within its line, and alone on a line for any lines.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use regex::Regex;
use serde_json::json;

use crate::pipeline::steady;
use crate::support::markdown::{Block, blocks, root};
use crate::support::{Outcome, Project, Rule};

const ENGLISH: &str = "docs/tutorial.md";
const CHINESE: &str = "docs/tutorial.zh-CN.md";

fn read(page: &str) -> Vec<Block> {
    blocks(&fs::read_to_string(root().join(page)).unwrap())
}

/// Runs a line as the reader's shell would. The model is the scripted one, and a key can only come from `.env`.
fn shell(project: &Project, line: &str) -> Outcome {
    let binary = project.command("");
    let folder = Path::new(binary.get_program()).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("exec 2>&1; {line}")).current_dir(project.path("")).env_clear();
    shell.envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?)))).env_remove("BURUNNER_LLM_API_KEY");
    shell.env("PATH", format!("{}:{}", folder.display(), env::var("PATH").unwrap()));
    shell.env("GIT_CONFIG_GLOBAL", "/dev/null").env("EMAIL", "reader@example.com");
    project.finish(shell.env("GIT_AUTHOR_NAME", "Reader").env("GIT_COMMITTER_NAME", "Reader"))
}

/// The commands of a block, each with what it is said to print.
fn commands(block: &Block) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in block.text.lines().filter(|_| block.says("sh") || block.says("console")) {
        match line.strip_prefix("$ ") {
            _ if block.says("sh") => commands.push((line, vec!["…"])),
            Some(command) => commands.push((command, Vec::new())),
            None => commands.last_mut().unwrap().1.push(line),
        }
    }
    commands
}

fn fits(printed: &str, shown: &[&str]) -> bool {
    let pattern = |line: &&str| match *line {
        "…" => "(.*\n)*".into(),
        _ => regex::escape(&steady(line)).replace('…', ".*") + "\n",
    };
    Regex::new(&format!("^{}$", shown.iter().map(pattern).collect::<String>())).unwrap().is_match(&steady(printed))
}

/// The lines of a diff that stand on one side of it: `-` for before, `+` for after.
fn side(diff: &str, sign: char) -> String {
    diff.lines().filter_map(|line| line.strip_prefix([' ', sign])).map(|line| format!("{line}\n")).collect()
}

fn take(project: &Project, block: &Block) {
    let place = format!("the block at line {}", block.line);
    if let Some(name) = block.value("file") {
        project.file(name, &block.text);
    } else if let Some(name) = block.value("edits") {
        let (text, before) = (project.read(name), side(&block.text, '-'));
        assert_eq!(text.matches(&before).count(), 1, "{place} does not fit:\n{text}");
        project.file(name, &text.replace(&before, &side(&block.text, '+')));
    } else if let Some(name) = block.value("shows") {
        assert_eq!(project.read(name), block.text, "{place}");
    } else {
        assert!(!commands(block).is_empty(), "{place} does not say what to do with it");
    }
    for (command, shown) in commands(block) {
        let printed = shell(project, command).exits(block.value("exits").map_or(0, |it| it.parse().unwrap())).stdout;
        assert!(fits(&printed, &shown), "in {place}, `{command}` printed:\n{printed}");
    }
}

/// Answers the tutorial's two sentences in the order in which it asks: to record, to heal each row, and to record again.
fn model(action: &str, claim: &str) -> [Rule; 5] {
    let click = json!({ "do": "click", "on": "button" });
    let record = || {
        let actions = json!([{ "do": "input", "on": "textbox", "value": "${guest}" }, click]);
        Rule::new(action, actions).reading(json!({ "acts": true, "claims": [] })).once()
    };
    let heal = || Rule::new(action, json!([click])).once();
    let check = Rule::new(claim, json!([{ "do": "assert_equals", "on": "status", "value": "Hello, ${guest}" }]))
        .reading(json!({ "acts": false, "claims": [{ "of": "one", "expects": ["Hello, ${guest}"] }] }));
    [record(), heal(), heal(), record(), check]
}

fn follow(page: &str, model: [Rule; 5]) {
    let project = Project::new();
    project.site.model(model);
    read(page).iter().for_each(|block| take(&project, block));

    // CI has only what was committed, and so no key.
    let ci = Project::new();
    shell(&ci, &format!("git clone '{}' .", project.path("").display())).exits(0);
    let workflow = ci.read(".github/workflows/browser-tests.yml");
    let job: Vec<_> = workflow.lines().filter_map(|line| line.trim().strip_prefix("- run: ")).collect();
    let outcome = shell(&ci, &job.join(" && ")).exits(0).says("Checked 1 file: no problems").says("4 replayed");
    assert_eq!(outcome.statuses(), ["passed"; 2]);
    assert!(ci.site.prompts().is_empty() && ci.path("report.html").exists());
    assert!(!ci.read("suite.lock").contains("row:"), "`--update` has left a repair");
}

#[test]
fn the_tutorial_works_as_it_says() {
    follow(ENGLISH, model("Introduce yourself", "The greeting"));
}

#[test]
fn the_chinese_tutorial_works_as_it_says() {
    follow(CHINESE, model("打个招呼", "问候语"));
}

#[test]
fn both_tutorials_take_the_same_steps() {
    let step = |block: &Block| {
        let commands: Vec<_> = commands(block).into_iter().map(|(command, _)| command).collect();
        // Only the suite, its lock file and what is printed are in the reader's language.
        let is_translated = block.says("console") || block.words.iter().any(|word| word.contains("=suite."));
        format!("{:?} {commands:?} {}", block.words, if is_translated { "" } else { &block.text })
    };
    let steps = |page| read(page).iter().map(step).collect::<Vec<_>>();
    assert_eq!(steps(ENGLISH), steps(CHINESE));
}
