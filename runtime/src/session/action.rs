//! One typed action, whoever supplied it.

use std::time::{Duration, SystemTime};

use burunner_compiler::expr::{PageField, Value};
use burunner_compiler::plan::{Action, Target, Verb};

use super::fill::fill;
use super::{ActionCall, Cause, Course, LogEntry, Session, Stop};
use crate::judge::{Matching, Predicate};
use crate::page::Page;
use crate::system::{address, confinement};
use crate::values::variables::Binding;

/// How many times `step_timeout` a page may take to load, and a `request` to be answered.
pub(super) const LOADING: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// An optional action's target did not appear.
    PassedOver,
}

/// Who an action comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Author,
    /// With the values of the sentence's holes.
    Sentence(&'a [Binding]),
    /// The same, for a literal phrase that a model takes over if its element is not there.
    Guess(&'a [Binding]),
}

impl Source<'_> {
    fn matching(self) -> Matching {
        match self {
            Self::Author => Matching::Typed,
            Self::Sentence(_) | Self::Guess(_) => Matching::Sentence,
        }
    }
}

impl<P: Page> Session<'_, P> {
    pub(super) async fn typed(&mut self, action: &Action) -> Result<(), Stop> {
        self.perform(action, Source::Author).await?;
        self.mention_holes(action.texts());
        Ok(())
    }

    /// Carries out `action` as the innermost step of the transcript.
    pub(super) async fn perform(&mut self, action: &Action, source: Source<'_>) -> Result<Outcome, Stop> {
        if !action.is_check() {
            self.confirm_checks().await?;
        }
        self.read_page_for(action.texts()).await?;
        let bound = if let Source::Sentence(values) | Source::Guess(values) = source { values } else { &[] };
        let filled = fill(action, &self.variables, bound)?;
        let (name, began) = (filled.to_string(), SystemTime::now());
        let is_strict = self.passes_for_a_word(action, bound, &name);
        let name = if is_strict { self.variables.secrets().hide_strictly(&name) } else { name };
        self.transcript.amend(|step| step.name = name);
        let call = ActionCall { written: action, filled: &filled, matching: source.matching() };
        let outcome = self.perform_between_hooks(&call, source).await;
        self.follow_secret_fields(&filled, began).await;
        outcome.map_err(|stop| if is_strict { self.hide_strictly_in(stop) } else { stop })
    }

    async fn perform_between_hooks(&mut self, call: &ActionCall<'_>, source: Source<'_>) -> Result<Outcome, Stop> {
        for hook in self.hooks {
            if hook.before_action(self, call).await? == Course::LeaveOut {
                self.checks.note_action();
                return Ok(Outcome::Done);
            }
        }
        let outcome = self.perform_filled(call.filled.clone(), source).await?;
        for hook in self.hooks {
            hook.after_action(self, call).await?;
        }
        Ok(outcome)
    }

    pub(super) async fn perform_filled(&mut self, action: Action<String>, source: Source<'_>) -> Result<Outcome, Stop> {
        if !matches!(action, Action::Navigate(_) | Action::Assert(_)) {
            self.start().await?;
        }
        let timeout = self.settings.step_timeout;
        let is_guess = matches!(source, Source::Guess(_));
        let mut result = None;
        match &action {
            Action::Navigate(url) => self.navigate(url).await?,
            Action::Back => self.page_to_leave().await?.back(LOADING * timeout).await?,
            Action::Reload => self.page_to_leave().await?.reload(LOADING * timeout).await?,
            Action::On { verb, target, optional } => match self.act(verb, target, *optional || is_guess).await {
                Err(stop) if *optional && stop.cause == Cause::Absent => {
                    if let Some(answers) = &mut self.transcript.observed {
                        answers.answer(target.to_string(), Value::None);
                    }
                    self.transcript.note("passed over: the target did not appear");
                    return Ok(Outcome::PassedOver);
                }
                acted => acted?,
            },
            Action::Press(key) => self.page.open().await?.press(key, timeout).await?,
            Action::PressTimes { key, times } => {
                for _ in 0..*times {
                    self.page.open().await?.press(key, timeout).await?;
                }
            }
            Action::TypeText(text) => self.page.open().await?.type_at_caret(text, timeout).await?,
            Action::Drag { from, to, via } => self.page.open().await?.drag(from, to, via, timeout).await?,
            Action::ScrollTo(edge) => self.page.open().await?.scroll_to(*edge, timeout).await?,
            Action::Dialog(answer) => self.page.open().await?.answer_dialog(answer, timeout).await?,
            Action::Tab(tab) => self.page.open().await?.switch_tab(tab, timeout).await?,
            Action::Pause { ms } => self.page.open().await?.pause(Duration::from_millis(*ms)).await?,
            Action::Extract { target, save_as, all, pattern, attribute } => {
                let predicate = Predicate::of_extraction(target, *all, pattern.as_deref(), attribute.as_deref())?;
                result = Some(self.save_extraction(predicate, save_as).await?);
            }
            Action::If(_) | Action::Until(_) => {
                return Err(Stop::mistake(format!("only a recording can hold `{action}`")));
            }
            Action::Check { target, check } => {
                self.check(Predicate::of_check(target, check, source.matching())?).await?
            }
            Action::Assert(expr) => self.assert(expr, source.matching()).await?,
        }
        if !action.is_check() && result.is_none() {
            self.checks.note_action();
        }
        self.transcript.log.push(LogEntry::Action(Box::new(action), result));
        Ok(Outcome::Done)
    }

    /// A case that needs the page before it has navigated starts at `base_url`.
    pub async fn start(&mut self) -> Result<(), Stop> {
        match &self.settings.base_url {
            _ if self.page.is_stand_in => self.load_in_place_of_stand_in().await,
            Some(base) if !self.memory.has_started => self.navigate(base).await,
            _ => Ok(()),
        }
    }

    pub async fn navigate(&mut self, written: &str) -> Result<(), Stop> {
        let settings = self.settings;
        let url = match address::absolute(written, settings.base_url.as_deref()) {
            Some(url) => url,
            None if self.is_dry() => written.into(),
            None => self.beside_current_page(written).await?,
        };
        if !confinement::admits_address(&url) {
            return Err(Stop::mistake(format!("only http: and https: addresses may be opened here, not `{url}`"))
                .with_help("`serve` under `config` serves a folder"));
        }
        // A move to a fragment may keep the document.
        if self.page.is_stand_in && url.contains('#') {
            self.load_in_place_of_stand_in().await?;
        }
        (self.memory.has_started, self.page.is_stand_in) = (true, false);
        self.page_to_leave().await?.navigate(&url, LOADING * settings.step_timeout).await?;
        self.checks.note_action();
        Ok(())
    }

    async fn load_in_place_of_stand_in(&mut self) -> Result<(), Stop> {
        (self.memory.has_started, self.page.is_stand_in) = (true, false);
        self.page.open().await?.reload(LOADING * self.settings.step_timeout).await?;
        self.checks.note_action();
        Ok(())
    }

    async fn beside_current_page(&mut self, written: &str) -> Result<String, Stop> {
        let current = self.page.open().await?.facts(&[PageField::Url], self.settings.step_timeout).await?.url;
        url::Url::parse(&current).and_then(|current| current.join(written)).map(String::from).map_err(|_| {
            Stop::mistake(format!("`{written}` is a relative address, and there is nothing that it is relative to"))
                .with_help("set `base_url` or `serve` under `config`")
        })
    }

    async fn act(&mut self, verb: &Verb<String>, target: &Target<String>, may_miss: bool) -> Result<(), Stop> {
        let verb = if let Verb::Upload(file) = verb { &Verb::Upload(self.file_to_upload(file)?) } else { verb };
        let (page, timeout) = (self.page.open().await?, self.settings.step_timeout);
        match may_miss {
            true => page.act_if_there(verb, target, timeout).await?,
            false => page.act(verb, target, timeout).await?,
        }
        if let Verb::Input(text) = verb {
            self.report_shortfall(text);
        }
        Ok(())
    }

    /// Its absolute path.
    fn file_to_upload(&self, file: &str) -> Result<String, Stop> {
        let path = self.program.beside(self.at, file);
        confinement::admit(&path).map_err(|why| Stop::mistake(format!("cannot upload {file}: {why}")))?;
        let path = match std::path::absolute(&path) {
            Ok(path) if self.is_dry() || path.is_file() => path,
            _ => return Err(Stop::mistake(format!("there is no file {} to upload", path.display()))),
        };
        Ok(path.to_string_lossy().into())
    }

    async fn save_extraction(&mut self, predicate: Predicate, save_as: &str) -> Result<Value, Stop> {
        let value = self.extract(predicate).await.map_err(|stop| match stop.cause {
            // Later steps cannot do without the value.
            Cause::NotSimulated => Stop::untrue(stop.failure.message),
            _ => stop,
        })?;
        self.transcript.note(&format!("got {}", value.repr()));
        self.variables.save(save_as, value.clone());
        Ok(value)
    }

    /// The page, once leaving it would cancel nothing that the last action set going.
    async fn page_to_leave(&mut self) -> Result<&mut P, Stop> {
        let page = self.page.open().await?;
        page.await_requests(self.settings.step_timeout).await?;
        Ok(page)
    }
}
