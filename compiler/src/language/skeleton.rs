//! A sentence with each hole and quotation folded into one character, so that no word inside them is taken for its own.

use crate::expr::{Expr, Part, Template};
use crate::text::is_han;

// Unicode sets these two aside for a program's internal use.
pub(super) const HOLE: char = '\u{FDD0}';
pub(super) const QUOTATION: char = '\u{FDD1}';

/// Each opening mark and those that close it. People mix up the curly ones.
#[rustfmt::skip]
const MARKS: [(char, &str); 16] = [
    ('"', "\""), ('\'', "'"), ('`', "`"), ('“', "”“"), ('”', "”“"), ('„', "“”"), ('‘', "’‘"), ('＂', "＂"), ('＇', "＇"),
    ('「', "」"), ('『', "』"), ('【', "】"), ('《', "》"), ('〝', "〞〟"), ('«', "»"), ('‹', "›"),
];

/// What may stand in front of a sentence without changing it.
const FILLERS: [&str; 12] =
    ["please ", "then ", "and ", "now ", "finally ", "also ", "请", "然后", "接着", "最后", "再", "并"];

pub(super) struct Skeleton<'a> {
    text: String,
    /// What each `HOLE` or `QUOTATION` stands for, by its byte in the text. A quotation includes its marks.
    folded: Vec<(usize, Vec<Atom<'a>>)>,
}

#[derive(Clone, Copy)]
enum Atom<'a> {
    Char(char),
    Hole(&'a Expr),
}

/// A stretch of a skeleton.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    skeleton: &'a Skeleton<'a>,
    start: usize,
    end: usize,
}

impl<'a> Skeleton<'a> {
    pub fn of(sentence: &'a Template) -> Self {
        let mut atoms = Vec::with_capacity(sentence.source().len());
        for part in sentence.parts() {
            match part {
                Part::Text(text) => atoms.extend(text.chars().map(Atom::Char)),
                Part::Hole(expr) => atoms.push(Atom::Hole(expr)),
            }
        }
        let mut skeleton = Self { text: String::with_capacity(sentence.source().len()), folded: Vec::new() };
        let mut unclosed = Vec::new();
        let mut at = 0;
        while at < atoms.len() {
            let length = quotation_length(&atoms, at, &mut unclosed).unwrap_or(1);
            match atoms[at..at + length] {
                [Atom::Char(c)] if c != HOLE && c != QUOTATION => skeleton.text.push(c),
                ref folded => {
                    skeleton.folded.push((skeleton.text.len(), folded.to_vec()));
                    skeleton.text.push(if length == 1 { HOLE } else { QUOTATION });
                }
            }
            at += length;
        }
        skeleton
    }

    pub fn whole(&self) -> Stretch<'_> {
        Stretch { skeleton: self, start: 0, end: self.text.len() }
    }

    /// The sentence without a filler in front or a full stop behind.
    pub fn body(&self) -> Stretch<'_> {
        self.whole().without_fillers().without_full_stop()
    }

    pub fn quotations(&self) -> Vec<Template> {
        self.folded.iter().filter_map(|(_, atoms)| inside_marks(atoms)).collect()
    }

    fn folded_at(&self, at: usize) -> Option<&[Atom<'a>]> {
        let index = self.folded.binary_search_by_key(&at, |(at, _)| *at).ok()?;
        Some(&self.folded[index].1)
    }
}

impl<'a> Stretch<'a> {
    pub fn text(self) -> &'a str {
        &self.skeleton.text[self.start..self.end]
    }

    pub fn after(self, bytes: usize) -> Self {
        Self { start: self.start + bytes, ..self }
    }

    pub fn until(self, bytes: usize) -> Self {
        Self { end: self.start + bytes, ..self }
    }

    pub fn trim(self) -> Self {
        let rest = self.after(self.text().len() - self.text().trim_start().len());
        rest.until(rest.text().trim_end().len())
    }

    /// The character in front of the stretch.
    pub fn previous(self) -> Option<char> {
        self.skeleton.text[..self.start].chars().next_back()
    }

    /// Whether the whole sentence has a Chinese character.
    pub fn is_chinese(self) -> bool {
        self.skeleton.text.chars().any(is_han)
    }

    /// What follows these words, in whatever letter case. Half of an English word does not count.
    pub fn strip(self, words: &str) -> Option<Self> {
        self.text().get(..words.len()).filter(|start| start.eq_ignore_ascii_case(words))?;
        Some(self.after(words.len())).filter(|rest| !rest.splits_a_word() && !self.splits_a_word())
    }

    pub fn without_full_stop(self) -> Self {
        // In a Chinese sentence a dot belongs to the value that it follows.
        let stops: &[char] = if self.is_chinese() { &['。'] } else { &['。', '.'] };
        self.until(self.text().strip_suffix(stops).unwrap_or(self.text()).len()).trim()
    }

    pub fn without_fillers(self) -> Self {
        let shorter = |rest: &Self| FILLERS.iter().find_map(|filler| rest.strip(filler)).map(Self::trim);
        std::iter::successors(Some(self.trim()), shorter).last().unwrap_or(self)
    }

    /// The stretch as a template, where it is one quotation or one hole.
    pub fn exact(self) -> Option<Template> {
        self.quotation().or_else(|| self.text().chars().eq([HOLE]).then(|| self.template()))
    }

    /// What is between the marks, where the stretch is one quotation.
    pub fn quotation(self) -> Option<Template> {
        inside_marks(self.skeleton.folded_at(self.start).filter(|_| self.text().chars().eq([QUOTATION]))?)
    }

    /// The stretch as it was written.
    pub fn template(self) -> Template {
        let unfold = |(at, c)| self.skeleton.folded_at(self.start + at).map_or(vec![Atom::Char(c)], <[_]>::to_vec);
        template(&self.text().char_indices().flat_map(unfold).collect::<Vec<_>>())
    }

    fn splits_a_word(self) -> bool {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        self.previous().is_some_and(is_letter) && self.text().starts_with(is_letter)
    }
}

/// How many atoms the quotation that opens here has. A mark that found no partner is remembered, and not tried again.
fn quotation_length(atoms: &[Atom], at: usize, unclosed: &mut Vec<char>) -> Option<usize> {
    let char_at = |at: usize| atoms.get(at).and_then(|atom| if let Atom::Char(c) = atom { Some(*c) } else { None });
    let is_in_word = |at: usize| at < atoms.len() && char_at(at).is_none_or(|c| c.is_ascii_alphanumeric());
    // Most characters are letters, which need not be sought among the marks.
    let first = char_at(at).filter(|c| !c.is_ascii_alphanumeric() && !is_han(*c))?;
    let (open, closers) = MARKS.iter().find(|(open, _)| first == *open && !unclosed.contains(open))?;
    // The apostrophes of "Ann's" and "don't" neither open nor close.
    let may_be_apostrophe = matches!(open, '\'' | '‘');
    if may_be_apostrophe && at > 0 && is_in_word(at - 1) {
        return None;
    }
    let closes =
        |&end: &usize| char_at(end).is_some_and(|c| closers.contains(c)) && !(may_be_apostrophe && is_in_word(end + 1));
    let end = (at + 1..atoms.len()).find(closes);
    unclosed.extend(end.is_none().then_some(open));
    Some(end? - at + 1)
}

fn inside_marks(atoms: &[Atom]) -> Option<Template> {
    if let [_, inside @ .., _] = atoms { Some(template(inside)) } else { None }
}

fn template(atoms: &[Atom]) -> Template {
    let part = |atom: &Atom| match *atom {
        Atom::Char(c) => Part::Text(c.into()),
        Atom::Hole(expr) => Part::Hole(expr.clone()),
    };
    Template::from_parts(atoms.iter().map(part).collect())
}
