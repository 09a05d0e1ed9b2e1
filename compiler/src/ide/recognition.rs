//! Which files an editor should say anything about.

use std::path::Path;

use crate::detect::{FileKind, is_json};
use crate::keys::suite::{CASE, ENVIRONMENT, FLOW, PRESET, SUITE};
use crate::keys::{FREE_PREFIX, Shape};
use crate::syntax::yaml::{self, Node};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recognition {
    /// A suite, or plainly a library.
    Ours,
    /// It has only keys that a suite has, but could be another tool's. It gets completion and hover, and no diagnostics.
    Draft,
    Foreign,
}

impl Recognition {
    /// A file is YAML unless its name says JSON, since one that was never saved has no extension.
    pub fn of(path: &Path, text: &str) -> Self {
        let kind = FileKind::of(if is_json(path) { path } else { Path::new("suite.yaml") }, text);
        if matches!(kind, FileKind::Suite | FileKind::AlmostSuite) {
            return Self::Ours;
        }
        if is_json(path) && !text.contains("\"steps\"") {
            return Self::Foreign;
        }
        let parsed = yaml::parse(0, text);
        let Some(root) = parsed.root else { return if parsed.damage.is_some() { Self::Foreign } else { Self::Draft } };
        let defines = |key, shape: &'static Shape| {
            let mut definitions = root.get(key).into_iter().flat_map(Node::entries);
            definitions.any(|definition| definition.value.entries().iter().any(|it| shape.key(it.name()).is_some()))
        };
        let has_environments = defines("environments", &ENVIRONMENT) && fits(&root, &SUITE);
        let mut phrases = root.get("phrases").into_iter().flat_map(Node::entries);
        let has_phrases =
            phrases.any(|phrase| phrase.name().contains('{') && phrase.value.is_list()) && fits(&root, &SUITE);
        if defines("presets", &PRESET) || has_environments || has_phrases {
            Self::Ours
        } else if fits(&root, &SUITE)
            || fits(&root, &FLOW)
            || root.is_list() && root.items().iter().all(|it| fits(it, &CASE))
        {
            Self::Draft
        } else {
            Self::Foreign
        }
    }
}

fn fits(node: &Node, shape: &'static Shape) -> bool {
    let is_known = |name: &str| shape.key(name).is_some() || name.starts_with(FREE_PREFIX);
    (node.is_map() || node.is_null()) && node.entries().iter().all(|entry| is_known(entry.name()))
}
