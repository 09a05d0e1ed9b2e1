//! The one place that takes secrets out of text.
//!
//! A secret may be an ordinary word, such as `admin`. Hiding that word everywhere would garble the page for the model,
//! and tell every reader what the password is. So it is left alone in a control's label, and if the suite uses it too.

mod spelling;
#[cfg(test)]
mod tests;

pub use self::spelling::is_word;
use burunner_compiler::language::text::{clip, collapse};

use crate::event::{Attempt, Failure, StepResult};

/// One box of a code holds one digit, and hiding that digit everywhere would garble the page.
const SHORTEST_FORM: usize = 3;

/// The values that one attempt must not show, each with what stands in for it.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Longest first, so that one which contains another is hidden whole.
    known: Vec<Secret>,
    /// What the suite says openly.
    suite_text: String,
}

#[derive(Clone)]
struct Secret {
    value: String,
    stand_in: String,
    is_word: bool,
    /// The suite spells the value out too, for another purpose.
    is_in_suite: bool,
}

impl Secret {
    fn length_at(&self, text: &str, at: usize) -> Option<usize> {
        if !spelling::may_start(self.value.as_bytes()[0], text.as_bytes()[at]) {
            return None;
        }
        spelling::length_at(&self.value, self.is_word, text, at)
    }

    fn occurs_in(&self, text: &str) -> bool {
        text.char_indices().any(|(at, _)| self.length_at(text, at).is_some())
    }

    fn is_suites_word(&self) -> bool {
        self.is_word && self.is_in_suite
    }
}

impl Secrets {
    /// Hides `value` as `${name}` from now on. A value that is added again takes the later name.
    pub fn add(&mut self, name: &str, value: &str) {
        self.hide_as(format!("${{{name}}}"), value);
    }

    /// Hides what a field has made of a text with a secret in it, in the same way as that text.
    pub fn add_form(&mut self, typed: &str, shown: &str) {
        let tells_something = shown.chars().filter(|c| c.is_alphanumeric()).count() >= SHORTEST_FORM;
        let stand_in = self.hide(typed);
        if tells_something && self.hide(shown) != stand_in {
            self.hide_as(stand_in, shown);
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        other.known.iter().for_each(|secret| self.hide_as(secret.stand_in.clone(), &secret.value));
    }

    fn hide_as(&mut self, stand_in: String, value: &str) {
        let value = value.trim();
        if value.is_empty() {
            return;
        }
        if let Some(known) = self.known.iter_mut().find(|secret| secret.value == value) {
            known.stand_in = stand_in;
            return;
        }
        let secret = Secret { value: value.into(), stand_in, is_word: is_word(value), is_in_suite: false };
        self.known.push(Secret { is_in_suite: secret.occurs_in(&self.suite_text), ..secret });
        self.known.sort_by_key(|secret| std::cmp::Reverse(secret.value.len()));
    }

    /// Notes a text that the suite says openly.
    pub fn add_suite_text(&mut self, text: &str) {
        self.known.iter_mut().for_each(|secret| secret.is_in_suite |= secret.occurs_in(text));
        self.suite_text.extend([text, "\n"]);
    }

    pub fn is_one(&self, value: &str) -> bool {
        self.known.iter().any(|secret| secret.value == value)
    }

    /// What a screenshot must cover.
    pub fn values(&self) -> Vec<String> {
        self.known.iter().filter(|secret| !secret.is_suites_word()).map(|secret| secret.value.clone()).collect()
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.hide(text) != text
    }

    /// Whether a lock file that holds `text` would tell a secret that the suite beside it does not.
    pub fn would_leak(&self, text: &str) -> bool {
        self.replace(text, |secret| !secret.is_in_suite) != text
    }

    /// Like [`Self::would_leak`], for the label or the selector of a control.
    pub fn would_leak_in_label(&self, text: &str) -> bool {
        self.replace(text, |secret| !secret.is_in_suite && !secret.is_word) != text
    }

    pub fn hide(&self, text: &str) -> String {
        self.replace(text, |secret| !secret.is_suites_word())
    }

    /// The start of `text` on one line. Secrets are hidden first, because one that is cut short is no longer recognised.
    pub fn excerpt(&self, text: &str, characters: usize) -> String {
        clip(&collapse(&self.hide(text)), characters)
    }

    /// For the label of a control, such as "Forgot your password?".
    pub fn hide_in_label(&self, text: &str) -> String {
        self.replace(text, |secret| !secret.is_word)
    }

    /// For a text that a secret was filled into, where even one of the suite's own words is that secret.
    pub fn hide_strictly(&self, text: &str) -> String {
        self.replace(text, |_| true)
    }

    fn replace(&self, text: &str, is_hidden: fn(&Secret) -> bool) -> String {
        let secrets: Vec<&Secret> = self.known.iter().filter(|secret| is_hidden(secret)).collect();
        let mut hidden = String::with_capacity(text.len());
        let mut copied = 0;
        for (at, &byte) in text.as_bytes().iter().enumerate() {
            if at < copied {
                continue;
            }
            // `${password}` stays as it is, even when the password is "password".
            let stand_in = || self.known.iter().find(|secret| text[at..].starts_with(&secret.stand_in));
            let found = match (byte == b'$').then(stand_in).flatten() {
                Some(secret) => Some((secret, secret.stand_in.len())),
                None => secrets.iter().find_map(|&secret| Some((secret, secret.length_at(text, at)?))),
            };
            if let Some((secret, length)) = found {
                hidden.extend([&text[copied..at], &secret.stand_in]);
                copied = at + length;
            }
        }
        hidden + &text[copied..]
    }

    /// Cleans all that an attempt learned while it ran.
    pub fn hide_in_attempt(&self, attempt: &mut Attempt) {
        attempt.parameters.iter_mut().for_each(|(_, cell)| *cell = self.hide_strictly(cell));
        self.hide_in_steps(&mut attempt.steps);
        attempt.failure.iter_mut().for_each(|failure| self.hide_in_failure(failure));
    }

    pub fn hide_in_failure(&self, failure: &mut Failure) {
        let Failure { message, causes, mismatch, help, source, console_errors, screenshot: _ } = failure;
        self.hide_in(causes.iter_mut().chain(console_errors).chain(help).chain([message]));
        self.hide_in(mismatch.iter_mut().flat_map(|(expected, found)| [expected, found]));
        self.hide_in(source.iter_mut().map(|source| &mut source.text));
    }

    pub fn hide_in_steps(&self, steps: &mut [StepResult]) {
        for StepResult { name, detail, replies, source, steps, .. } in steps {
            self.hide_in(replies.iter_mut().chain(detail).chain([name]));
            self.hide_in(source.iter_mut().map(|source| &mut source.text));
            self.hide_in_steps(steps);
        }
    }

    fn hide_in<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| *text = self.hide(text));
    }
}
