//! Evaluating the values that a step uses. Any of them may read the page.

use burunner_compiler::expr::Template;
use burunner_compiler::plan::Term;

use super::{Session, Stop};
use crate::page::Page;
use crate::values::variables::{Binding, Tracked};

impl<P: Page> Session<'_, P> {
    pub(super) async fn term(&mut self, term: &Term) -> Result<Tracked, Stop> {
        match term {
            Term::Expr(expr) => self.read_settled_page([expr]).await?,
            _ => self.read_page_for(term.texts()).await?,
        }
        Ok(self.variables.term(term)?)
    }

    /// Evaluates each hole of `text` once, and gives the text that they make.
    pub(super) async fn bind(&mut self, text: &Template) -> Result<(String, Vec<Binding>), Stop> {
        self.read_settled_page(text.holes()).await?;
        let mut values: Vec<Binding> = Vec::new();
        for hole in text.holes() {
            if values.iter().all(|known| known.hole != *hole) {
                values.push(self.variables.bind(hole)?);
            }
        }
        Ok((self.variables.render_with(text, &values, str::to_owned)?, values))
    }

    /// Lets the holes of `texts` read the page.
    pub(super) async fn read_page_for(&mut self, texts: Vec<&Template>) -> Result<(), Stop> {
        self.read_settled_page(texts.into_iter().flat_map(Template::holes)).await
    }

    /// [`Self::mention`], for the holes of `texts`.
    pub(super) fn mention_holes(&mut self, texts: Vec<&Template>) {
        let holes = texts.into_iter().flat_map(Template::holes);
        let values: Vec<Binding> = holes.filter_map(|hole| self.variables.bind(hole).ok()).collect();
        self.mention(values);
    }

    /// Keeps values that a step put into the page, so that a later recording can name them in place of their text.
    pub(super) fn mention(&mut self, values: impl IntoIterator<Item = Binding>) {
        // Only these give the same text when a later step evaluates them again.
        for value in values.into_iter().filter(|value| !value.hole.has_effects() && !value.hole.reads_page()) {
            self.mentioned.retain(|earlier| earlier.hole != value.hole);
            self.mentioned.push(value);
        }
    }
}
