//! Which case a draft is about, and where it is to stop.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use burunner_compiler::detect::has_suite_extension;
use burunner_compiler::edit::{NewStep, SuiteText};
use burunner_compiler::plan::{Case, Plan, Selection, Step};

use crate::suite::select::named;

const UNNAMED_CASE: &str = "New case";
const MOST_NAMES_LISTED: usize = 20;

pub enum Choice {
    /// The one case that fits all of these. Of its data rows, the first that fits.
    Written {
        /// A regular expression, as for `-k`.
        filter: Option<String>,
        /// A name, as for `--case`.
        id: Option<String>,
        /// Where to stop.
        lines: Vec<u32>,
    },
    /// A case to add, whose first step opens `address` or else `base_url`. The file need not exist.
    New { name: Option<String>, address: Option<String> },
}

impl Choice {
    pub(super) fn starting_text(&self, path: &Path, on_disk: Option<&str>) -> Result<String> {
        let file = path.display();
        let Self::New { name, address } = self else {
            let missing = || format!("there is no file {file}; to start one, add --new NAME --url ADDRESS");
            return Ok(on_disk.with_context(missing)?.into());
        };
        let (name, address) = (name.as_deref().map_or(UNNAMED_CASE, str::trim), address.as_deref().unwrap_or("/"));
        if let Some(suite) = on_disk.and_then(|text| SuiteText::parse(path, text)) {
            let added = suite.with_case(name, &NewStep::navigate(address));
            return added.with_context(|| format!("cannot add a case to {file}"));
        }
        ensure!(has_suite_extension(path), "the name of a suite ends in .yaml, .yml or .json, and {file} does not");
        ensure!(!address.starts_with('/'), "a new suite needs a whole address, such as --url http://localhost:3000");
        let (base_url, first) = split(address);
        let new = SuiteText::starting_with(path, base_url, name, &NewStep::navigate(first));
        // The file has nothing but comments, or has an error that the compiler is about to report.
        Ok(on_disk.filter(|text| !text.trim().is_empty()).map_or(new.clone(), |text| format!("{text}\n{new}")))
    }

    /// Gives the case, and for each stop the number of steps that are left there.
    pub(super) fn choose(self, plan: &Plan, mut cases: Vec<Case>, text: &SuiteText) -> Result<(Case, Vec<usize>)> {
        let Self::Written { filter, id, lines } = self else {
            return Ok((cases.pop().context("the new case is missing")?, vec![0]));
        };
        ensure!(!cases.is_empty(), "the file has no case; --new NAME adds one");
        if let Some(id) = id {
            cases = named(plan, cases, &[id])?;
        }
        cases = Selection { filter, tags: Vec::new() }.apply(cases)?;
        for &line in &lines {
            cases.retain(|case| steps_left_at(line, case, text).is_some());
            ensure!(!cases.is_empty(), "line {line} is not in the case, nor a step of a preset or phrase that it uses");
        }
        cases.dedup_by_key(|case| case.script.at);
        if cases.len() > 1 {
            let names =
                cases.iter().take(MOST_NAMES_LISTED).map(|it| format!("\n  {}: {}", it.script.at.line, it.name));
            bail!("choose one of {} cases, with --case NAME or --at LINE:{}", cases.len(), String::from_iter(names));
        }
        let case = cases.swap_remove(0);
        let stops = lines.iter().filter_map(|&line| steps_left_at(line, &case, text)).collect();
        Ok((case, stops))
    }
}

/// A line inside a loop, a condition or a phrase stands for the whole of it.
fn steps_left_at(line: u32, case: &Case, text: &SuiteText) -> Option<usize> {
    let script = &case.script;
    if let Some((name, done)) = text.step_at(line) {
        return (name == script.name).then(|| script.sections.last()?.steps.len().checked_sub(done)).flatten();
    }
    let steps: Vec<&Step> = script.sections.iter().flat_map(|section| section.steps.iter()).collect();
    let is_there = |step: &Step| (step.at.file, step.at.line) == (script.at.file, line);
    Some(steps.len() - steps.iter().position(|step| Step::walk(std::slice::from_ref(*step)).any(is_there))?)
}

/// A web address as its site and the rest. Any other has no site.
fn split(address: &str) -> (Option<&str>, &str) {
    let host = match address.split_once("://") {
        Some((scheme @ ("http" | "https"), _)) => scheme.len() + "://".len(),
        None if !address.starts_with("about:") && !address.starts_with("data:") => 0,
        _ => return (None, address),
    };
    match address[host..].find(['/', '?', '#']).map(|end| address.split_at(host + end)) {
        Some((site, rest)) => (Some(site), rest),
        None => (Some(address), "/"),
    }
}
