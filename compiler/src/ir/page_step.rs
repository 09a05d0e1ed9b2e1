//! The steps on a page that only an author can write. They are no actions, so no recording can hold them.

use serde::{Deserialize, Serialize};

use super::{Target, Term};
use crate::expr::Template;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PageScript {
    /// The body of an async function. Nothing is filled into it.
    pub js: String,
    pub args: Option<Term>,
    pub save_as: Option<String>,
}

/// A check of a picture against a baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LooksLike {
    pub name: Template,
    /// Without one, it is the whole page.
    pub target: Option<Target>,
    pub masks: Vec<Target>,
    /// The share of the pixels that may differ, from 0 to below 1.
    pub tolerance: f64,
}

impl PageScript {
    /// Every text of its arguments that has a `${…}` in it.
    pub fn texts(&self) -> Vec<&Template> {
        self.args.iter().flat_map(Term::texts).collect()
    }
}

impl LooksLike {
    /// Every text of the check that may have a `${…}` in it.
    pub fn texts(&self) -> Vec<&Template> {
        let mut texts = vec![&self.name];
        for target in self.target.iter().chain(&self.masks) {
            target.map(|text| texts.push(text));
        }
        texts
    }
}
