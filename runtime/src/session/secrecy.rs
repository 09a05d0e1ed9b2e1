//! Keeps track of the secrets that steps give to the page.

use std::time::SystemTime;

use burunner_compiler::expr::{Expr, Template};
use burunner_compiler::plan::{Action, Verb};

use super::{Session, Stop};
use crate::page::{Page, TypedField};
use crate::values::variables::{Binding, Origin};

impl<P: Page> Session<'_, P> {
    /// Whether a secret that reports would take for one of the suite's own words is filled into `written`.
    pub(super) fn passes_for_a_word(&self, written: &Action, bound: &[Binding], filled: &str) -> bool {
        let differs = self.variables.secrets().hide(filled) != self.variables.secrets().hide_strictly(filled);
        let origin = |hole: &Expr| match bound.iter().find(|binding| binding.hole == *hole) {
            Some(binding) => Some(binding.origin),
            None => self.variables.eval(hole).ok().map(|tracked| tracked.origin),
        };
        differs
            && written.texts().into_iter().flat_map(Template::holes).any(|hole| origin(hole) == Some(Origin::Secret))
    }

    pub(super) fn hide_strictly_in(&self, mut stop: Stop) -> Stop {
        let failure = &mut *stop.failure;
        let mismatch = failure.mismatch.iter_mut().flat_map(|(expected, found)| [expected, found]);
        let clues = stop.clues.iter_mut().map(|clue| &mut clue.text);
        for text in mismatch.chain([&mut failure.message]).chain(clues) {
            *text = self.variables.secrets().hide_strictly(text);
        }
        stop
    }

    /// A field that was given a secret is secret whatever it shows: it may group the secret, or cut it short. It may
    /// also do so only when it loses the focus, so it is read after every action for as long as it is on the page.
    pub(super) async fn follow_secret_fields(&mut self, action: &Action<String>, began: SystemTime) {
        let types_secret = matches!(action, Action::On { verb: Verb::Input(text), .. } | Action::TypeText(text) if self.variables.secrets().occur_in(text));
        if types_secret {
            // A page that logs or sends each key would spell the secret out, in pieces that cannot be recognised.
            self.page.tape.forget_action(began);
        }
        let must_look = types_secret || self.memory.has_secret_field;
        let Some(page) = self.page.if_open().filter(|_| must_look) else { return };
        let Some(mut fields) = page.typed_fields().await else {
            self.memory.has_secret_field = true;
            return;
        };
        fields.retain(|field| self.variables.secrets().occur_in(&field.typed));
        self.memory.has_secret_field = !fields.is_empty();
        for TypedField { typed, shown } in fields {
            self.variables.add_secret_form(&typed, &shown);
        }
    }
}
