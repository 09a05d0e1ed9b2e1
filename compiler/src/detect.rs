//! The one rule for what a suite is, for folder searches, the pre-commit hook and the editor.

use std::path::Path;

use crate::ir::Plan;
use crate::keys::FREE_PREFIX;
use crate::keys::suite::SUITE;
use crate::suggest::nearest;
use crate::syntax::yaml::{self, Node};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// YAML with `cases` at the top or a list of cases, or a flow.
    Suite,
    /// Presets, variables or environments for suites to include, and nothing else.
    Library,
    /// Cases under another key than `cases`, such as `case`.
    AlmostSuite,
    Other,
}

pub fn is_suite(path: &Path, text: &str) -> bool {
    FileKind::of(path, text) == FileKind::Suite
}

/// Whether a file of this name could be a suite.
pub fn has_suite_extension(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["yaml", "yml", "json"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub(crate) fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

impl FileKind {
    /// Broken YAML is judged by what its lines look like.
    pub fn of(path: &Path, text: &str) -> Self {
        let telling =
            ["cases", "steps", "preset", "extends", "variables", "secrets", "environments", "config", "phrases"];
        if !has_suite_extension(path) || !telling.iter().any(|word| text.contains(word)) || Plan::is_plan(text) {
            return Self::Other;
        }
        let is_json = is_json(path);
        if !is_json && text.lines().any(|line| is_key(line, "cases")) {
            return Self::Suite;
        }
        let parsed = yaml::parse(0, text);
        match parsed.root.map_or(Self::Other, |root| Self::of_tree(&root, is_json)) {
            Self::Other if parsed.damage.is_some() && looks_like_suite(text, is_json) => Self::Suite,
            kind => kind,
        }
    }

    fn of_tree(root: &Node, is_json: bool) -> Self {
        let keys = || root.entries().iter().map(|entry| entry.name()).filter(|key| !key.starts_with(FREE_PREFIX));
        let has_cases = root.get("cases").is_some_and(|cases| !is_json || holds_cases(cases));
        let is_flow = root.get("name").and(root.get("steps")).is_some_and(|steps| is_flow(steps, root));
        if holds_cases(root) || has_cases || is_flow {
            Self::Suite
        } else if misnamed_cases(root).is_some() {
            Self::AlmostSuite
        } else if !is_json && keys().next().is_some() && keys().all(|key| SUITE.key(key).is_some()) {
            Self::Library
        } else {
            Self::Other
        }
    }
}

/// The key that was meant to be `cases`.
pub(crate) fn misnamed_cases(root: &Node) -> Option<&Node> {
    let is_near = |key: &str| key.to_lowercase().contains("case") || nearest(key, ["cases", "tests", "用例"]).is_some();
    root.entries()
        .iter()
        .find(|entry| entry.name() != "cases" && is_near(entry.name()) && holds_cases(&entry.value))
        .map(|entry| &entry.key)
}

fn holds_cases(list: &Node) -> bool {
    let is_case = |item: &Node| ["steps", "preset", "extends"].iter().any(|key| item.get(key).is_some());
    list.items().iter().any(|item| item.get("name").is_some() && is_case(item))
}

/// Build pipelines have `name`, `steps` and `script` too, so a flow is told by its `expect` or by another step of ours.
fn is_flow(steps: &Node, root: &Node) -> bool {
    let is_typed = |name: &str| name != "script" && crate::keys::steps::TYPED_STEP.key(name).is_some();
    root.get("expect").is_some()
        || steps.items().iter().any(|step| match step.entries() {
            [only] if is_typed(only.name()) => true,
            _ => step.get("attrs").is_some() || step.get("type").and_then(Node::text).is_some_and(is_typed),
        })
}

fn looks_like_suite(text: &str, is_json: bool) -> bool {
    if is_json {
        return ["\"name\"", "\"steps\"", "\"attrs\""].iter().all(|key| text.contains(key));
    }
    let has = |key: &str| text.lines().any(|line| is_key(line.trim_start_matches([' ', '\t', '-']), key));
    let first = text.lines().map(str::trim).find(|line| !matches!(line.get(..1), None | Some("#")) && *line != "---");
    first.is_some_and(|line| line.starts_with('-'))
        && has("name")
        && ["steps", "preset", "extends"].into_iter().any(has)
}

fn is_key(line: &str, key: &str) -> bool {
    line.strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with([':', '：']))
}
