//! The tools over one case and its live page.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use burunner_runtime::run::Left;
use burunner_runtime::settings::Options;
use burunner_runtime::vars::Vars;
use tokio::sync::{mpsc, oneshot};

use super::job::{Job, Said, Stopped};
use super::tools::{NextStep, Opening};
use crate::suite::{Choice, Draft};
use crate::workbench::{self, Workbench};

pub enum Task {
    Resume(NextStep),
    Try(String),
    Undo,
    Outline(String),
    Target(u32),
    Save,
    Close,
}

struct Order {
    task: Task,
    stopped: Stopped,
    reply: oneshot::Sender<Result<Said>>,
}

/// The way to a session, which runs on a task of its own.
pub struct Page(mpsc::UnboundedSender<Order>);

impl Page {
    pub fn open(Opening { suite, case, url, line, env }: Opening, options: Options) -> Result<Self> {
        let choice = match url {
            Some(url) => {
                ensure!(line.is_none(), "`url` starts a new case, which has no `line`");
                ensure!(!url.contains("${"), "`url` is a plain address; one that starts with / is on `base_url`");
                Choice::New { name: case, address: Some(url) }
            }
            None => Choice::Written { filter: None, id: case, lines: line.into_iter().collect() },
        };
        let vars = Vars::load()?;
        let draft = Draft::open(&suite, env.as_deref(), choice, &vars)?;
        let (sender, orders) = mpsc::unbounded_channel();
        tokio::task::spawn_local(attend(draft, options, vars, orders));
        Ok(Self(sender))
    }

    pub fn is_open(&self) -> bool {
        !self.0.is_closed()
    }

    pub fn order(&self, task: Task) -> Job {
        Job::start(|stopped| {
            let (reply, replied) = oneshot::channel();
            self.0.send(Order { task, stopped, reply }).ok();
            async { replied.await.context("the page has closed")? }
        })
    }
}

/// How the session ended goes to the order that closes it, or to the first one if it could not begin.
async fn attend(mut draft: Draft, options: Options, vars: Vars, mut orders: mpsc::UnboundedReceiver<Order>) {
    let mut closer = None;
    let work = async |bench: &mut Workbench<'_, '_>| {
        while let Some(Order { task, stopped, reply }) = orders.recv().await {
            if matches!(task, Task::Close) {
                closer = Some(reply);
                break;
            }
            let said = tokio::select! {
                biased;
                _ = stopped => Ok(Said::verdict("The step was given up. The page is as it left it.", false)),
                said = carry_out(task, bench) => said,
            };
            reply.send(said).ok();
        }
    };
    let left = workbench::open(&mut draft, options, vars, work).await;
    orders.close();
    if let Some(reply) = closer.or_else(|| Some(orders.try_recv().ok()?.reply)) {
        reply.send(left.map(|left| farewell(&left, &draft))).ok();
    }
}

async fn carry_out(task: Task, bench: &mut Workbench<'_, '_>) -> Result<Said> {
    Ok(match task {
        Task::Resume(next) => {
            let mut text = reread(bench);
            match next {
                NextStep::Run => {}
                NextStep::Skip => writeln!(text, "Skipped: {}", bench.skip()?)?,
                NextStep::Remove => writeln!(text, "Removed: {}", bench.drop_next()?)?,
            }
            let has_passed = bench.run_on(&mut |tried| text += &tried.to_string()).await;
            Said::verdict(text + &whereabouts(bench), has_passed)
        }
        Task::Try(step) => {
            let text = reread(bench);
            let tried = bench.try_step(&step).await?;
            let end = if tried.failure.is_none() { "The step passed." } else { "The step failed, and is not kept." };
            Said::verdict(format!("{text}{tried}{end}"), tried.failure.is_none())
        }
        Task::Undo => Said::new(format!("Taken out of the case: {}", bench.undo()?)),
        Task::Outline(about) => Said::new(bench.live.outline(&about).await?),
        Task::Target(number) => Said::new(bench.target_of(number).await?),
        Task::Save => {
            let doubt = if bench.live.has_proof() { "" } else { "\nNo check of this case has passed yet." };
            Said::new(bench.save(None)? + doubt)
        }
        Task::Close => unreachable!("closing ends the session"),
    })
}

/// The agent may have edited the suite with tools of its own.
fn reread(bench: &mut Workbench<'_, '_>) -> String {
    match bench.reread() {
        Ok(false) => String::new(),
        Ok(true) => "The suite has changed, and was read again.\n".into(),
        Err(error) => format!("warning: the suite has changed, and was not read again: {error:#}\n"),
    }
}

fn whereabouts(bench: &Workbench<'_, '_>) -> String {
    let state = match bench.live.left() {
        0 => "is at its end, where `try_step` adds steps",
        _ => "is stopped before the step at `>`. `try_step` adds a step there, and `resume` goes on",
    };
    let mut text = format!("`{}` {state}:\n{}", bench.draft.case_name(), bench.listing());
    let variables: Vec<_> = bench.live.variables().into_iter().map(|(name, _)| name).collect();
    if !variables.is_empty() {
        text += &format!("Variables: {}\n", variables.join(", "));
    }
    text
}

fn farewell(left: &Left, draft: &Draft) -> Said {
    let mut text = format!("{}The page is closed.", left.teardown);
    if !draft.unsaved().is_empty() {
        text += &format!(" These steps worked, and were not saved:\n{}", draft.unsaved().join("\n"));
    }
    Said::verdict(text, left.teardown.failure.is_none())
}
