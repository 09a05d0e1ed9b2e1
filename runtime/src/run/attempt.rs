//! One attempt at one case, in a browser context of its own.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use burunner_compiler::expr::Template;
use burunner_compiler::plan::{Case, Cookie};

use super::Run;
use crate::browser::{BrowserPage, StorageState};
use crate::event::{Attempt, Event};
use crate::interpreter::{Cause, Interpreter, Oracle, Stop, Surroundings, Transcript};
use crate::mock::Observed;
use crate::page::Page;
use crate::settings::{RecordingMode, Settings};
use crate::variables::Variables;
use crate::{address, files};

/// A shorter cookie is a preference such as `en`, and hiding it would garble the page's text.
const SHORTEST_SECRET_COOKIE: usize = 6;
const SCREENSHOT_TIMEOUT: Duration = Duration::from_secs(3);

impl Run<'_> {
    /// Fresh variables for `case`, and the settings that they give.
    pub(super) fn settings(&self, case: &Case) -> (Variables, Result<Settings>) {
        let variables = Variables::new(case, self.layers.vars.clone());
        variables.learn_secrets();
        let settings =
            self.layers.settings(&case.script.config, &variables, &self.program.folder).and_then(|mut settings| {
                if let Some(folder) = &settings.serve {
                    settings.base_url.get_or_insert(self.servers.address(folder)?);
                }
                settings.model.secrets().iter().for_each(|key| variables.add_secret("api_key", key));
                Ok(settings)
            });
        let settings = settings.map_err(|error| anyhow::Error::msg(variables.secrets().hide(&format!("{error:#}"))));
        (variables, settings)
    }

    /// Also gives the time to wait before another attempt, if there is to be one. `number` counts from 1.
    pub(super) async fn attempt(&self, index: usize, number: u32, emit: &dyn Fn(Event)) -> (Attempt, Option<Duration>) {
        let case = &self.program.cases[index];
        let mut transcript = Transcript::default();
        transcript.observed = self.layers.options.save_mock.is_some().then(Observed::default);
        let (mut variables, settings) = self.settings(case);
        let settings = match settings {
            Ok(settings) => settings,
            Err(error) => {
                let stop = Stop::of_error(Cause::BrokenForGood, error.as_ref());
                return (transcript.conclude(Err(stop), case, self.program), None);
            }
        };
        let around = Surroundings {
            program: self.program,
            case,
            settings: &settings,
            recordings: &self.recordings,
            oracle: if self.layers.options.recording == RecordingMode::Frozen {
                Oracle::Nobody
            } else {
                Oracle::Model(&self.models)
            },
            announce: &|step| emit(Event::StepStarted { case: index, step }),
        };
        let mut page = None;
        let mut ending = tokio::select! {
            biased;
            stop = self.cut_off(settings.case_timeout) => Err(stop),
            ending = self.interpret(&mut page, &mut variables, &mut transcript, around) => ending,
        };
        if let Some(mut page) = page {
            if let Err(stop) = &mut ending {
                let secrets = variables.secrets().values();
                let screenshot = tokio::time::timeout(SCREENSHOT_TIMEOUT, page.screenshot(&secrets)).await;
                stop.failure.screenshot = screenshot.ok().and_then(Result::ok);
                stop.failure.console_errors = page.journal().console_errors;
            }
            page.close();
        }
        if ending.is_ok() {
            transcript.warnings.drain(..).map(Event::Warning).for_each(emit);
            self.recordings.confirm(std::mem::take(&mut transcript.lessons));
            let mock = transcript.observed.take().map(|observed| observed.into_mock(&transcript.deeds, &variables));
            self.mocks.borrow_mut().extend(mock.map(|mock| (case.name.clone(), mock)));
        }
        let may_retry = ending.as_ref().is_err_and(|stop| stop.cause == Cause::Broken) && number <= settings.retries;
        let mut attempt = transcript.conclude(ending, case, self.program);
        (attempt.provider, attempt.model) = (settings.model.provider().to_string(), settings.model.model().into());
        variables.secrets().hide_in_attempt(&mut attempt);
        (attempt, may_retry.then_some(settings.retry_delay))
    }

    async fn cut_off(&self, limit: Option<Duration>) -> Stop {
        tokio::select! {
            signal = self.signalled() => Stop::new(Cause::BrokenForGood, format!("interrupted by {}", signal.name)),
            () = tokio::time::sleep(limit.unwrap_or_default()), if limit.is_some() => {
                Stop::new(Cause::Broken, format!("the case timed out after {}s", limit.unwrap_or_default().as_secs_f64()))
                    .with_help("`case_timeout` or --case-timeout sets the limit")
            }
        }
    }

    /// The page is left in `slot`, so that it can be looked at however this ends.
    async fn interpret(
        &self,
        slot: &mut Option<BrowserPage>,
        variables: &mut Variables,
        transcript: &mut Transcript,
        around: Surroundings<'_>,
    ) -> Result<(), Stop> {
        let Surroundings { case, settings, .. } = around;
        let page = slot.insert(self.browsers.open(&settings.launch, &settings.context).await?);
        self.warm_next();
        if let Some(path) = &settings.storage_state {
            let state =
                read_storage_state(path).map_err(|error| Stop::of_error(Cause::BrokenForGood, error.as_ref()))?;
            page.restore(&state).await?;
        }
        if !case.script.cookies.is_empty() {
            page.add_cookies(&cookies(case, variables, settings)?).await?;
        }
        let mut interpreter = Interpreter::new(page, variables, transcript, around);
        self.sessions.run(&case.script.sections, &mut interpreter).await?;
        interpreter.page.finish(settings.step_timeout).await?;
        interpreter.take_notes();
        interpreter.evidence().await?;
        if self.layers.options.require_evidence && !transcript.has_proof {
            return Err(Stop::untrue("the case is unverified: it checks nothing, and --require-evidence is set")
                .with_help("add a claim such as `Verify that…`, an `assert` step or `expect`"));
        }
        Ok(())
    }
}

pub fn read_storage_state(path: &Path) -> Result<StorageState> {
    let read = || -> Result<StorageState> {
        // serde's own message may quote a cookie.
        serde_json::from_str(&files::read_text(path)?).map_err(|error| {
            anyhow::anyhow!("line {}, column {}: not a Playwright storage state", error.line(), error.column())
        })
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Weakest first, as the browser is to set them.
fn cookies(case: &Case, variables: &Variables, settings: &Settings) -> Result<Vec<Cookie<String>>, Stop> {
    let fill = |cookie: &Cookie| {
        let optional = |text: &Option<Template>| text.as_ref().map(|text| variables.render(text)).transpose();
        let (name, value) = (variables.render(&cookie.name)?, variables.render(&cookie.value)?);
        if value.len() >= SHORTEST_SECRET_COOKIE && !variables.secrets().occur_in(&value) {
            variables.add_secret(&format!("cookie {name}"), &value);
        }
        let domain = optional(&cookie.domain)?.or_else(|| address::host(settings.base_url.as_ref()?));
        let lacks_domain =
            || Stop::new(Cause::BrokenForGood, format!("the cookie `{name}` needs a `domain` or a `base_url`"));
        Ok(Cookie {
            domain: Some(domain.ok_or_else(lacks_domain)?),
            path: optional(&cookie.path)?.or_else(|| Some("/".into())),
            name,
            value,
            secure: cookie.secure,
            http_only: cookie.http_only,
            same_site: cookie.same_site,
        })
    };
    case.script.cookies.iter().map(fill).collect()
}
