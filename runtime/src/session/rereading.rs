//! For a hook that changes the page: reading once more what a check or an extraction has read.

use burunner_compiler::plan::Action;

use super::action::Source;
use super::{Session, Stop};
use crate::judge::{Matching, Predicate, Verdict};
use crate::page::{Page, Rows};

impl<P: Page> Session<'_, P> {
    /// Looks once, and proves nothing. Gives the text of the first match, if the action would succeed as the page is.
    pub async fn read_once(&mut self, action: &Action<String>, matching: Matching) -> Result<Option<String>, Stop> {
        let Some(predicate) = Predicate::of_action(action, &self.variables, matching)? else { return Ok(None) };
        let timeout = self.settings.step_timeout;
        let seen = self.page.open().await?.observe(&predicate.query, Rows::Drawn, timeout).await?;
        let holds = seen.obstacle.is_none() && predicate.judge(&seen.view, &self.variables) == Verdict::Holds;
        let first = seen.view.matches.into_iter().next().unwrap_or_default();
        Ok(holds.then(|| first.attribute.unwrap_or(first.text)))
    }

    /// As the step did, but unseen by the hooks.
    pub async fn read_again(&mut self, action: Action<String>, matching: Matching) -> Result<(), Stop> {
        let source = if matching == Matching::Typed { Source::Author } else { Source::Sentence(&[]) };
        self.perform_filled(action, source).await.map(drop)
    }
}
