//! The steps that cannot run without a model.

use std::collections::BTreeMap;

use super::{Action, Case, Known, Plan, Position, Sentence, Step, StepKind};
use crate::literal;

impl Plan {
    /// The `judge` and `llm` steps of `cases`, and the sentences that are neither literal nor recorded, each once.
    /// Skipped cases and the branches of conditions may never run, so they do not count.
    pub fn needing_model(&self, cases: &[Case], environment: Option<&str>) -> Vec<(Position, String)> {
        let mut found = BTreeMap::new();
        for case in cases.iter().filter(|case| case.script.skip.is_none()) {
            let known = case.known();
            let mut pending: Vec<&Step> = case.script.sections.iter().flat_map(|section| &*section.steps).collect();
            while let Some(step) = pending.pop() {
                let needs_model = match &step.kind {
                    _ if found.contains_key(&step.at) => false,
                    StepKind::Sentence(sentence) => {
                        !self.is_recorded(sentence, step.at, case, &known, environment)
                            && sentence.literal(&known).is_none()
                    }
                    StepKind::Judge(_) | StepKind::Llm { .. } => true,
                    StepKind::Loop { steps, .. } => {
                        pending.extend(steps);
                        false
                    }
                    StepKind::Action(_) | StepKind::Condition { .. } => false,
                };
                if needs_model {
                    found.insert(step.at, step.describe(|text| text.to_string()));
                }
            }
        }
        found.into_iter().collect()
    }

    /// A value that is not known yet may be the one that a recording is for.
    pub(crate) fn is_recorded(
        &self,
        sentence: &Sentence,
        at: Position,
        case: &Case,
        known: &Known,
        environment: Option<&str>,
    ) -> bool {
        let row = case.row.as_ref().map(|_| case.name.as_str());
        let may_equal = |source: &str, recorded: &str| {
            let hole = sentence.text.holes().find(|hole| hole.source() == source);
            hole.is_some_and(|hole| known.text(hole).is_none_or(|value| value == recorded))
        };
        self.files[at.file].lock.candidates(&sentence.key(), environment, row, may_equal).next().is_some()
    }
}

impl Sentence {
    /// Its meaning as a literal phrase. A value that is not known yet may be a URL.
    pub(crate) fn literal(&self, known: &Known) -> Option<Vec<Action>> {
        literal::read(&self.text, &|hole| known.text(hole).or_else(|| Some("/".into())))
    }
}
