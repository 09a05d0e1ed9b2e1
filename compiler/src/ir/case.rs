//! Cases as they run: presets, environments and included files are already layered in.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{AcceptedSurvivor, Config, Owner, Position, Step};
use crate::expr::{EvalError, Expr, Part, Scope, Template, Value, same_name};
use crate::limits;

/// One runnable case: a script with one of its data rows.
#[derive(Debug, Clone)]
pub struct Case {
    /// With the row's suffix: `search [0]`.
    pub name: String,
    /// The data row as a record.
    pub row: Option<Value>,
    pub script: Arc<Script>,
}

/// What all rows of a case share in one environment.
#[derive(Debug, Clone, PartialEq)]
pub struct Script {
    /// Where the case's name is written.
    pub at: Position,
    pub name: String,
    pub description: Option<String>,
    pub tags: Vec<String>,
    /// Why the case does not run.
    pub skip: Option<String>,
    /// The layers that suites give: case, preset, environment, file, included files.
    pub config: Config,
    /// Weakest first: a later cookie replaces an earlier one of the same name and domain.
    pub cookies: Vec<Cookie>,
    pub variables: Arc<BTreeMap<String, Variable>>,
    /// The presets' steps, outermost first, and then the case's own.
    pub sections: Vec<Section>,
    pub expect: Vec<Expectation>,
    pub accepted_survivors: Vec<AcceptedSurvivor>,
    /// The `setup` and `teardown` of the case's file: one section, with the file's own settings and variables.
    pub fixture: Option<Arc<Script>>,
}

impl Case {
    /// The `setup` and `teardown` of its file, as a case of their own.
    pub fn fixture(&self) -> Option<Self> {
        self.script.fixture.clone().map(|script| Self { name: script.name.clone(), row: None, script })
    }
}

impl Script {
    /// Every step of every section, with its teardown, and those inside loops, conditions and phrases.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.sections.iter().flat_map(|section| Step::walk(&section.steps).chain(Step::walk(&section.teardown)))
    }

    /// Whether a secret has this column's name, or is defined as just this column.
    pub(crate) fn is_secret_column(&self, column: &str) -> bool {
        let secrets = self.variables.iter().filter(|(_, variable)| variable.secret).map(|(name, _)| name.as_str());
        let copied_from = |name: &&str| self.variables.get(*name)?.value.as_variable();
        let mut names = secrets.flat_map(|name| std::iter::successors(Some(name), copied_from).take(limits::NESTING));
        names.any(|name| same_name(column, name))
    }
}

/// The steps that one preset or case contributes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Section {
    pub owner: Owner,
    pub reuse_session: bool,
    pub steps: Arc<[Step]>,
    #[serde(default, skip_serializing_if = "<[Step]>::is_empty")]
    pub teardown: Arc<[Step]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub at: Position,
    pub value: Term,
    pub secret: bool,
}

/// A value as it is written, still to be evaluated.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Value(Value),
    Template(Template),
    Expr(Expr),
    List(Vec<Term>),
    Record(BTreeMap<String, Term>),
}

impl Term {
    /// The variable or column that it is, if it is nothing else.
    fn as_variable(&self) -> Option<&str> {
        let expr = match self {
            Self::Expr(expr) => expr,
            Self::Template(template) if let [Part::Hole(hole)] = template.parts() => hole,
            _ => return None,
        };
        Some(expr.as_variable()?.name)
    }

    /// Its texts that have a `${…}` in them, at any depth.
    pub fn texts(&self) -> Vec<&Template> {
        match self {
            Self::Template(template) => vec![template],
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            Self::Record(fields) => fields.values().flat_map(Self::texts).collect(),
            Self::Value(_) | Self::Expr(_) => Vec::new(),
        }
    }

    pub fn eval(&self, scope: &dyn Scope) -> Result<Value, EvalError> {
        match self {
            Self::Value(value) => Ok(value.clone()),
            Self::Template(template) => template.eval(scope),
            Self::Expr(expr) => expr.eval(scope),
            Self::List(items) => items.iter().map(|item| item.eval(scope)).collect::<Result<_, _>>().map(Value::List),
            Self::Record(fields) => {
                let fields = fields.iter().map(|(name, term)| Ok((name, term.eval(scope)?)));
                fields.collect::<Result<Vec<_>, _>>().map(Value::record)
            }
        }
    }
}

/// `T` is [`Template`] in a plan and `String` in the browser.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cookie<T = Template> {
    pub name: T,
    pub value: T,
    /// The host of `base_url` when absent.
    pub domain: Option<T>,
    pub path: Option<T>,
    pub secure: bool,
    pub http_only: bool,
    pub same_site: Option<SameSite>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SameSite {
    Strict,
    Lax,
    None,
}

/// One item of `expect`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    pub at: Position,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    ContextEquals { key: String, value: Term },
    Assert(Expr),
    ArtifactExists { path: Template },
    ArtifactContains { path: Template, contains: Template },
    Response { url: Template, method: Option<String>, status: Option<u16> },
}
