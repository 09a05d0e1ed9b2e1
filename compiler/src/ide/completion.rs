//! What may be written at the cursor.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::cursor::{Cursor, line_around};
use super::hover::key_documentation;
use super::lexer::{Token, TokenKind, is_name_character};
use super::mentions::{Mention, Role};
use super::walk::{Holder, Part};
use super::{Analysis, Recognition, writing};
use crate::expr::{FUNCTIONS, Function, METHODS};
use crate::keys::steps::{STEP, TYPED_STEP};
use crate::keys::{Kind, Shape};
use crate::literal;
use crate::source::{Files, folder_of, relative, resolve};
use crate::yaml::Style;

const DATA_EXTENSIONS: [&str; 6] = ["csv", "tsv", "json", "yaml", "yml", "xlsx"];
const INCLUDE_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// The parts of a phrase's example that an author replaces.
static BLANKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""([^"]+)"|“([^”]+)”|\$\{([a-z]+)\}|(/[a-z]+|[0-9]+)"#).expect("the pattern is valid")
});

pub struct Completions {
    /// What each item replaces. It is on one line.
    pub range: Range<usize>,
    /// The likeliest first.
    pub items: Vec<Completion>,
}

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: Option<String>,
    /// In Markdown.
    pub documentation: Option<String>,
    pub text: String,
    /// The ranges of `text` that the author fills in, in order.
    pub blanks: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Variable,
    Column,
    Function,
    Preset,
    File,
    Phrase,
}

/// `is_ours` says that the file is a suite whatever it holds. `files_in` lists the files in and below a folder.
pub fn complete(
    files: &dyn Files,
    files_in: &dyn Fn(&Path) -> Vec<PathBuf>,
    (path, text): (&Path, &str),
    offset: usize,
    is_ours: bool,
) -> Option<Completions> {
    let line = line_around(text, offset);
    // The line that is being typed says nothing yet about whose file it is.
    if !is_ours && Recognition::of(path, &[&text[..line.start], &text[line.end..]].concat()) == Recognition::Foreign {
        return None;
    }
    let cursor = Cursor::find(text, offset)?;
    let rest = text[offset..line.end].trim_start_matches(is_name_character);
    let completer = Completer { files, files_in, path, cursor: &cursor, has_colon: rest.trim_start().starts_with(':') };
    let (start, items) = match &cursor.tokens {
        Some(tokens) => (text[..offset].trim_end_matches(is_name_character).len(), completer.in_expression(tokens)?),
        None => (Some(cursor.start).filter(|start| (line.start..=offset).contains(start))?, completer.in_yaml()),
    };
    // Chinese has no spaces, so what follows the cursor in a sentence is not the rest of a word.
    let end = if items.iter().any(|item| item.kind == CompletionKind::Phrase) { offset } else { line.end - rest.len() };
    Some(Completions { range: start..end, items })
}

struct Completer<'a> {
    files: &'a dyn Files,
    files_in: &'a dyn Fn(&Path) -> Vec<PathBuf>,
    path: &'a Path,
    cursor: &'a Cursor,
    has_colon: bool,
}

impl Completer<'_> {
    fn in_expression(&self, tokens: &[Token]) -> Option<Vec<Completion>> {
        let word = tokens.last().filter(|token| !matches!(token.kind, TokenKind::Text | TokenKind::Number))?;
        let before = &self.cursor.typed[..word.range.start];
        let owner = &before[before.trim_end_matches(|c| is_name_character(c) || c == '.').len()..];
        let words =
            |all: &[&str]| all.iter().map(|word| Completion::new(word, CompletionKind::Value)).collect::<Vec<_>>();
        Some(match owner {
            "" => {
                let mut items = self.variables(|_| true);
                items.extend(FUNCTIONS.iter().map(function).chain(words(&["page", "data", "true", "false", "none"])));
                items
            }
            "data." => self.variables(|role| role == Role::Column),
            "env." | "env.current." => self.variables(|role| role != Role::Column),
            "page." => words(&["url", "title", "text"]),
            _ => METHODS.iter().map(function).collect(),
        })
    }

    fn variables(&self, is_wanted: fn(Role) -> bool) -> Vec<Completion> {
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

    fn in_yaml(&self) -> Vec<Completion> {
        match self.cursor.part {
            Part::Key(shape) => {
                self.keys(shape, |name| self.cursor.map.as_ref().is_some_and(|map| map.get(name).is_some()))
            }
            Part::Name if self.cursor.section == "environments" => {
                let is_here = |name: &str| self.cursor.map.as_ref().is_some_and(|map| map.get(name).is_some());
                let names = self.named(Role::Environment).into_iter().filter(|name| !is_here(name));
                names.map(|name| self.key(&name)).collect()
            }
            Part::Name | Part::Column => Vec::new(),
            Part::Value(kind) => kind.alternatives().iter().flat_map(|kind| self.values(*kind)).collect(),
        }
    }

    fn values(&self, kind: Kind) -> Vec<Completion> {
        let scalars = |names: Vec<String>, kind| names.iter().map(|name| self.scalar(name, kind)).collect();
        let labels = |items: Vec<Completion>| items.into_iter().map(|item| item.label).collect();
        match kind {
            Kind::Bool => ["true", "false"].map(|word| Completion::new(word, CompletionKind::Value)).into(),
            Kind::Choice(words) => words.iter().map(|word| self.scalar(word, CompletionKind::Value)).collect(),
            Kind::Text if self.cursor.section == "type" => {
                TYPED_STEP.keys().map(|key| self.scalar(key.name, CompletionKind::Value)).collect()
            }
            Kind::Preset => {
                let mut names = self.named(Role::Preset);
                names.retain(|name| self.cursor.holder != Holder::Preset(name.as_str().into()));
                scalars(names, CompletionKind::Preset)
            }
            Kind::Tag => scalars(self.named(Role::Tag), CompletionKind::Value),
            Kind::Column => scalars(labels(self.variables(|role| role == Role::Column)), CompletionKind::Column),
            Kind::VariableName => scalars(labels(self.variables(|_| true)), CompletionKind::Variable),
            Kind::DataPath => scalars(self.paths(&DATA_EXTENSIONS), CompletionKind::File),
            Kind::IncludePath => scalars(self.paths(&INCLUDE_EXTENSIONS), CompletionKind::File),
            Kind::Map(shape) => {
                let can_be_key = self.cursor.is_item && self.cursor.typed.chars().all(is_name_character);
                let keys = if can_be_key { self.keys(shape, |_| false) } else { Vec::new() };
                let phrases = literal::examples().filter(|_| std::ptr::eq(shape, &STEP));
                keys.into_iter().chain(phrases.map(|example| self.phrase(example))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn keys(&self, shape: &'static Shape, is_written: impl Fn(&str) -> bool) -> Vec<Completion> {
        let open = shape.keys().filter(|key| !key.spellings().any(&is_written));
        open.map(|key| Completion { documentation: Some(key_documentation(key)), ..self.key(key.name) }).collect()
    }

    fn key(&self, name: &str) -> Completion {
        let mut item = self.scalar(name, CompletionKind::Key);
        if self.cursor.style == Style::Plain && !self.has_colon {
            item.text += ": ";
        }
        item
    }

    fn scalar(&self, label: &str, kind: CompletionKind) -> Completion {
        let needs_quotes = self.cursor.style == Style::Plain && writing::is_json(self.path);
        let text = if needs_quotes { writing::double_quoted(label) } else { writing::scalar(label, self.cursor.style) };
        Completion { text, ..Completion::new(label, kind) }
    }

    fn phrase(&self, example: &str) -> Completion {
        let mut item = Completion { detail: Some("literal".into()), ..self.scalar(example, CompletionKind::Phrase) };
        if self.cursor.is_item && self.cursor.style == Style::Plain {
            let blanks = BLANKS.captures_iter(example).filter_map(|found| found.iter().skip(1).flatten().next());
            (item.text, item.blanks) = (example.into(), blanks.map(|blank| blank.range()).collect());
        }
        item
    }

    /// The names of that role in this file and in those that it includes, but for the one being typed.
    fn named(&self, role: Role) -> Vec<String> {
        let analysis = self.analysis();
        let is_typed = |it: &&Mention| it.span.file() == 0 && it.span.range().start == self.cursor.start;
        let names = analysis.names().with_role(role).filter(|it| !is_typed(it)).map(|it| it.name.to_string());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn paths(&self, extensions: &[&str]) -> Vec<String> {
        let (folder, typed) = (folder_of(self.path), &self.cursor.typed);
        let typed_folder = &typed[..typed.rfind('/').map_or(0, |at| at + 1)];
        let base = resolve(folder, typed_folder);
        let fits = |file: &PathBuf| {
            file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
        };
        let files = (self.files_in)(&base).into_iter().filter(|file| fits(file) && file != self.path);
        files
            .map(|file| typed_folder.to_owned() + &relative(&base, &file))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    fn analysis(&self) -> Analysis {
        Analysis::new(self, self.path)
    }
}

/// The files, with the patched text in place of the one that is being edited.
impl Files for Completer<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if path == self.path { Ok(self.cursor.patched.clone().into_bytes()) } else { self.files.read(path, limit) }
    }

    fn exists(&self, path: &Path) -> bool {
        self.files.exists(path)
    }
}

impl Completion {
    fn new(label: &str, kind: CompletionKind) -> Self {
        Self { label: label.into(), kind, detail: None, documentation: None, text: label.into(), blanks: Vec::new() }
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
