//! Lowers one sentence to typed steps, in a conversation with a model.
//!
//! `prompt` writes the questions, `lower` turns a reply into typed steps, and `vet` holds those to the sentence. The
//! agent runs nothing: the session does, and tells it what worked.

mod given;
mod glances;
mod lower;
mod prompt;
mod recording;
mod reply;
mod step;
mod task;
mod tree;
mod vet;

use std::collections::BTreeSet;

use burunner_compiler::expr::{Expr, Template};
use burunner_compiler::language::cues::Cue;
use burunner_compiler::language::text;
use burunner_compiler::lock::Reading;
use burunner_compiler::plan::Action;

pub use prompt::view::outline_text;
pub use prompt::{free_question, judge_question};
pub use recording::Background;
pub use reply::{Progress, Reply};
pub use step::Proposed;
pub use task::Task;
pub use vet::{Refusal, Repair, look_alike, vet_recording};

use self::glances::Glances;
use self::lower::{Holes, Lowering};
use self::prompt::view::{Focus, View};
use self::prompt::{Message, relevance, tags};
use crate::input::settings::Settings;
use crate::model::Question;
use crate::page::{Node, Outline, Page};
use crate::values::variables::{Binding, Origin, Variables};

/// Characters of outline in one question, and in one to a local model, which reads slowly.
const BUDGET: usize = 14_000;
const LOCAL_BUDGET: usize = 3_000;

/// What the agent can see when it asks or vets.
pub struct Scene<'a> {
    pub task: &'a Task<'a>,
    pub outline: &'a Outline,
    pub variables: &'a Variables,
    pub settings: &'a Settings,
}

/// Why a reply came to nothing.
#[derive(Debug, thiserror::Error)]
pub enum Objection {
    #[error("the model did not answer with the JSON that it was asked for")]
    Unreadable,
    #[error("the model's answer was refused: {0}")]
    Refused(#[from] Refusal),
    /// The page did not let an action happen.
    #[error("{0}")]
    Missed(String),
}

pub struct Agent<'a> {
    pub task: &'a Task<'a>,
    /// The values of earlier steps.
    earlier: Vec<Binding>,
    repair: Option<Repair>,
    /// The first reading that the model gave. It stands for the whole sentence.
    reading: Option<Reading>,
    /// The model's steps that worked.
    pub done: Vec<Proposed>,
    /// The page as it was before each reply that acted on it.
    pages_before: Vec<Outline>,
    /// Where in `done` the actions begin that the model may not know to have worked.
    unsure_from: usize,
    objection: Option<Objection>,
    /// How many actions were done when one last missed.
    missed_at: Option<usize>,
    glances: Glances,
    /// The reason of its last reply that went on, which is all that the model remembers.
    last_reason: String,
    /// Holes whose value joins the recording's key, though the actions may use them.
    doubtful: BTreeSet<String>,
    /// Only a position finds a row that the sentence names by its content.
    loses_row: bool,
}

impl Scene<'_> {
    /// A variable that is yet to be extracted stays as it is written.
    fn render(&self, text: &Template) -> String {
        self.variables.render_with(text, self.task.values, str::to_owned).unwrap_or_else(|_| text.to_string())
    }

    /// What steps have extracted, as far as the sentence does not name it.
    fn extracted(&self) -> impl Iterator<Item = Binding> {
        let holes = self.variables.context.keys().filter_map(|name| Expr::parse(name).ok());
        let others = holes.filter(|hole| self.task.values.iter().all(|value| value.hole != *hole));
        others.filter_map(|hole| self.variables.bind(&hole).ok())
    }

    /// `${today()}`, for a sentence that speaks of today.
    fn today(&self) -> Option<Binding> {
        let hole = Expr::parse("today()").ok().filter(|_| self.task.says(Cue::Today))?;
        self.variables.bind(&hole).ok().map(|today| Binding { origin: Origin::RunTime, ..today })
    }
}

impl<'a> Agent<'a> {
    pub fn new(task: &'a Task, earlier: Vec<Binding>) -> Self {
        Self {
            task,
            earlier,
            repair: None,
            reading: None,
            done: Vec::new(),
            pages_before: Vec::new(),
            unsure_from: 0,
            objection: None,
            missed_at: None,
            glances: Glances::default(),
            last_reason: String::new(),
            doubtful: BTreeSet::new(),
            loses_row: false,
        }
    }

    /// Sets out to mend a recording. `before` made an earlier repair of it, whose doubts hold for the result too.
    pub fn repairing(self, repair: Repair, reading: Option<Reading>, before: Option<Self>) -> Self {
        let (doubtful, loses_row) = before.map(|it| (it.doubtful, it.loses_row)).unwrap_or_default();
        Self { repair: Some(repair), reading, doubtful, loses_row, ..self }
    }

    /// A small model has no use for places, nor for a figure that the sentence has no word for.
    pub fn simplify(&self, outline: &mut Outline) {
        let terms = relevance::terms(&self.task.spoken);
        outline.nodes.retain(|node| !node.is_figure() || terms.iter().any(|term| text::mentions(&node.name, term)));
        outline.nodes.iter_mut().for_each(|node| (node.look, node.focused) = (None, false));
    }

    /// The outline says too little of a drawing, and of a control that has only an icon.
    pub fn needs_image(&self, outline: &Outline) -> bool {
        let is_mute = |role: &str| matches!(role, "button" | "link" | "clickable" | "icon");
        let is_drawn = |node: &Node| {
            let is_in_view = outline.viewport.is_some_and(|viewport| tags::is_in_view(node, viewport));
            is_in_view && node.look.is_some() && !is_mute(&node.role)
        };
        let nodes = outline.nodes.iter().enumerate();
        let mut leaves =
            nodes.filter(|(at, node)| outline.nodes.get(at + 1).is_none_or(|next| next.depth <= node.depth));
        self.glances.has_looked
            || outline.nodes.iter().any(is_drawn)
            || leaves.any(|(_, node)| node.name.is_empty() && is_mute(&node.role))
    }

    /// `story` is the case's earlier steps.
    pub fn question(&self, scene: &Scene, story: &[String], image: Option<Vec<u8>>) -> Question {
        let view = self.view(scene);
        let done: Vec<String> = self.replayed().iter().chain(&self.actions()).map(Action::to_string).collect();
        let advice = self.repair.iter().map(Repair::advice).chain(self.objection.iter().map(Objection::to_string));
        let advice = advice.chain(self.task.only_claims.then(|| "This step only claims.".into()));
        let is_local = scene.settings.model.is_local();
        let has_places = image.is_some() || view.lines.iter().any(|(node, _)| node.look.is_some());
        let reason = Some(&self.last_reason).filter(|reason| !is_local && !reason.is_empty());
        let advice = (advice.chain(self.glances.traces(scene.outline)))
            .chain(reason.map(|reason| format!("Your last reason: {reason}")))
            .chain((has_places && !is_local).then(|| prompt::ON_POINTS.into()));
        let message = Message { view: &view, story, done: &done, advice: &advice.collect::<Vec<_>>() };
        let question = match is_local {
            true => prompt::by_example(&message, scene, &self.phrases(scene)),
            false => prompt::by_rule(&message, scene),
        };
        let number = |(png, viewport): (Vec<u8>, _)| tags::draw(&png, viewport, view.lines.iter().map(|it| it.0)).ok();
        Question { image: image.zip(scene.outline.viewport).and_then(number), ..question }
    }

    /// The typed steps that a reply comes to. They are vetted together, before the first of them runs.
    pub async fn accept(
        &mut self,
        reply: &Reply,
        scene: &Scene<'_>,
        page: &mut impl Page,
    ) -> Result<Vec<Proposed>, Objection> {
        if self.reading.is_none() && self.repair.is_none() {
            self.reading = reply.reading.as_ref().map(|reading| lower::reading(reading, self.task));
        }
        let view = self.view(scene);
        let (glances, proposals): (Vec<_>, Vec<_>) =
            reply.actions.iter().partition(|proposal| Glances::is_glance(proposal));
        let earlier: Vec<Binding> =
            self.earlier.iter().cloned().chain(scene.extracted()).chain(scene.today()).collect();
        let holes = Holes::new(self.task, &earlier);
        let mut lowering = Lowering::new(scene, &view, page, holes, self.anchors(scene), self.reading.as_ref());
        let mut steps = Vec::new();
        for proposal in proposals {
            steps.push(lowering.lower(proposal).await?);
        }
        let (doubtful, loses_row) = lowering.doubts();
        self.drop_repeats(&mut steps);
        if steps.is_empty() && reply.status == Progress::Continue && self.glances.are_answered(&glances) {
            return Err(if glances.is_empty() { Refusal::NothingNew } else { Refusal::AlreadyShown }.into());
        }
        self.vet(&mut steps, reply.status, scene)?;
        for step in &mut steps {
            step.was_false = self.pages_before.iter().any(|page| !vet::held_on(page, step, scene.outline));
        }
        if steps.iter().any(|step| step.action.changes_application()) {
            self.pages_before.push(scene.outline.clone());
        }
        self.doubtful.extend(doubtful);
        self.loses_row |= loses_row;
        self.glances.add(&glances, !steps.is_empty());
        self.last_reason = reply.reason.clone();
        if self.objection.take().is_none() {
            self.unsure_from = self.done.len();
        }
        Ok(steps)
    }

    /// A model that is corrected tends to send its whole answer again, and a form must not be submitted twice.
    fn drop_repeats(&self, steps: &mut Vec<Proposed>) {
        let unsure = if self.objection.is_some() { &self.done[self.unsure_from..] } else { &[] };
        let is_repeat = |step: &&Proposed| {
            unsure.iter().any(|done| vet::is_same_action(&done.action, &step.action))
                || self.replayed().iter().any(|done| vet::is_same_action(done, &step.action))
        };
        let repeats = steps.iter().take_while(is_repeat).count();
        steps.drain(..repeats);
    }

    fn vet(&self, steps: &mut Vec<Proposed>, status: Progress, scene: &Scene) -> Result<(), Refusal> {
        if self.repair.is_some() {
            Repair::trim(steps);
        }
        let reading = self.reading.as_ref();
        let mut all = self.done.clone();
        for step in steps.iter() {
            vet::permit(step, &all, reading, scene)?;
            self.repair.as_ref().map_or(Ok(()), |repair| repair.permit(step, &all, self.task))?;
            all.push(step.clone());
        }
        let actions: Vec<Action> = all.iter().map(|step| step.action.clone()).collect();
        match &self.repair {
            _ if status != Progress::Done => Ok(()),
            Some(repair) if repair.matched(&all, self.task) == 0 => Err(Refusal::NoRepair),
            Some(_) => Ok(()),
            // What there is may run; the rest is asked for afterwards.
            None if vet::is_enough(&actions, reading, self.task).is_err() => Ok(()),
            None => vet::does_justice(&all, reading, scene),
        }
    }

    /// Whether `step` is a check that must have been false before the sentence's actions.
    pub fn must_show_effect(&self, step: &Proposed) -> bool {
        step.action.is_check() && !step.was_false && !vet::says_it_stays(step, self.reading.as_ref(), self.task)
    }

    /// Refuses a check that was true all along, in a sentence that has acted.
    pub fn admit(&self, step: &Proposed) -> Result<(), Objection> {
        let has_acted = self.done.iter().any(|done| done.action.changes_application());
        // A check that the model adds of its own accord is no proof of a claim, and may be anything.
        match has_acted && self.claims() && self.must_show_effect(step) {
            true => Err(Refusal::HeldBefore(step.action.to_string()).into()),
            false => Ok(()),
        }
    }

    /// The next question tells the model of it.
    pub fn object(&mut self, objection: Objection) {
        if matches!(objection, Objection::Missed(_)) {
            self.missed_at = Some(self.done.len());
        }
        self.objection = Some(objection);
    }

    /// Whether the sentence may pass, now that the model calls it done.
    pub fn finished(&self) -> Result<(), Objection> {
        if self.missed_at == Some(self.done.len()) {
            return Err(Refusal::MissNotMadeUp.into());
        }
        match self.repair {
            Some(_) => Ok(()),
            None => Ok(vet::is_enough(&self.actions(), self.reading.as_ref(), self.task)?),
        }
    }

    pub fn claims(&self) -> bool {
        self.task.claims(self.reading.as_ref())
    }

    pub fn actions(&self) -> Vec<Action> {
        self.done.iter().map(|step| step.action.clone()).collect()
    }

    /// Each quoted name that the page does not have, with the name of the control that the model took for it.
    pub fn substitutes(&self) -> Vec<(String, String)> {
        vet::substitutes(&self.done, self.task)
    }

    /// How many recorded actions the repair has taken the place of.
    pub fn replaced(&self) -> usize {
        self.repair.as_ref().map_or(0, |repair| repair.matched(&self.done, self.task))
    }

    fn replayed(&self) -> &[Action] {
        self.repair.as_ref().map_or(&[], |repair| &repair.replayed)
    }

    /// The texts that may name the row of a target, the surest first. "Pay for the order" does not name `Order`.
    fn anchors(&self, scene: &Scene) -> Vec<String> {
        let recorded = self.repair.iter().flat_map(Repair::anchors).map(|anchor| scene.render(anchor));
        let named = relevance::named_in(&self.task.spoken, &scene.outline.nodes).into_iter();
        let spelled_alike = named.filter(|name| self.task.spoken.contains(name)).map(String::from);
        recorded.chain(self.task.given()).chain(spelled_alike).collect()
    }

    /// The texts whose lines the model must see.
    fn phrases(&self, scene: &Scene) -> Vec<String> {
        let named = relevance::named_in(&self.task.spoken, &scene.outline.nodes).into_iter().map(String::from);
        let phrases = self.glances.sought.iter().cloned().chain(self.anchors(scene)).chain(named);
        BTreeSet::from_iter(phrases).into_iter().filter(|phrase| !phrase.is_empty()).collect()
    }

    fn view<'o>(&self, scene: &Scene<'o>) -> View<'o> {
        let phrases: Vec<String> = self.phrases(scene);
        let focus = Focus {
            sentence: &self.task.spoken,
            phrases: &phrases,
            budget: if scene.settings.model.is_local() { LOCAL_BUDGET } else { BUDGET },
            may_fold: !self.glances.sought.iter().any(String::is_empty),
        };
        let write = if scene.settings.model.is_local() { View::in_full } else { View::new };
        write(scene.outline, &focus, &scene.variables.secrets())
    }
}
