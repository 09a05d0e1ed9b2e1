//! A sentence that is put to a model. It proposes; the session acts and decides.

use std::collections::VecDeque;
use std::time::Instant;

use burunner_compiler::expr::PageField;
use burunner_compiler::plan::Action;

use super::asking::unreadable;
use super::guards::{Flow, GLANCE};
use super::{Session, Stop};
use crate::agent::{self, Agent, Objection, Progress, Reply, Scene};
use crate::event::FailureKind;
use crate::page::{DialogKind, Outline, Page};
use crate::recordings::LockChange;

/// How many replies in a row may come to nothing.
const PATIENCE: u32 = 3;
const JUDGE_ADVICE: &str = "if no check on the page can express this claim, write it as a `judge:` step";

impl<P: Page> Session<'_, P> {
    pub(super) async fn consult(&mut self, agent: &mut Agent<'_>) -> Result<(), Stop> {
        self.require_model(if self.recordings.has_other(self.at.file, agent.task.sentence) {
            "the sentence was recorded for other values or after other steps"
        } else {
            "the sentence is neither literal nor recorded"
        })?;
        let mut setbacks = 0;
        let mut may_look_again = true;
        loop {
            let mut outline = self.outline().await?;
            let settings = self.settings;
            self.last_look = Some((outline.nodes.clone(), self.page.journal().responses.len()));
            if settings.model.is_local() {
                agent.simplify(&mut outline);
            }
            let image =
                if settings.use_vision && agent.needs_image(&outline) { self.screenshot().await.ok() } else { None };
            let scene = Scene { task: agent.task, outline: &outline, variables: &self.variables, settings };
            let question = agent.question(&scene, &self.transcript.story(), image);
            let objection = match Reply::read(&self.ask(&question).await?) {
                None => Objection::Unreadable,
                Some(reply) if reply.status == Progress::Failed => {
                    if std::mem::take(&mut may_look_again) && self.page_changes().await? {
                        continue;
                    }
                    return Err(advised(
                        Stop::untrue(format!("the model says that it failed: {}", reply.reason)),
                        agent,
                    ));
                }
                Some(reply) => match self.follow(agent, &reply, &outline).await? {
                    Ok(Progress::Done) => return Ok(()),
                    Ok(_) => {
                        setbacks = 0;
                        continue;
                    }
                    Err(objection) => objection,
                },
            };
            setbacks += 1;
            if setbacks == PATIENCE || self.model_calls == settings.max_steps {
                return Err(match objection {
                    Objection::Unreadable => unreadable(),
                    Objection::Refused(_) => {
                        advised(Stop::untrue(objection.to_string()).with_kind(FailureKind::Model), agent)
                    }
                    Objection::Missed(message) => Stop::untrue(message).with_kind(FailureKind::NotFound),
                });
            }
            agent.object(objection);
        }
    }

    /// Carries out a reply, unless there is something against it, and says whether the sentence is done.
    async fn follow(
        &mut self,
        agent: &mut Agent<'_>,
        reply: &Reply,
        outline: &Outline,
    ) -> Result<Result<Progress, Objection>, Stop> {
        let scene = Scene { task: agent.task, outline, variables: &self.variables, settings: self.settings };
        let mut steps = match agent.accept(reply, &scene, self.page.open().await?).await {
            Ok(steps) => VecDeque::from(steps),
            Err(objection) => return Ok(Err(objection)),
        };
        if shows_alert(outline) {
            agent.done.extend(steps.pop_front_if(|step| matches!(step.action, Action::Dialog(_))));
        }
        while let Some(step) = steps.pop_front() {
            if let Err(objection) = agent.admit(&step) {
                return Ok(Err(objection));
            }
            if step.action.changes_application() && agent.claims() {
                for check in steps.iter_mut().filter(|later| agent.must_show_effect(later)) {
                    // What cannot be looked at yet, such as a value that is still to be extracted, is not true yet.
                    check.was_false = !self.holds_now(&check.action, agent.task.values).await.unwrap_or(false);
                }
            }
            if let Some(quotation) = &step.purpose {
                self.transcript.note(&format!("the model took \"{quotation}\" to describe the result"));
            }
            let depth = self.transcript.depth();
            match self.flow_step(&step.action, &agent.actions(), agent.task).await {
                Ok(Flow::On(_)) => agent.done.push(step),
                Ok(Flow::End) => {
                    // Only a whole answer has been vetted as one, and can be kept for a day when the condition holds.
                    agent.done.push(step);
                    let guarded = agent.done.len();
                    agent.done.extend(steps);
                    if reply.status != Progress::Done || agent.finished().is_err() {
                        agent.done.truncate(guarded);
                    }
                    return Ok(Ok(Progress::Done));
                }
                Err(stop) if stop.is_miss() && !step.action.is_check() => {
                    self.transcript.pass_over_below(depth, &stop.summary());
                    return Ok(Err(Objection::Missed(stop.summary())));
                }
                Err(stop) => return Err(stop),
            }
        }
        let verdict = if reply.status == Progress::Done { agent.finished() } else { Ok(()) };
        if verdict.is_ok() && reply.status == Progress::Done {
            for (steps, stricter) in agent.stricter_checks() {
                if self.holds_now(&stricter, agent.task.values).await? {
                    agent.replace(steps, stricter);
                }
            }
        }
        Ok(verdict.map(|()| reply.status))
    }

    pub(super) async fn outline(&mut self) -> Result<Outline, Stop> {
        let timeout = self.settings.step_timeout;
        self.start().await?;
        self.page.open().await?.settle(timeout).await?;
        let outline = self.page.open().await?.outline(timeout).await?;
        if !shows_alert(&outline) {
            return Ok(outline);
        }
        // An alert has only one answer, and hides the page until it is given. Reading the page gives it.
        self.page.open().await?.facts(&[PageField::Url], timeout).await?;
        let behind = self.page.open().await?.outline(timeout).await?;
        Ok(Outline { dialog: behind.dialog.or(outline.dialog), ..behind })
    }

    /// Whether the page that the model gave up on was still to change.
    async fn page_changes(&mut self) -> Result<bool, Stop> {
        let deadline = Instant::now() + self.settings.step_timeout;
        while !self.outline().await?.nodes.iter().any(|node| node.changed) {
            if Instant::now() >= deadline {
                return Ok(false);
            }
            self.page.open().await?.pause(GLANCE).await?;
        }
        Ok(true)
    }

    /// For a case that has failed. A click that the page has not answered in any way was probably the wrong one, and
    /// must not be replayed from now on.
    pub(super) async fn doubt_last_click(&mut self) {
        let Some((nodes, responses)) = self.last_look.take() else { return };
        let only_clicks = self.transcript.lock_changes.last().is_some_and(LockChange::only_clicks);
        if only_clicks
            && self.page.journal().responses.len() == responses
            && let Some(page) = self.page.if_open()
            && let Ok(now) = page.outline(self.settings.step_timeout).await
            && agent::look_alike(&nodes, &now.nodes)
        {
            self.transcript.lock_changes.pop();
        }
    }
}

fn shows_alert(outline: &Outline) -> bool {
    outline.dialog.as_ref().is_some_and(|dialog| dialog.kind == DialogKind::Alert)
}

fn advised(stop: Stop, agent: &Agent) -> Stop {
    if agent.claims() { stop.with_help(JUDGE_ADVICE) } else { stop }
}
