//! Puts `${name}` back where a reply or a page spells a value out, so that a recording is right for the next row too.

use std::collections::BTreeSet;
use std::ops::Range;

use burunner_compiler::expr::{Expr, Part, Template};
use burunner_compiler::language::text;
use burunner_compiler::plan::Target;

use crate::agent::task::{Task, without_holes};
use crate::values::variables::{Binding, Origin};

/// In bytes. A shorter value turns up in other texts by chance.
const DISTINCTIVE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// What is typed or expected.
    Value,
    /// What an element is called.
    Target,
}

pub struct Holes<'a> {
    task: &'a Task<'a>,
    /// The values of earlier steps, latest last.
    earlier: &'a [Binding],
    /// The sentence's holes that a text may or may not have come from.
    pub doubtful: BTreeSet<String>,
}

impl<'a> Holes<'a> {
    pub fn new(task: &'a Task, earlier: &'a [Binding]) -> Self {
        Self { task, earlier, doubtful: BTreeSet::new() }
    }

    pub fn restore(&mut self, template: &Template, usage: Usage) -> Template {
        let parts = template.parts().iter().flat_map(|part| match part {
            Part::Text(text) => self.split(text, usage),
            hole => vec![hole.clone()],
        });
        Template::from_parts(parts.collect())
    }

    pub fn restore_in(&mut self, target: &Target<String>) -> Target {
        let plain = target.map(|text| Template::text(text));
        let mut text = |text: &String| self.restore(&Template::text(text), Usage::Target);
        Target {
            name: target.name.as_ref().map(&mut text),
            name_like: target.name_like.as_ref().map(&mut text),
            label: target.label.as_ref().map(&mut text),
            text: target.text.as_ref().map(&mut text),
            test_id: target.test_id.as_ref().map(&mut text),
            has_text: target.has_text.as_ref().map(&mut text),
            column: target.column.as_ref().map(&mut text),
            near: target.near.as_ref().map(&mut text),
            beside: target.beside.iter().map(text).collect(),
            within: target.within.as_ref().map(|outer| Box::new(self.restore_in(outer))),
            frame: target.frame.as_ref().map(|frame| Box::new(self.restore_in(frame))),
            also: target.also.iter().map(|other| self.restore_in(other)).collect(),
            ..plain
        }
    }

    fn split(&mut self, text: &str, usage: Usage) -> Vec<Part> {
        let is_telling = |value: &&Binding| value.text.len() >= DISTINCTIVE;
        let own = self.task.values.iter().filter(|it| is_telling(it) || usage == Usage::Value || it.text == text);
        let mut values: Vec<&Binding> = own.chain(self.earlier.iter().rev().filter(is_telling)).collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.text.len()));

        let mut found: Vec<(Range<usize>, &Expr)> = Vec::new();
        for value in values {
            for range in text::find(text, &value.text) {
                let is_free = found.iter().all(|(taken, _)| taken.end <= range.start || range.end <= taken.start);
                if is_free && self.is_from(value) {
                    found.push((range, &value.hole));
                }
            }
        }
        found.sort_by_key(|(range, _)| range.start);
        let (mut parts, mut from) = (Vec::new(), 0);
        for (range, hole) in found {
            parts.extend([Part::Text(text[from..range.start].into()), Part::Hole(hole.clone())]);
            from = range.end;
        }
        parts.push(Part::Text(text[from..].into()));
        parts
    }

    /// Whether a text that equals `value` stands for it. It may as well come from the sentence's own words, or from
    /// another of its values that happens to be the same.
    fn is_from(&mut self, value: &Binding) -> bool {
        let is_worded = text::mentions(&without_holes(self.task.sentence), &value.text);
        let twins: Vec<&Binding> = self.task.values.iter().filter(|other| other.text == value.text).collect();
        if is_worded || twins.len() > 1 {
            self.doubtful.extend(twins.iter().map(|twin| twin.hole.to_string()));
        }
        !is_worded || value.origin == Origin::Secret || (value.origin == Origin::RunTime && !twins.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn binding(name: &str, text: &str) -> Binding {
        Binding { hole: Expr::parse(name).unwrap(), text: text.into(), origin: Origin::Written }
    }

    fn restore(sentence: &str, values: &[Binding], text: &str, usage: Usage) -> (String, Vec<String>) {
        let sentence = Template::parse(sentence).unwrap();
        let (task, earlier) = (Task::new(&sentence, values), [binding("city", "Oslo"), binding("n", "7")]);
        let mut holes = Holes::new(&task, &earlier);
        (holes.restore(&Template::text(text), usage).to_string(), holes.doubtful.into_iter().collect())
    }

    #[test]
    fn whole_values_become_holes() {
        let values = [binding("user", "Ann"), binding("qty", "2")];
        let restored = |text, usage| restore("Buy ${qty} for ${user}", &values, text, usage).0;
        assert_eq!(
            restored("Ann, not Annabel: 2 of 7 at 2.50 in Oslo", Usage::Value),
            "${user}, not Annabel: ${qty} of 7 at 2.50 in ${city}"
        );
        assert_eq!([restored("Step 2", Usage::Target), restored("2", Usage::Target)], ["Step 2", "${qty}"]);
    }

    #[test]
    fn a_coincidence_is_doubted() {
        let search = restore("Search for ${q}", &[binding("q", "Search")], "Search", Usage::Target);
        assert_eq!(search, ("Search".into(), vec!["q".into()]));
        let twins = restore("From ${a} to ${b}", &[binding("a", "Rome"), binding("b", "Rome")], "Rome", Usage::Value);
        assert_eq!(twins.1, ["a", "b"]);
    }
}
