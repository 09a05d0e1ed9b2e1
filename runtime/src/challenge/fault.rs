//! One fault of one case, and how it is put to the user.

use burunner_compiler::plan::{AcceptedSurvivor, PlantedFault};

use super::trail::Site;
use crate::event::challenge::{Fate, Trial};
use crate::input::program::Program;
use crate::page::meddling::{Change, Reach, Write};
use crate::values::secrets::Secrets;

/// Of a step or a value, in characters.
const LONGEST_QUOTE: usize = 100;

pub struct Fault {
    pub(super) site: Site,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    /// `is_whole_step` says that the step has no other action to plant this in.
    Dead { is_whole_step: bool },
    /// One of the writes of the action, when the case has come to it `round` times before.
    Refused { round: usize, writes: Vec<Write>, index: usize },
    /// `saved_as` is the variable of an extraction.
    Tampered { change: Change, reach: Reach, subject: String, saved_as: Option<String> },
}

impl Fault {
    /// What reporters are told of it, before its attempt has decided its fate. It is one of `all`.
    pub(super) fn trial(&self, all: &[Self], program: &Program, secrets: &Secrets) -> Trial {
        let (innermost, outer) = self.site.steps.split_last().map_or((None, &[][..]), |(it, rest)| (Some(it), rest));
        let is_alike = |other: &&Self| other.site.steps == self.site.steps && other.name() == self.name();
        let quoted = |text: &str| format!("'{}'", secrets.hide(text).replace('\'', "''"));
        let step = quoted(innermost.map_or("", |step| &step.wording));
        let about =
            (all.iter().filter(is_alike).count() > 1).then(|| format!(", about: {}", quoted(&self.mark(secrets))));
        Trial {
            fault: self.name(),
            description: self.description(secrets),
            source: innermost.map(|step| program.source(step.at)).unwrap_or_default(),
            within: outer.first().map(|step| program.source(step.at)),
            advice: self.advice().into(),
            entry: format!("{{ fault: {}, step: {step}{}, reason: }}", self.name(), about.unwrap_or_default()),
            fate: Fate::Survived,
            detail: None,
            failed_at: None,
        }
    }

    /// Whether `entry` is about this fault, which `trial` describes.
    pub fn is_meant_by(&self, entry: &AcceptedSurvivor, trial: &Trial) -> bool {
        entry.fault == self.name()
            && self.site.steps.iter().any(|step| step.wording == entry.step)
            && entry.about.as_ref().is_none_or(|part| trial.description.contains(part))
    }

    fn name(&self) -> PlantedFault {
        match self.kind {
            Kind::Dead { .. } => PlantedFault::Dead,
            Kind::Refused { .. } => PlantedFault::Refused,
            Kind::Tampered { change: Change::Wrong, .. } => PlantedFault::Wrong,
            Kind::Tampered { .. } => PlantedFault::Shuffled,
        }
    }

    /// It follows "this case passes although".
    fn description(&self, secrets: &Secrets) -> String {
        let quote = |text: &str| secrets.excerpt(text, LONGEST_QUOTE);
        match &self.kind {
            Kind::Dead { is_whole_step } => {
                let step = self.site.steps.last().filter(|_| *is_whole_step);
                format!("`{}` does nothing", quote(step.map_or(&self.site.action, |step| &step.wording)))
            }
            Kind::Refused { writes, index, .. } => {
                format!("{} {} is answered 500", writes[*index].method, quote(&writes[*index].path()))
            }
            Kind::Tampered { change, subject, .. } => match (change, quote(subject)) {
                (Change::Wrong, value) => format!("\"{value}\" is changed, and stands only elsewhere on the page"),
                (Change::Reversed, first) => format!("the list that begins with \"{first}\" is reversed"),
                (Change::Twin, item) => format!("the list has \"{item}\" twice"),
                (Change::Offender, text) => format!("the list gains an item without \"{text}\""),
            },
        }
    }

    /// A part of its description that tells it from the step's other faults, in any attempt.
    fn mark(&self, secrets: &Secrets) -> String {
        let quote = |text: &str| secrets.excerpt(text, LONGEST_QUOTE);
        match &self.kind {
            Kind::Dead { .. } => quote(&self.site.action),
            // The rest of a path may hold an id.
            Kind::Refused { writes, index, .. } => {
                let path = quote(&writes[*index].path());
                path[path.trim_end_matches('/').rfind('/').unwrap_or(0)..].into()
            }
            Kind::Tampered { change: Change::Wrong, subject, .. } => quote(subject),
            Kind::Tampered { change: Change::Reversed, .. } => "is reversed".into(),
            Kind::Tampered { change: Change::Twin, .. } => "twice".into(),
            Kind::Tampered { change: Change::Offender, .. } => "gains an item".into(),
        }
    }

    fn advice(&self) -> &'static str {
        match &self.kind {
            Kind::Dead { .. } => "add a check of something that is true only after this step, or take the step out",
            Kind::Refused { .. } => {
                "reload the page and check that the change is still there, or expect the `response` with its status"
            }
            Kind::Tampered { change: Change::Wrong, reach: Reach::One, .. } => {
                "compare it with the exact value, or with one that is worked out from earlier steps"
            }
            Kind::Tampered { change: Change::Wrong, .. } => {
                "say where the value must stand, as in `The total is 42` or `assert: { label: Total, equals: 42 }`"
            }
            Kind::Tampered { change: Change::Reversed, .. } => "check the list's order, with `texts` or `sorted`",
            Kind::Tampered { change: Change::Twin, .. } => {
                "check the exact number of items with `count`, or list them all with `texts`"
            }
            Kind::Tampered { change: Change::Offender, .. } => {
                "check `every` item, with a target that does not itself ask for the text"
            }
        }
    }
}
