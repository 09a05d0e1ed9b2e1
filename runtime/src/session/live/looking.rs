//! What a live session shows between steps: the page, its elements and the variables. No secret is among it.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use burunner_compiler::expr::{PageField, Value};
use burunner_compiler::language::text::{clip, collapse};
use burunner_compiler::plan::Target;

use super::Live;
use crate::agent::outline_text;
use crate::input::needs::Needs;
use crate::page::{By, Described, Node, Outline, Page, Purpose, Query, Seen, Subject, View, Wanted};
use crate::session::{Session, Stop};
use crate::values::variables::{Origin, Tracked};

const LONGEST_FINDING: usize = 80;
const MOST_FINDINGS: usize = 5;

/// How steps can name an element.
#[non_exhaustive]
pub struct Element {
    /// Its role and name, as in the outline.
    pub line: String,
    /// For an action.
    pub target: Target<String>,
    /// For reading it, whatever its text is then. A control has none.
    pub content: Option<Target<String>>,
    /// Only its position tells it from its like.
    pub is_positional: bool,
}

impl Live<'_, '_> {
    /// Opens the window, if any step of the case needs one.
    pub async fn show_page(&mut self) -> Result<()> {
        if Needs::of_case(self.session.case).page {
            self.session.page.open().await.map(drop).map_err(|stop| self.error(&stop))?;
        }
        Ok(())
    }

    /// The page as a model sees it. Of a large page, the lines that bear on what it is `about`.
    pub async fn outline(&mut self, about: &str) -> Result<String> {
        let outline = self.session.outline().await.map_err(|stop| self.error(&stop))?;
        Ok(outline_text(&outline, about, &self.session.variables.secrets()))
    }

    /// The element that has `number` in the outline as it is now.
    pub async fn element(&mut self, number: u32) -> Result<Element> {
        let outline = self.session.outline().await.map_err(|stop| self.error(&stop))?;
        self.describe(&outline, number).await.map_err(|stop| self.error(&stop))
    }

    /// The element that the user clicks next. Nothing if they press Escape.
    pub async fn pick(&mut self) -> Result<Option<Element>> {
        let picking = async {
            self.session.start().await?;
            let timeout = self.session.settings.step_timeout;
            let Some((outline, number)) = self.session.page.open().await?.pick(timeout).await? else { return Ok(None) };
            self.describe(&outline, number).await.map(Some)
        };
        let picked: Result<_, Stop> = picking.await;
        picked.map_err(|stop| self.error(&stop))
    }

    /// Those of the suite, the data row and the steps so far, each with its value or with why it has none.
    pub fn variables(&self) -> Vec<(String, String)> {
        let Session { case, variables, .. } = &*self.session;
        let columns: Vec<&str> = case.row.iter().flat_map(Value::fields).map(|(name, _)| name).collect();
        let named = case.script.variables.keys().chain(variables.context.keys()).map(String::as_str);
        let names: BTreeSet<&str> = named.chain(columns.iter().copied()).collect();
        // All are evaluated before any is shown, because one may bring a secret to light that another holds.
        let values: Vec<_> = names.into_iter().map(|name| (name, variables.get(name))).collect();
        let shown = |(name, value): (&str, Result<Tracked, _>)| {
            let text = match value {
                Ok(Tracked { origin: Origin::Secret, .. }) => "(secret)".into(),
                Ok(Tracked { value, .. }) if columns.contains(&name) => {
                    variables.secrets().hide_strictly(&value.repr())
                }
                Ok(Tracked { value, .. }) => self.hide(&value.repr()),
                Err(error) => self.hide(&format!("({error})")),
            };
            (name.to_owned(), text)
        };
        values.into_iter().map(shown).collect()
    }

    async fn describe(&mut self, outline: &Outline, number: u32) -> Result<Element, Stop> {
        let Described { target, positional, .. } = self.target_for(outline, number, Purpose::Operate).await?;
        let node = &outline.nodes[number as usize - 1];
        let is_control = node.has_label();
        let content = if is_control { None } else { self.target_for(outline, number, Purpose::Read).await.ok() };
        let secrets = self.session.variables.secrets();
        let hide = |text: &String| if is_control { secrets.hide_in_label(text) } else { secrets.hide(text) };
        Ok(Element {
            line: format!("{} {:?}", node.role, clip(&hide(&node.name), LONGEST_FINDING)),
            content: content.filter(|content| content.target != target).map(|content| content.target.map(hide)),
            target: target.map(hide),
            is_positional: positional,
        })
    }

    /// A sentence would name the row of one of many like elements. Here the row's first text stands in for that.
    async fn target_for(&mut self, outline: &Outline, number: u32, purpose: Purpose) -> Result<Described, Stop> {
        let page = self.session.page.open().await?;
        let wanted = Wanted { purpose, by: By::Name, sentence: "", anchors: &[], expects: &[] };
        let described = page.describe(number, &wanted).await?;
        let anchor = outline.nodes.get(..number as usize).and_then(|nodes| row_name(outline, nodes.last()?));
        let Some(anchor) = anchor.filter(|_| described.positional || described.target.nth.is_some()) else {
            return Ok(described);
        };
        let in_row = page.describe(number, &Wanted { sentence: anchor, anchors: &[anchor.into()], ..wanted }).await;
        Ok(in_row.unwrap_or(described))
    }

    fn error(&self, stop: &Stop) -> anyhow::Error {
        anyhow!(self.hide(&stop.summary()))
    }
}

/// The first text in the row or item that `node` is in, other than its own.
fn row_name<'o>(outline: &'o Outline, node: &Node) -> Option<&'o str> {
    let row = outline.containers(node).find(|outer| ["row", "listitem", "item", "article"].contains(&&*outer.role))?;
    outline.content(row).find(|inner| !inner.name.is_empty() && inner.name != node.name).map(|inner| &*inner.name)
}

impl<P: Page> Session<'_, P> {
    /// Notes what a check that holds has found, so that its author can see whether it is the thing that was meant.
    pub(in crate::session) fn note_finding(&mut self, query: &Query, view: &View) {
        if !self.transcript.notes_findings {
            return;
        }
        // A check that was given a secret has found that secret, even if the suite has the same word for another purpose.
        let mut has_secret = false;
        self.transcript.amend(|step| has_secret = step.name.contains("${"));
        let secrets = self.variables.secrets();
        let hide = |text: &str| if has_secret { secrets.hide_strictly(text) } else { secrets.hide(text) };
        // Secrets are hidden first, because one that is cut short is no longer recognised.
        let quote = |text: &str| format!("\"{}\"", clip(&collapse(&hide(text)), LONGEST_FINDING));
        let mut found: Vec<String> = match &query.subject {
            Subject::Page(fields) => {
                fields.iter().filter(|it| **it != PageField::Text).map(|it| quote(view.facts.get(*it))).collect()
            }
            Subject::Elements(..) if view.matches.is_empty() => vec!["no match".into()],
            Subject::Elements(..) => {
                let read = |seen: &Seen| match seen.attribute.as_ref().or(seen.values.first()) {
                    None if seen.text.is_empty() => "an element with no text".into(),
                    asked_for => quote(asked_for.unwrap_or(&seen.text)),
                };
                view.matches.iter().take(MOST_FINDINGS).map(read).collect()
            }
        };
        let more = view.matches.len().saturating_sub(MOST_FINDINGS);
        found.extend((more > 0).then(|| format!("and {more} more")));
        if !found.is_empty() {
            self.transcript.note(&format!("found {}", found.join(", ")));
        }
    }
}
