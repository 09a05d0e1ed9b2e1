//! How each sentence will run.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::Analysis;
use super::walk::{Holder, walk_file};
use crate::detect::is_json;
use crate::formats::lock::step_yaml;
use crate::ir::lock::{Recording, RecordingScope};
use crate::ir::suite::WrittenCase;
use crate::ir::{Action, Case, Check, Owner, Position, Sentence, Step, StepKind, Target};
use crate::language::{Resolution, Way};
use crate::syntax::Span;
use crate::syntax::diagnostic::{Edit, Fix};
use crate::syntax::yaml::{Content, Node, Style, write};

/// How many of the cases and rows that run a sentence are looked at, in each environment.
const SAMPLES: usize = 20;

/// A sentence of the file itself. An alias can put one in several cases, and then there is one of these for each.
pub(super) struct WrittenSentence<'a> {
    /// The whole item of `steps`.
    pub range: Range<usize>,
    at: Position,
    sentence: &'a Sentence,
    /// All the steps of the part of the file that it is in, and those of its teardown.
    siblings: [&'a [Step]; 2],
    /// The cases that run it.
    users: Vec<&'a WrittenCase>,
}

impl Analysis {
    /// The end of each sentence that touches `range`, with its way.
    pub fn ways(&self, range: Range<usize>) -> BTreeMap<usize, Way> {
        self.ways_in(range, None)
    }

    /// The same for one environment. With none, or one that the file lacks, it covers them all.
    pub fn ways_in(&self, range: Range<usize>, environment: Option<&str>) -> BTreeMap<usize, Way> {
        let environment = self.known_environment(environment);
        let mut ways = BTreeMap::new();
        for written in self.sentences(range) {
            let way = self.resolution(&written, environment).way();
            ways.entry(written.range.end).and_modify(|other: &mut Way| *other = way.min(*other)).or_insert(way);
        }
        ways
    }

    /// Replaces the sentence in `range` with its recorded steps, where those do the same in every case that runs it.
    pub fn inline_recording(&self, range: Range<usize>) -> Option<Fix> {
        let [written] = <[WrittenSentence; 1]>::try_from(self.sentences(range)).ok()?;
        let [Recording { scope, steps, .. }] = self.recordings(&written) else { return None };
        // A later occurrence would take this one's number, and with it this one's recording.
        let is_later =
            |other: &Sentence| other.text == written.sentence.text && other.occurrence > written.sentence.occurrence;
        let is_repeated = written.siblings.into_iter().flat_map(Step::sentences).any(is_later);
        if *scope != RecordingScope::default() || steps.is_empty() || is_repeated || !steps.iter().all(can_be_written) {
            return None;
        }
        if self.resolution(&written, None).way() == Way::Literal {
            return None;
        }
        let source = self.source();
        let before = &source.text[..written.range.start];
        let (above, margin) = before.rsplit_once('\n').unwrap_or(("", before));
        let (to_text, separator): (fn(&_) -> String, _) = if is_json(&source.path) {
            (serde_json::Value::to_string, ", ".into())
        } else if margin.trim() == "-" {
            (write::entries, format!("{}{margin}", if above.ends_with('\r') { "\r\n" } else { "\n" }))
        } else if before.trim_end().ends_with(['[', ',']) {
            (write::flow, ", ".into())
        } else {
            return None;
        };
        let text =
            steps.iter().map(|step| to_text(&step_yaml(&main_descriptors(step)))).collect::<Vec<_>>().join(&separator);
        let edit = Edit { span: Span::new(0, written.range), text };
        Some(Fix { title: "replace the sentence with its recorded steps".into(), edits: vec![edit] })
    }

    pub(super) fn recordings(&self, written: &WrittenSentence) -> &[Recording] {
        let lock = &self.compilation.plan.files[0].lock;
        lock.entries.get(&written.sentence.key()).map_or(&[], Vec::as_slice)
    }

    /// Of the cases that run the sentence, that of the one which comes nearest to needing a model.
    pub(super) fn resolution(&self, written: &WrittenSentence, picked: Option<&str>) -> Resolution<&Recording> {
        let plan = &self.compilation.plan;
        let resolve =
            |case: Case, environment| plan.resolve(written.sentence, written.at, &case, &case.known(), environment);
        let holder = match &written.sentence.owner {
            Owner::Preset(name) => Holder::Preset(name.as_str().into()),
            _ => Holder::File,
        };
        let layers = self.layers().filter(|(environment, _)| match picked {
            Some(_) => *environment == picked,
            None => environment.is_some() || plan.needs_environment.is_none(),
        });
        let resolutions = layers.flat_map(|(environment, layer)| {
            let rows = written.users.iter().flat_map(|written_case| plan.expand(written_case, layer).take(SAMPLES));
            let mut cases: Vec<Case> = rows.take(SAMPLES).filter_map(|(_, case)| case.ok()).collect();
            if cases.is_empty() {
                cases.extend(self.sample_case(&holder, layer));
            }
            cases.into_iter().map(move |case| resolve(case, environment))
        });
        resolutions.min_by_key(Resolution::way).unwrap_or(Resolution::NeedsModel)
    }

    /// The sentences that `range` touches, or whose dash it does.
    pub(super) fn sentences(&self, range: Range<usize>) -> Vec<WrittenSentence<'_>> {
        let (source, plan) = (self.source(), &self.compilation.plan);
        let mut items = BTreeMap::new();
        if let Some(root) = &source.tree {
            walk_file(root, |site| items.extend(site.is_step().then(|| (site.node.span.range().start, site.node))));
        }
        let reach = source.text.len() - source.text[range.end..].trim_start_matches([' ', '-']).len();
        // A loop's item holds its sentences too, but their own items start later.
        let item_at = |at: Position| {
            let item = items.range(..=at.span(source).range().start).next_back()?.1;
            let item = extent(item, &source.text);
            (item.start <= reach && range.start <= item.end).then_some(item)
        };
        let mut users: HashMap<usize, Vec<&WrittenCase>> = HashMap::new();
        for written_case in self.written_cases() {
            written_case.presets.iter().for_each(|&preset| users.entry(preset).or_default().push(written_case));
        }
        let presets = plan.presets.iter().enumerate();
        let presets = presets
            .map(|(index, it)| ([&*it.section.steps, &*it.section.teardown], users.remove(&index).unwrap_or_default()));
        let cases = self.written_cases().map(|it| ([&*it.steps, &*it.teardown], vec![it]));
        let fixture = plan.fixtures.values().map(|it| [&*it.section.steps, &*it.section.teardown]);
        let shared = fixture.chain(self.phrases().map(|it| [&*it.steps, &[]])).map(|lists| (lists, Vec::new()));
        let mut found = Vec::new();
        for (siblings, users) in presets.chain(cases).chain(shared) {
            for (at, sentence) in siblings.into_iter().flat_map(sentences_in).filter(|(at, _)| at.file == 0) {
                found.extend(item_at(at).map(|range| WrittenSentence {
                    range,
                    at,
                    sentence,
                    siblings,
                    users: users.clone(),
                }));
            }
        }
        found
    }
}

/// Whether a suite can say what this recorded step does.
fn can_be_written(step: &Action) -> bool {
    let is_plain = |target: &&Target| target.any_of.is_empty() && target.also.is_empty() && target.beside.is_empty();
    // In a recording this says that the text is nowhere in the region; typed, only that no element has it whole.
    let is_absence_in_region = matches!(step, Action::Check { target, check: Check::Visible(false) }
        if target.within.is_some() && target.text.is_some());
    // Only in a recording does `nth` count within each item.
    let picks_in_each = matches!(step, Action::Check {
        target,
        check: Check::Every(_) | Check::Any(_) | Check::Texts(_) | Check::Sorted(_),
    } if target.nth.is_some());
    !is_absence_in_region
        && !picks_in_each
        && !matches!(step, Action::If(_) | Action::Until(_))
        && main_descriptors(step).all_targets().iter().all(is_plain)
}

/// The step without the `also` and `beside` of its target, which only a lock file can hold.
fn main_descriptors(step: &Action) -> Action {
    let mut step = step.clone();
    if let Some(target) = step.target_mut() {
        (target.also, target.beside) = Default::default();
    }
    step
}

fn sentences_in(steps: &[Step]) -> impl Iterator<Item = (Position, &Sentence)> {
    Step::written(steps)
        .filter_map(|step| if let StepKind::Sentence(it) = &step.kind { Some((step.at, it)) } else { None })
}

/// With the `|` or `>` of a block scalar, and without the line breaks after it.
fn extent(item: &Node, source: &str) -> Range<usize> {
    let Range { start, end } = item.span.range();
    let header =
        matches!(item.content, Content::Scalar(_, Style::Block)).then(|| source[..start].rfind(['|', '>'])).flatten();
    header.unwrap_or(start)..source[..end].trim_end().len()
}
