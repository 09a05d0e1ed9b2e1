//! What a sentence says on its face, in Chinese or English.
//!
//! Everything here reads the template, never a value that is filled in. A wrong reading is worse than a call to the
//! model, so whatever is in doubt is not literal.

mod claims;
mod pattern;
mod phrases;
mod skeleton;
mod slots;
mod targets;
#[cfg(test)]
mod tests;

pub use claims::{claimed, is_claim, is_conditional, is_pure_claim};
pub use skeleton::is_han;

use phrases::PHRASES;
use skeleton::Skeleton;
use slots::Slots;

use crate::expr::{Expr, Template};
use crate::plan::Action;

/// No phrase is this long without its quotations, and matching takes more than linear time.
const MAX_BYTES: usize = 400;

/// The actions that a sentence spells out. `value` gives a hole's value where it is known, and is asked only to see
/// whether that looks like a URL.
pub fn read(sentence: &Template, value: &dyn Fn(&Expr) -> Option<String>) -> Option<Vec<Action>> {
    let skeleton = Skeleton::of(sentence);
    let whole = Some(skeleton.body()).filter(|body| body.text().len() <= MAX_BYTES)?;
    let mut readings = PHRASES.iter().flat_map(|phrase| {
        let splits = pattern::splits(phrase.pattern, whole);
        splits.into_iter().filter_map(|parts| (phrase.action)(&Slots { parts, value }))
    });
    let action = readings.next()?;
    let is_clear = readings.all(|other| other == action) && (action.is_check() || !is_claim(sentence));
    is_clear.then(|| vec![action])
}

/// What the sentence has between quotation marks of any kind.
pub fn quoted(sentence: &Template) -> Vec<Template> {
    Skeleton::of(sentence).quotations()
}

/// One sentence for each phrase.
pub fn examples() -> impl Iterator<Item = &'static str> {
    PHRASES.iter().map(|phrase| phrase.example)
}
