//! How a sentence runs: as a literal phrase, by its recording, or through the model.

use std::time::Instant;

use burunner_compiler::expr::{Expr, Template};
use burunner_compiler::language::{self, Resolution};
use burunner_compiler::lock::{Recording, RecordingScope};
use burunner_compiler::plan::{Action, Check, Sentence, Target, Verb};

use super::action::{Outcome, Source};
use super::guards::GLANCE;
use super::{Cause, ModelAccess, Session, Stop};
use crate::agent::{Agent, Background, Task};
use crate::event::trace::Happening;
use crate::event::{Status, Way};
use crate::page::Page;
use crate::recordings::SentenceUse;
use crate::values::variables::Binding;

impl<P: Page> Session<'_, P> {
    pub(super) async fn sentence(&mut self, sentence: &Sentence) -> Result<(), Stop> {
        let (spoken, values) = self.bind(&sentence.text).await?;
        self.transcript.amend(|step| step.name = spoken);
        let earlier = self.earlier_steps();
        let usage = SentenceUse {
            file: self.at.file,
            key: sentence.key(),
            case: self.case,
            values: &values,
            earlier: &earlier,
        };
        let value = |hole: &Expr| values.iter().find(|it| it.hole == *hole).map(|it| it.text.clone());
        let (literal, recording) = match language::resolve(sentence, &value, self.recordings.find(&usage)) {
            Resolution::Literal { actions, repair } => (actions, repair),
            Resolution::Recorded(recording) => (Vec::new(), Some(recording)),
            Resolution::NeedsModel => (Vec::new(), None),
        };
        let task = Task { literal, only_claims: sentence.only_claims, ..Task::new(&sentence.text, &values) };
        let recording = self.carry_out(&task, &usage, recording).await?;
        let is_repair = self.transcript.way() == Some(Way::Healed);
        self.transcript.lock_changes.extend(self.recordings.lock_change(&usage, recording, is_repair));
        self.mention(values);
        Ok(())
    }

    /// Gives the recording that did it, if there is one.
    async fn carry_out(
        &mut self,
        task: &Task<'_>,
        usage: &SentenceUse<'_>,
        recording: Option<Recording>,
    ) -> Result<Option<Recording>, Stop> {
        let mut guard = None;
        if let Some(recording) = recording
            && !self.matches_literally(task, &recording).await?
        {
            if !self.is_outgrown(task, &recording).await? {
                return self.replay(task, usage, recording).await;
            }
            guard = Some(recording.steps);
        }
        let miss = match task.literal.as_slice() {
            [] => None,
            _ => match self.literally(task).await? {
                None => return Ok(None),
                miss => miss,
            },
        };
        let _turn = self.recordings.take_turn(usage).await;
        if let Some(recording) = self.recordings.find(usage).filter(|it| Some(&it.steps) != guard.as_ref()) {
            return self.replay(task, usage, recording).await;
        }
        self.go_by(Way::Model);
        let mut agent = Agent::new(task, self.mentioned.clone());
        self.consult(&mut agent).await.map_err(|stop| stop.after(miss))?;
        for (old, new) in agent.substitutes() {
            self.go_by(Way::Healed);
            self.transcript.note(&format!("\"{new}\" was taken for \"{old}\""));
            self.transcript.moments.push(Happening::Heal { old: vec![old], new: vec![new] }.now());
        }
        Ok(self.record(usage, &agent, agent.actions(), RecordingScope::default()))
    }

    /// Whether a literal phrase has its own element again, where an old `repair` would take another.
    async fn matches_literally(&mut self, task: &Task<'_>, repair: &Recording) -> Result<bool, Stop> {
        let Some(own) = task.literal.first().and_then(Action::target) else { return Ok(!task.literal.is_empty()) };
        let name = |target: &Target| target.name.clone().or_else(|| target.label.clone()).or(target.text.clone());
        let mut taken = repair.steps.iter().filter_map(|step| name(step.target()?));
        // Then the repair was for something in the way, or for twins.
        if taken.any(|taken| own.any_of.iter().any(|reading| name(reading).as_ref() == Some(&taken))) {
            return Ok(false);
        }
        let Some(other) = repair.steps.first().and_then(Action::target).filter(|_| !self.is_dry()) else {
            return Ok(false);
        };
        let is_one =
            |target: &Target| Action::Check { target: target.clone(), check: Check::Count(Template::text("1")) };
        let deadline = Instant::now() + self.settings.step_timeout;
        loop {
            if self.holds_now(&is_one(own), task.values).await? {
                return Ok(true);
            }
            if self.holds_now(&is_one(other), task.values).await? || Instant::now() >= deadline {
                return Ok(false);
            }
            self.page.open().await?.pause(GLANCE).await?;
        }
    }

    /// Gives what went wrong when the page has no one such element, and the model is to take over.
    async fn literally(&mut self, task: &Task<'_>) -> Result<Option<String>, Stop> {
        let actions = &task.literal;
        self.go_by(Way::Literal);
        for (index, action) in actions.iter().enumerate() {
            // The model starts the sentence anew, and only typing can safely be done twice.
            let can_start_anew =
                actions[..index].iter().all(|done| matches!(done, Action::On { verb: Verb::Input(_), .. }));
            let model_may_take_over = task.may_find_anew(action) && can_start_anew;
            let source = if model_may_take_over && self.can_ask_model() { Source::Guess } else { Source::Sentence };
            let Err(stop) = self.substep_from(action, source(task.values)).await else { continue };
            let ignores_dialog = stop.cause == Cause::Dialog && !task.may_answer_dialog();
            if !(stop.is_miss() && model_may_take_over) || ignores_dialog {
                return Err(stop);
            }
            return self.leave_to_model(stop).map(Some);
        }
        Ok(None)
    }

    /// An action as a step of its own, below its sentence.
    pub(super) async fn substep(&mut self, action: &Action, values: &[Binding]) -> Result<Outcome, Stop> {
        self.substep_from(action, Source::Sentence(values)).await
    }

    async fn substep_from(&mut self, action: &Action, source: Source<'_>) -> Result<Outcome, Stop> {
        self.transcript.begin(action.to_string(), None);
        let outcome = self.perform(action, source).await?;
        self.transcript.end(if outcome == Outcome::Done { Status::Passed } else { Status::Skipped });
        Ok(outcome)
    }

    pub(super) fn can_ask_model(&self) -> bool {
        matches!(self.model, ModelAccess::Live(_)) && self.settings.model.ready().is_ok()
    }

    /// Gives up on an action in favour of the model, if there is one to ask, and gives what went wrong.
    pub(super) fn leave_to_model(&mut self, stop: Stop) -> Result<String, Stop> {
        match (self.model, self.settings.model.ready()) {
            (ModelAccess::Live(_), Ok(())) => {
                self.transcript.pass_over(&stop.summary());
                Ok(stop.summary())
            }
            (ModelAccess::Live(_), Err(error)) => {
                Err(stop.with_help(format!("a model could look for it, but {error}")))
            }
            (ModelAccess::Frozen, _) => {
                Err(stop.with_help("without --frozen, a model looks for it and records what it finds"))
            }
            (ModelAccess::Mocked(_), _) => Err(stop),
        }
    }

    pub(super) fn record(
        &mut self,
        usage: &SentenceUse,
        agent: &Agent,
        steps: Vec<Action>,
        scope: RecordingScope,
    ) -> Option<Recording> {
        let (story, base_url) = (self.transcript.story(), self.settings.base_url.as_deref());
        let background =
            Background { story: &story, earlier: usage.earlier, base_url, secrets: &self.variables.secrets() };
        let place = self.program.place(self.at);
        let warning = |why| format!("{place}: this sentence was not recorded: {why}");
        let recording = agent.recording(steps, scope, &background);
        let recording = recording.map_err(|why| self.transcript.warnings.push(warning(why))).ok()?;
        if recording.steps.iter().flat_map(Action::all_targets).any(|target| target.fragile) {
            let advice = "only its place tells a target from its twins; give it a name or a test id";
            self.transcript.warnings.push(format!("{place}: the recording is fragile: {advice}"));
        }
        self.recordings.share(usage, &recording);
        Some(recording)
    }
}
