//! Completion inside `${…}` and other expressions.

use super::{Completer, Completion, CompletionKind};
use crate::expr::{FUNCTIONS, Function, METHODS, Scope, Type, is_name_character};
use crate::ide::lexer::{Token, TokenKind};
use crate::ide::mentions::{Mention, Role};
use crate::ide::writing;
use crate::ir::{Step, StepKind};
use crate::syntax::yaml::Style;
use crate::syntax::yaml::write::double_quoted;

impl Completer<'_> {
    /// `None` inside a string or a number.
    pub(super) fn in_expression(&self, tokens: &[Token]) -> Option<Vec<Completion>> {
        let word = tokens.last().filter(|token| !matches!(token.kind, TokenKind::Text | TokenKind::Number))?;
        let before = &self.cursor.typed[..word.range.start];
        let owner = &before[before.trim_end_matches(|c| is_name_character(c) || c == '.').len()..];
        let words = |all: &'static [&str]| all.iter().map(|word| Completion::new(word, CompletionKind::Value));
        Some(match owner {
            "" => (self.variables(|_| true).into_iter().map(|item| self.as_expression(item)))
                .chain(FUNCTIONS.iter().map(function))
                .chain(words(&["page", "data", "true", "false", "none"]))
                .collect(),
            "data." => self.variables(|role| role == Role::Column),
            "env." | "env.current." => self.variables(|role| role != Role::Column),
            "page." => words(&["url", "title", "text"]).collect(),
            _ => self.fields(owner).unwrap_or_else(|| METHODS.iter().map(function).collect()),
        })
    }

    pub(super) fn variables(&self, is_wanted: fn(Role) -> bool) -> Vec<Completion> {
        let analysis = self.analysis();
        let item = |definition: &Mention| {
            let (kind, detail) = match definition.role {
                Role::Column => (CompletionKind::Column, "column"),
                Role::Secret => (CompletionKind::Variable, "secret"),
                _ => (CompletionKind::Variable, "variable"),
            };
            let documentation = Some(format!("From {}", analysis.origin(definition)));
            Completion { detail: Some(detail.into()), documentation, ..Completion::new(&definition.name, kind) }
        };
        let in_reach = analysis.names().in_reach(&self.cursor.holder, self.cursor.start);
        in_reach.into_iter().filter(|it| is_wanted(it.role)).map(item).collect()
    }

    /// A header such as `Price (EUR)` is no name.
    fn as_expression(&self, mut item: Completion) -> Completion {
        if item.kind == CompletionKind::Column && !item.label.chars().all(is_name_character) {
            let style = if self.cursor.style == Style::Plain { Style::Block } else { self.cursor.style };
            item.text = writing::scalar(&format!("data[{}]", double_quoted(&item.label)), style);
        }
        item
    }

    /// The fields of `owner`, which is written like `shop.address.`, if it is known to be a record.
    fn fields(&self, owner: &str) -> Option<Vec<Completion>> {
        let analysis = self.analysis();
        let mut path = owner.split_terminator('.');
        let name = path.next()?;
        let mut steps = analysis.compilation.steps.iter().flatten().flat_map(|steps| Step::written(steps));
        if path.clone().next().is_none()
            && steps.any(|step| matches!(&step.kind, StepKind::Request(it) if it.save_as.as_deref() == Some(name)))
        {
            return Some(
                Type::Response.fields().iter().map(|(name, _)| Completion::new(name, CompletionKind::Column)).collect(),
            );
        }
        let value_in = |(_, layer)| analysis.sample_case(&self.cursor.holder, layer)?.known().variable(name).ok();
        let value = analysis.layers().find_map(value_in)?;
        let fields = path.try_fold(&value, |value, field| value.field(field))?.fields();
        let items: Vec<_> = fields.map(|(name, _)| Completion::new(name, CompletionKind::Column)).collect();
        (!items.is_empty()).then_some(items)
    }
}

fn function(function: &Function) -> Completion {
    let inside = function.name.len() + 1;
    Completion {
        detail: Some(function.signature.into()),
        documentation: Some(function.doc.into()),
        text: format!("{}()", function.name),
        blanks: (!function.signature.ends_with("()")).then_some(inside..inside).into_iter().collect(),
        ..Completion::new(function.name, CompletionKind::Function)
    }
}
