//! What can be found wrong with a run before a browser starts.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use burunner_compiler::plan::Case;

use super::Run;
use super::attempt::read_storage_state;
use crate::browser;
use crate::input::needs::Needs;
use crate::input::settings::RecordingMode;

impl Run<'_> {
    pub(super) fn preflight(&self) -> Result<()> {
        let mut seen = HashSet::new();
        let to_run = || self.program.cases.iter().filter(|case| case.script.skip.is_none());
        let scripts: Vec<&Case> = to_run().filter(|case| seen.insert(Arc::as_ptr(&case.script))).collect();
        let mut fixtures: Vec<&Case> = self.files.fixture_cases().collect();
        fixtures.sort_by_key(|case| case.script.at);
        self.require_process_variables(&[&fixtures[..], &scripts].concat())?;
        if self.layers.options.recording == RecordingMode::Frozen {
            self.require_recordings()?;
        }
        let mut launches = HashSet::new();
        let mut lack_of_model = None;
        let mut some_can_pass = false;
        for (case, is_fixture) in
            fixtures.into_iter().map(|it| (it, true)).chain(scripts.into_iter().map(|it| (it, false)))
        {
            let cannot_run = || format!("cannot run `{}`", case.name);
            let (variables, settings) = self.settings(case);
            let (settings, needs) = (settings.with_context(cannot_run)?, Needs::of_case(case));
            if needs.page {
                let config = &case.script.config;
                settings.refuse_what_firefox_lacks(config, &variables, self.info.parallel).with_context(cannot_run)?;
            }
            if needs.page && settings.page.launch.cdp_url.is_none() && launches.insert(settings.page.launch.clone()) {
                browser::locate(&settings.page.launch)?;
            }
            settings.storage_state.as_deref().map(read_storage_state).transpose()?;
            if let (false, Some(at)) = (settings.use_vision, needs.judge) {
                bail!("{}: a `judge` step needs a screenshot, and vision is turned off", self.program.place(at));
            }
            match (settings.model.ready(), self.needing_model(std::slice::from_ref(case)).into_iter().next()) {
                (Err(error), Some(step)) => drop(lack_of_model.get_or_insert((error, step))),
                _ => some_can_pass |= !is_fixture,
            }
        }
        match lack_of_model {
            Some((error, step)) if !some_can_pass && !self.layers.options.is_live => {
                bail!("{error}\nThis step needs a model:\n{step}")
            }
            _ => Ok(()),
        }
    }

    fn require_process_variables(&self, scripts: &[&Case]) -> Result<()> {
        let needed = scripts.iter().flat_map(|case| Needs::of_case(case).env);
        let missing = needed.filter(|(name, _)| self.layers.vars.raw(name).is_none());
        let lines: BTreeSet<String> =
            missing.map(|(name, at)| format!("\n  {}: {name}", self.program.place(at))).collect();
        ensure!(lines.is_empty(), "set these variables, in the environment or in .env:{}", String::from_iter(lines));
        Ok(())
    }

    fn require_recordings(&self) -> Result<()> {
        let steps = self.needing_model(&self.program.cases);
        ensure!(
            steps.is_empty(),
            "--frozen asks no model, and these steps need one:\n{}\nRun once without --frozen, and commit the lock file.",
            steps.join("\n")
        );
        Ok(())
    }

    fn needing_model(&self, cases: &[Case]) -> Vec<String> {
        let steps = self.program.plan.needing_model(cases, self.program.environment.as_deref());
        steps.into_iter().map(|(at, step)| format!("  {}: {step}", self.program.place(at))).collect()
    }
}
