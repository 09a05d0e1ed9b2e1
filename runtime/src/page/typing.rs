//! Putting a text into a field. It goes in at once, unless the page needs the keys.

use serde::de::DeserializeOwned;

use super::BrowserPage;
use super::actions::Aim;
use super::fault::{Fault, Obstacle};
use super::script::calls::{self, InputProgress, KeyOutcome, Shortfall};
use super::script::{Call, World};

/// More than any mask holds.
const MOST_ERASED: usize = 100;

impl BrowserPage {
    pub(super) async fn fill(&self, aim: &Aim, text: &str) -> Result<(), Obstacle> {
        let world = &aim.document.world;
        let prefers_keys = is_code(text) && self.listens_for_keys(aim).await?;
        self.begin_action();
        let way = self.ask(world, calls::begin_input(aim.element, text, prefers_keys)).await?;
        let mut shortfall = self.enter_text(aim, text, way).await?;
        // A field that has sent the text off and emptied itself would send it again.
        let was_sent =
            |it: &Shortfall| it.content.as_deref().is_none_or(str::is_empty) && self.state().traffic.has_asked();
        if shortfall.as_ref().is_some_and(|it| it.may_try_again && !was_sent(it))
            && let Some(way) = self.ask_midway(world, calls::begin_input(aim.element, text, !prefers_keys)).await?
        {
            shortfall = self.enter_text(aim, text, way).await?;
        }
        self.state_mut().shortfall = shortfall;
        Ok(())
    }

    async fn listens_for_keys(&self, Aim { document, element, .. }: &Aim) -> Result<bool, Obstacle> {
        let world = &document.world;
        self.watch(async { self.driver.may_listen_for_keys(&world.realm, world.element(*element).await?).await }).await
    }

    async fn enter_text(&self, aim: &Aim, text: &str, way: InputProgress) -> Result<Option<Shortfall>, Fault> {
        let world = &aim.document.world;
        let is_whole = match way {
            InputProgress::Done => return Ok(None),
            InputProgress::Slider => return self.slide(aim).await.map(|()| None),
            InputProgress::Focused => {
                self.press_keys("ControlOrMeta+A").await?;
                return self.insert_text(text).await.map(|()| None);
            }
            InputProgress::Selected => self.insert_text(text).await.map(|()| true)?,
            InputProgress::Trial | InputProgress::Keys => {
                self.type_line(world, text, way == InputProgress::Trial).await?
            }
        };
        let shortfall = self.ask_midway(world, calls::end_entry()).await?.flatten();
        Ok(shortfall.or((!is_whole).then_some(Shortfall { content: None, may_try_again: false })))
    }

    /// The first key shows whether the page handles keys itself. Says whether the whole text was typed.
    async fn type_line(&self, world: &World, text: &str, is_trial: bool) -> Result<bool, Fault> {
        let keys: Vec<char> = text.chars().collect();
        let Some((first, rest)) = keys.split_first() else { return self.erase(world).await.map(|()| true) };
        let Some(outcome) = self.type_key(world, *first, rest.is_empty()).await? else { return Ok(rest.is_empty()) };
        match outcome {
            KeyOutcome { was_handled: false, .. } if is_trial => self.insert_text(text).await.map(|()| true),
            KeyOutcome { content: None, .. } => Ok(rest.is_empty()),
            // A mask keeps its own copy of the content, and may take no notice of a selection.
            KeyOutcome { was_handled: true, had_content: true, .. } => {
                self.erase(world).await?;
                self.type_keys(world, &keys).await
            }
            _ => self.type_keys(world, rest).await,
        }
    }

    /// It stops once no field has the focus, since the rest would be taken for shortcuts.
    async fn type_keys(&self, world: &World, keys: &[char]) -> Result<bool, Fault> {
        for (index, key) in keys.iter().enumerate() {
            let is_last = index + 1 == keys.len();
            if self.type_key(world, *key, is_last).await?.and_then(|outcome| outcome.content).is_none() {
                return Ok(is_last);
            }
        }
        Ok(true)
    }

    async fn type_key(&self, world: &World, key: char, is_last: bool) -> Result<Option<KeyOutcome>, Fault> {
        // What each key asks of a server is waited for, and not taken for polling.
        self.state_mut().traffic.continue_action();
        match key {
            ' '..='~' => self.press_keys(&key.to_string()).await?,
            _ => self.insert_text(&key.to_string()).await?,
        }
        self.ask_midway(world, calls::after_key(is_last)).await
    }

    async fn erase(&self, world: &World) -> Result<(), Fault> {
        let mut before = None;
        for _ in 0..MOST_ERASED {
            self.press_keys("Backspace").await?;
            let content = self.ask_midway(world, calls::after_key(false)).await?.and_then(|outcome| outcome.content);
            if content == before || content.as_deref().is_none_or(str::is_empty) {
                break;
            }
            before = content;
        }
        Ok(())
    }

    /// Replaces what is selected in the focused field.
    pub(super) async fn insert_text(&self, text: &str) -> Result<(), Fault> {
        if text.is_empty() {
            return self.press_keys("Delete").await;
        }
        self.deliver(self.driver.insert_text(&self.tab()?, text)).await
    }

    async fn slide(&self, aim: &Aim) -> Result<(), Fault> {
        while let Some(presses) = self.ask(&aim.document.world, calls::next_slide(aim.element)).await? {
            if self.is_overdue() {
                return Err(Fault::SliderTooSlow);
            }
            for _ in 0..presses.times {
                self.press_keys(&presses.key).await?;
            }
        }
        Ok(())
    }

    /// For an action that has begun, and must not be tried again. Nothing if the page has moved on.
    pub(super) async fn ask_midway<T: DeserializeOwned>(
        &self,
        world: &World,
        call: Call<T>,
    ) -> Result<Option<T>, Fault> {
        match self.ask(world, call).await {
            Err(Obstacle::Final(fault)) if !self.state().tabs.is_empty() => Err(fault),
            outcome => Ok(outcome.ok()),
        }
    }
}

/// A number or a code, without the separators that a mask would add.
fn is_code(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit()) && text.chars().all(|key| key.is_ascii_alphanumeric())
}
