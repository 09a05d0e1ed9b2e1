//! What only shows once values are filled in: filters, sums, the names of rows, the files that steps need, and the number of cases.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use super::Context;
use super::suite::{Resolved, Suite};
use super::walk::Needs;
use crate::expr::{EvalError, Template};
use crate::ir::suite::WrittenCase;
use crate::ir::{Action, Case, Plan, Position, RouteBody, Step, StepKind, Verb};
use crate::limits;
use crate::read::Use;
use crate::syntax::diagnostic::{Code, Diagnostic};
use crate::syntax::{Files, Span, folder_of, relative, resolve};

/// Filters may drop most rows, so several times the limit on cases are tried before giving up.
const ROWS_TRIED: usize = 4 * limits::CASES;

pub(super) fn check(
    context: &Context,
    suites: &[Suite],
    plan: &Plan,
    files: &dyn Files,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let all = suites.iter().zip(&plan.suites).flat_map(|(suite, stored)| {
        suite
            .cases
            .iter()
            .zip(&stored.cases)
            .map(move |(resolved, written_case)| (suite, stored, resolved, written_case))
    });
    let is_filtered =
        |written_case: &WrittenCase| written_case.data.iter().any(|it| it.filter.is_some() || it.skip_if.is_some());
    let too_many = |resolved: &Resolved| {
        let message = format!("with this one, there are more than {} cases", limits::CASES);
        Diagnostic::new(Code::Limit, resolved.case.body.name.span, message)
    };
    let (mut cases, mut tried) = (0, 0);
    for (_, _, resolved, written_case) in all.clone() {
        let rows = written_case.data.as_ref().map_or(1, |data| plan.tables[data.table].len());
        tried += rows;
        cases += if is_filtered(written_case) { 0 } else { rows };
        if cases > limits::CASES || tried > ROWS_TRIED {
            return diagnostics.push(too_many(resolved));
        }
    }

    let errors: BTreeSet<Span> = diagnostics.iter().filter(|it| it.is_error()).map(|it| it.span).collect();
    let mut sought = HashSet::new();
    for (suite, stored, resolved, written_case) in all {
        let Some(mut rows) = Rows::of(context, resolved, &errors) else { continue };
        let check = |name| rows.check(plan.expand(written_case, stored.layer(name)), name, files, &mut sought);
        let kept = suite.chosen_environments().into_iter().map(check).max().unwrap_or_default();
        diagnostics.append(&mut rows.diagnostics);
        cases += if is_filtered(written_case) { kept } else { 0 };
        if cases > limits::CASES {
            return diagnostics.push(too_many(resolved));
        }
    }
}

/// What has to be checked on each row of one case. A case without data counts as one row.
struct Rows<'a> {
    context: &'a Context<'a>,
    resolved: &'a Resolved<'a>,
    needed_files: Vec<(Position, &'a Template, &'static str)>,
    filters: Vec<Span>,
    name_field: Option<Span>,
    diagnostics: Vec<Diagnostic>,
}

/// The file that a step needs, with what it is for.
fn needed_file(step: &Step) -> Option<(Position, &Template, &'static str)> {
    match &step.kind {
        StepKind::Action(action) if let Action::On { verb: Verb::Upload(file), .. } = &**action => {
            Some((step.at, file, "to upload"))
        }
        StepKind::Route(route) if let Some(RouteBody::File(file)) = route.body() => {
            Some((step.at, file, "to answer with"))
        }
        _ => None,
    }
}

impl<'a> Rows<'a> {
    /// `None` if there is nothing to check, or if one of `errors` lies in a filter, which then cannot be evaluated.
    fn of(context: &'a Context<'a>, resolved: &'a Resolved<'a>, errors: &BTreeSet<Span>) -> Option<Self> {
        let bodies = context.bodies(resolved.presets).chain([&resolved.case.body]);
        let needed_files: Vec<_> = bodies
            .flat_map(|body| Step::walk(&body.steps).chain(Step::walk(&body.teardown)))
            .filter_map(needed_file)
            .collect();
        let data = resolved.case.data.as_deref().filter(|_| resolved.table.is_some());
        let filters: Vec<Span> = data.iter().flat_map(|data| data.filters()).map(|used| used.span()).collect();
        let name_field = data.and_then(|data| Some(data.name_field.as_ref()?.span));
        let is_plain =
            needed_files.is_empty() && filters.is_empty() && name_field.is_none() && resolved.needs.is_empty();
        let is_faulty = filters.iter().any(|filter| errors.range(filter.starting_inside()).next().is_some());
        (!is_plain && !is_faulty).then_some(Self {
            context,
            resolved,
            needed_files,
            filters,
            name_field,
            diagnostics: Vec::new(),
        })
    }

    /// Goes through the rows as far as the first that has a fault, and counts those that the filters keep.
    fn check(
        &mut self,
        cases: impl Iterator<Item = (usize, Result<Case, EvalError>)>,
        environment: Option<&str>,
        files: &dyn Files,
        sought: &mut HashSet<PathBuf>,
    ) -> usize {
        let needs = self.resolved.needs.iter().find(|(name, _)| *name == environment).map(|(_, needs)| needs);
        let (mut kept, mut names, before) = (0, HashMap::new(), self.diagnostics.len());
        for (row, case) in cases {
            match case {
                Err(error) => self.diagnostics.push(self.filter_fault(row, &error)),
                Ok(case) => {
                    self.diagnostics.extend(needs.and_then(|needs| self.unmet(needs, row, &case)));
                    self.missing_files(row, &case, |path| sought.insert(path.clone()) && !files.exists(path));
                    self.diagnostics.extend(self.repeated_name(row, case.name, &mut names));
                }
            }
            if self.diagnostics.len() > before {
                return kept;
            }
            kept += 1;
        }
        if let Some(&filter) = self.filters.first().filter(|_| kept == 0) {
            self.diagnostics.push(Diagnostic::new(Code::NoRows, filter, "no row is left, so this case never runs"));
        }
        kept
    }

    fn span_of(&self, row: usize) -> Span {
        let of_table = |table: usize| self.context.tables[table].span_of_row(row, self.context.sources);
        self.resolved.table.map_or(self.resolved.case.body.name.span, of_table)
    }

    fn filter_fault(&self, row: usize, error: &EvalError) -> Diagnostic {
        if error.is_unknown() {
            let message =
                "rows are chosen before the run, so a filter cannot use time, randomness, `env()` or a secret";
            return Diagnostic::new(Code::BadExpression, self.filters[0], message);
        }
        let diagnostic =
            Diagnostic::new(Code::BadData, self.span_of(row), format!("the filter fails on this row: {error}"));
        self.filters.iter().fold(diagnostic, |diagnostic, &filter| diagnostic.label(filter, "the filter is here"))
    }

    fn unmet(&self, needs: &Needs, row: usize, case: &Case) -> Option<Diagnostic> {
        let at_row =
            |message, used| Diagnostic::new(Code::BadData, self.span_of(row), message).label(used, "it is used here");
        if let Some(&(name, used)) =
            needs.columns.iter().find(|it| case.row.iter().any(|row| row.field(it.0).is_none()))
        {
            return Some(at_row(format!("this row has no `{name}`"), used));
        }
        // A mock's inputs may replace any value.
        if needs.computed.is_empty() || case.script.skip.is_some() || !self.context.options.inputs.is_empty() {
            return None;
        }
        let known = case.known();
        let fault =
            |used: &&Use| Some((used.span(), used.expr.eval(&known).err().filter(|error| !error.is_unknown())?));
        let (span, error) = needs.computed.iter().find_map(fault)?;
        Some(match case.row {
            Some(_) => at_row(format!("this row does not fit an expression: {error}"), span),
            None => Diagnostic::new(Code::TypeMismatch, span, error.to_string()),
        })
    }

    fn repeated_name(&self, row: usize, name: String, names: &mut HashMap<String, usize>) -> Option<Diagnostic> {
        let column = self.name_field?;
        let first = names.insert(name.clone(), row)?;
        let diagnostic =
            Diagnostic::new(Code::DuplicateCase, self.span_of(row), format!("two rows make a case named `{name}`"));
        Some(diagnostic.label(self.span_of(first), "the first is here").label(column, "this column names them"))
    }

    fn missing_files(&mut self, row: usize, case: &Case, mut is_newly_missing: impl FnMut(&PathBuf) -> bool) {
        let Context { sources, options, .. } = self.context;
        for &(at, file, purpose) in &self.needed_files {
            let path = file.render(&case.known()).map(|name| resolve(folder_of(&sources[at.file].path), name));
            let Some(path) = path.ok().filter(&mut is_newly_missing) else { continue };
            let message = format!("there is no file `{}` {purpose}", relative(&options.folder, &path));
            let diagnostic = Diagnostic::new(Code::UnreadableFile, at.span(&sources[at.file]), message);
            let is_of_row = case.row.is_some() && file.as_literal().is_none();
            self.diagnostics.push(if is_of_row {
                diagnostic.label(self.span_of(row), "for this row")
            } else {
                diagnostic
            });
        }
    }
}
