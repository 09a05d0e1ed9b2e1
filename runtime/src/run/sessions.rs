//! `reuse_session`: a preset runs once, and its other users start from where it ended.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use burunner_compiler::expr::PageField;
use burunner_compiler::plan::Section;
use tokio::sync::Mutex;

use crate::browser::{BrowserPage, StorageState};
use crate::interpreter::{Interpreter, Stop, Surroundings};
use crate::needs::Needs;
use crate::page::Page;
use crate::variables::Values;

#[derive(Default)]
pub struct Sessions {
    /// A slot is locked while its preset runs, and stays empty if that fails.
    slots: RefCell<HashMap<String, Rc<Mutex<Option<Session>>>>>,
}

struct Session {
    storage: StorageState,
    url: String,
    /// A name that the preset made up, or read from the page, is the same for all its users.
    variables: Values,
    context: Values,
    has_proof: bool,
}

impl Sessions {
    /// Runs `sections`, or the part of them that no earlier case has run for this one.
    pub async fn run(&self, sections: &[Section], it: &mut Interpreter<'_, BrowserPage>) -> Result<(), Stop> {
        let Some(last) = sections.iter().rposition(|section| section.reuse_session) else {
            return it.sections(sections).await;
        };
        let (shared, own) = sections.split_at(last + 1);
        let needs = Needs::of_steps(it.around.case, shared.iter().flat_map(|section| section.steps.iter()));
        let slot = self.slots.borrow_mut().entry(key(shared, &needs, it.around)).or_default().clone();
        let mut slot = slot.lock().await;
        if let Some(session) = &*slot {
            it.pass_over(shared, "not run again: the session is reused");
            session.resume(it).await?;
        } else {
            Box::pin(self.run(&shared[..last], it)).await?;
            it.sections(&shared[last..]).await?;
            *slot = Some(Session::capture(it, &needs).await?);
        }
        drop(slot);
        it.sections(own).await
    }
}

/// All that a preset's outcome depends on: a row with another user must not get this one's session.
fn key(shared: &[Section], needs: &Needs, Surroundings { case, settings, .. }: Surroundings) -> String {
    let places: Vec<_> = shared.iter().map(|section| section.steps.first().map(|step| step.at)).collect();
    let definition = |name: &String| match case.row.as_ref().and_then(|row| row.field(name)) {
        Some(cell) => format!("{cell:?}"),
        None => format!("{:?}", case.script.variables.get(name).map(|variable| &variable.value)),
    };
    let values: Vec<String> = needs.variables.iter().map(definition).collect();
    format!(
        "{:?}",
        (places, values, &settings.base_url, &settings.storage_state, &settings.context.locale, &case.script.cookies)
    )
}

impl Session {
    async fn capture(it: &mut Interpreter<'_, BrowserPage>, needs: &Needs<'_>) -> Result<Self, Stop> {
        let timeout = it.around.settings.step_timeout;
        it.page.settle(timeout).await?;
        let mut variables = it.variables.evaluated();
        variables.retain(|name, _| needs.variables.contains(name));
        Ok(Self {
            url: it.page.facts(&[PageField::Url], timeout).await?.url,
            storage: it.page.storage_state().await?,
            variables,
            context: it.variables.context.clone(),
            has_proof: it.transcript.has_proof,
        })
    }

    async fn resume(&self, it: &mut Interpreter<'_, BrowserPage>) -> Result<(), Stop> {
        self.variables.iter().for_each(|(name, value)| it.variables.adopt(name, value.clone()));
        it.variables.context = self.context.clone();
        it.transcript.has_proof = self.has_proof;
        it.page.restore(&self.storage).await?;
        it.navigate(&self.url).await
    }
}
