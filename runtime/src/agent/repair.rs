//! Healing: a model finds a recorded control anew, and may change nothing else about the sentence.

use burunner_compiler::expr::Template;
use burunner_compiler::plan::{Action, Target};

use super::task::operates;

pub struct Repair {
    /// What was replayed before the target went missing.
    pub replayed: Vec<Action>,
    /// The action whose target is gone, and those after it up to the next one that reads the page.
    /// Checks are never handed to the model: they are replayed once it is done.
    rest: Vec<Action>,
}

impl Repair {
    pub fn new(replayed: Vec<Action>, remaining: &[Action]) -> Self {
        Self { replayed, rest: remaining.iter().take_while(|action| !reads(action)).cloned().collect() }
    }

    pub fn advice(&self) -> String {
        let rest: Vec<String> = self.rest.iter().map(Action::to_string).collect();
        format!(
            "This step used to go on with: {}. The first target is gone. Find the same control under its new name, \
             and do the rest. Answer \"failed\" if the page no longer has it. Add no checks.",
            rest.join("; ")
        )
    }

    pub fn anchors(&self) -> impl Iterator<Item = &Template> {
        self.rest.iter().filter_map(near)
    }

    /// Leaves the part of a reply that is the model's to give.
    pub fn trim(actions: &mut Vec<Action>) {
        actions.truncate(actions.iter().position(reads).unwrap_or(actions.len()));
    }

    /// Whether `action` may follow the model's `earlier` ones.
    pub fn permit(&self, action: &Action, earlier: &[Action]) -> Result<(), String> {
        let next = self.rest.get(self.matched(earlier));
        // Such as the click that opens the menu which the control has moved into.
        let is_in_the_row = |action: &Action| self.rest.first().is_some_and(|gone| near(action) == near(gone));
        let is_on_the_way = action.name() == "click"
            && self.rest.first().is_some_and(|gone| gone.name() == "click" || next.is_some())
            && (is_in_the_row(action) || near(action).is_none() && earlier.iter().any(is_in_the_row));
        if !operates(action) || is_on_the_way || next.is_some_and(|next| stands_for(action, next)) {
            return Ok(());
        }
        let wanted = next.map_or_else(|| "anything that is left".into(), |next| format!("`{next}`"));
        Err(format!("a repair keeps the verb, the value and the row: `{action}` does not stand for {wanted}"))
    }

    /// How many of the recorded actions the model's have taken the place of.
    pub fn matched(&self, actions: &[Action]) -> usize {
        let is_next = |matched: usize, action| self.rest.get(matched).is_some_and(|next| stands_for(action, next));
        actions.iter().fold(0, |matched, action| matched + usize::from(is_next(matched, action)))
    }
}

fn reads(action: &Action) -> bool {
    action.is_check() || matches!(action, Action::Extract { .. })
}

fn stands_for(action: &Action, recorded: &Action) -> bool {
    let keeps_row = near(recorded).is_none_or(|anchor| near(action) == Some(anchor));
    match (action, recorded) {
        (Action::On { verb, .. }, Action::On { verb: old, .. }) => verb == old && keeps_row,
        (Action::Drag { .. }, Action::Drag { .. }) => keeps_row,
        _ => action == recorded,
    }
}

/// The text that names the row of an action's target.
fn near(action: &Action) -> Option<&Template> {
    std::iter::successors(action.target(), |target: &&Target| target.within.as_deref()).find_map(|it| it.near.as_ref())
}
