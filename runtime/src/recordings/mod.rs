//! The recordings of a run: shared between its cases at once, and written at its end.

mod revising;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use burunner_compiler::expr::Template;
use burunner_compiler::lock::{self, Lock, NO_ENVIRONMENT, Recording, RecordingScope, SentenceKey};
use burunner_compiler::plan::{Action, Case, Owner, PlanFile, Verb};
use tokio::sync::{Mutex, OwnedMutexGuard};

use self::revising::Revisions;
use crate::input::program::Program;
use crate::input::settings::RecordingMode;
use crate::system::files;
use crate::values::variables::Binding;

pub struct Recordings<'a> {
    program: &'a Program,
    mode: RecordingMode,
    /// One for each of the plan's files.
    files: RefCell<Vec<FileState>>,
    revisions: Revisions,
}

#[derive(Default)]
struct FileState {
    /// What cases replay.
    current: Lock,
    confirmed: Lock,
    outdated: BTreeSet<(SentenceKey, RecordingScope)>,
    turns: HashMap<SentenceKey, Arc<Mutex<()>>>,
}

/// One sentence, as one case comes to it.
pub struct SentenceUse<'a> {
    pub file: usize,
    pub key: SentenceKey,
    pub case: &'a Case,
    pub values: &'a [Binding],
    /// The steps that lead up to it, and their values.
    pub earlier: &'a [String],
}

/// What the lock file should learn from a sentence that passed.
#[derive(Clone)]
pub struct LockChange {
    file: usize,
    key: SentenceKey,
    recording: Option<Recording>,
    outdated: Vec<RecordingScope>,
    /// Only the rest of the case can show that a repair took the right control.
    is_repair: bool,
}

impl LockChange {
    pub fn only_clicks(&self) -> bool {
        let is_click = |step: &Action| matches!(step, Action::On { verb: Verb::Click, .. });
        self.recording.as_ref().is_some_and(|recording| recording.steps.iter().all(is_click))
    }
}

impl<'a> Recordings<'a> {
    pub fn new(program: &'a Program, mode: RecordingMode) -> Self {
        let state = |file: &PlanFile| match mode {
            RecordingMode::Update => FileState::default(),
            _ => FileState { current: file.lock.clone(), ..FileState::default() },
        };
        let files = RefCell::new(program.plan.files().iter().map(state).collect());
        Self { program, mode, files, revisions: Revisions::default() }
    }

    pub fn find(&self, usage: &SentenceUse) -> Option<Recording> {
        self.applicable(&self.files.borrow()[usage.file].current, usage).pop().cloned()
    }

    /// Whether the file has any recording of a sentence with this text.
    pub fn has_other(&self, file: usize, sentence: &Template) -> bool {
        self.files.borrow()[file].current.entries.keys().any(|key| key.sentence == sentence.source())
    }

    /// Waits while another case makes the first recording of this sentence, so that the model is paid once.
    pub async fn take_turn(&self, usage: &SentenceUse<'_>) -> Option<OwnedMutexGuard<()>> {
        let turn = self.files.borrow_mut()[usage.file].turns.entry(usage.key.clone()).or_default().clone();
        let turn = turn.lock_owned().await;
        (!self.files.borrow()[usage.file].current.entries.contains_key(&usage.key)).then_some(turn)
    }

    pub fn share(&self, usage: &SentenceUse, recording: &Recording) {
        self.files.borrow_mut()[usage.file].current.insert(usage.key.clone(), recording.clone());
    }

    /// Where a repair applies: nowhere that the recording it repairs may still be right.
    pub fn repair_scope(&self, case: &Case) -> RecordingScope {
        let has_environments = !self.program.plan.environments().is_empty();
        RecordingScope {
            environment: has_environments.then(|| self.environment().into()),
            row: case.row.as_ref().map(|_| case.name.clone()),
            ..RecordingScope::default()
        }
    }

    /// `recording` is what carried the sentence out; there is none for a literal one.
    pub fn lock_change(
        &self,
        usage: &SentenceUse,
        recording: Option<Recording>,
        is_repair: bool,
    ) -> Option<LockChange> {
        let stored = &self.program.plan.files()[usage.file].lock;
        let mut outdated = Vec::new();
        if self.mode == RecordingMode::Update {
            outdated.extend(self.applicable(stored, usage).into_iter().map(|old| old.scope.clone()));
        }
        let is_news = recording.as_ref().is_some_and(|used| {
            stored.get(&usage.key, &used.scope) != Some(used) || self.revisions.has_moved(&usage.key)
        });
        if is_news && matches!(usage.key.owner, Owner::Case(_)) {
            let scopes = stored.entries.get(&usage.key).into_iter().flatten().map(|old| &old.scope);
            outdated
                .extend(scopes.filter(|old| !old.after.is_empty() && is_edited(&old.after, usage.earlier)).cloned());
        }
        (is_news || !outdated.is_empty()).then(|| LockChange {
            file: usage.file,
            key: usage.key.clone(),
            recording,
            outdated,
            is_repair,
        })
    }

    pub fn confirm(&self, changes: Vec<LockChange>, has_case_passed: bool) {
        let sure = changes.into_iter().filter(|change| has_case_passed || !change.is_repair);
        for LockChange { file, key, recording, outdated, .. } in sure {
            let state = &mut self.files.borrow_mut()[file];
            state.outdated.extend(outdated.into_iter().map(|scope| (key.clone(), scope)));
            if let Some(recording) = recording {
                state.confirmed.insert(key, recording);
            }
        }
    }

    /// Writes the lock files that changed, and gives their paths. `prune` drops the entries whose sentence is gone.
    pub fn save(&self, prune: bool) -> Vec<Result<PathBuf>> {
        if self.mode == RecordingMode::Frozen || self.program.from_plan_file {
            return Vec::new();
        }
        let (program, states) = (self.revisions.latest().unwrap_or(self.program), self.files.borrow());
        let saved = program.plan.files().iter().zip(&*states).enumerate().filter_map(|(index, (file, state))| {
            let gone: Vec<_> = file.lock.entries.keys().filter(|key| prune && !file.sentences.contains(key)).collect();
            if gone.is_empty() && state.outdated.is_empty() && state.confirmed.entries.is_empty() {
                return None;
            }
            let suite = program.path(index);
            let path = lock::path_for(&suite);
            let changed = amend(&suite, &path, file.sentences_in_order(), |lock| {
                lock.entries.retain(|key, _| !gone.contains(&key));
                state.apply(lock);
            });
            let changed = changed.with_context(|| format!("the recordings were not written to {}", path.display()));
            changed.map(|changed| changed.then_some(path)).transpose()
        });
        saved.collect()
    }

    /// The most specific is last.
    fn applicable<'l>(&self, lock: &'l Lock, usage: &SentenceUse) -> Vec<&'l Recording> {
        let row = usage.case.row.as_ref().map(|_| usage.case.name.as_str());
        let value = |hole: &str| usage.values.iter().find(|it| it.hole.source() == hole).map(|it| it.text.clone());
        lock.find_all(usage.earlier, &usage.key, Some(self.environment()), row, &value)
    }

    fn environment(&self) -> &str {
        self.program.environment.as_deref().unwrap_or(NO_ENVIRONMENT)
    }
}

impl FileState {
    fn apply(&self, lock: &mut Lock) {
        for (key, scope) in &self.outdated {
            lock.remove(key, scope);
        }
        for (key, recordings) in &self.confirmed.entries {
            recordings.iter().for_each(|recording| lock.insert(key.clone(), recording.clone()));
        }
    }
}

/// Whether two lists of earlier steps differ in more than their values, which stand last as `${name} = value`.
fn is_edited(recorded: &[String], now: &[String]) -> bool {
    let is_step = |line: &&String| !(line.starts_with("${") && line.contains("} = "));
    !recorded.iter().filter(is_step).eq(now.iter().filter(is_step))
}

/// Changes the lock file as it is now, since another run may have written it. Says whether it changed.
fn amend(suite: &Path, path: &Path, order: &[SentenceKey], change: impl FnOnce(&mut Lock)) -> Result<bool> {
    // Runs queue on the suite, because the lock file itself is replaced.
    let queue = File::open(suite)?;
    queue.lock()?;
    let before = match files::read_text(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Lock::default(),
        text => Lock::parse(&text?)?,
    };
    let mut after = before.clone();
    change(&mut after);
    if after == before {
        return Ok(false);
    }
    if after.entries.is_empty() {
        fs::remove_file(path)
    } else {
        files::replace(path, after.to_yaml_in_order(order).as_bytes())
    }?;
    Ok(true)
}
