//! Completion of keys and of whole values.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use super::{Completer, Completion, CompletionKind};
use crate::detect::{has_suite_extension, is_json};
use crate::expr::is_name_character;
use crate::ide::cursor::line_around;
use crate::ide::hover::key_documentation;
use crate::ide::mentions::{self, Mention, Role};
use crate::ide::walk::{Holder, Part};
use crate::ide::{Recognition, writing};
use crate::keys::steps::{STEP, TYPED_STEP};
use crate::keys::suite::ENVIRONMENT;
use crate::keys::{Key, Kind, Shape};
use crate::read::Phrase;
use crate::syntax::yaml::{self, Style};
use crate::syntax::{decode, folder_of, relative, resolve};
use crate::{language, limits};

/// How many files beside this one are read for their tags and environments.
const NEIGHBOURS: usize = 100;
/// What is often written for a key that takes any text.
const USUAL: [(&str, &str); 5] = [
    ("attribute", "href src type title alt aria-expanded aria-selected aria-current aria-invalid"),
    ("role", "button link textbox checkbox radio combobox option tab menuitem heading row cell dialog alert status"),
    ("press", "Enter Tab Escape Backspace Delete Space ArrowUp ArrowDown ArrowLeft ArrowRight"),
    ("scroll", "top bottom"),
    ("encoding", "gbk big5 shift_jis utf-16"),
];
const DATA_EXTENSIONS: [&str; 6] = ["csv", "tsv", "json", "yaml", "yml", "xlsx"];
const INCLUDE_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// `{name}` in the name of a phrase, with any quotation marks that it has already.
static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["“]?\$?\{(\w+)\}["”]?"#).expect("the pattern is valid"));

impl Completer<'_> {
    pub(super) fn in_structure(&self) -> Vec<Completion> {
        let is_written = |name: &str| self.cursor.map.as_ref().is_some_and(|map| map.get(name).is_some());
        match self.cursor.part {
            Part::Key(shape) => self.keys(shape, is_written),
            Part::Name if self.cursor.section == "environments" => {
                let names = self.named_nearby(Role::Environment).into_iter().filter(|name| !is_written(name));
                names.map(|name| self.key(&name, Kind::Map(&ENVIRONMENT))).collect()
            }
            Part::Name | Part::Column => Vec::new(),
            Part::Value(kind) => kind.alternatives().iter().flat_map(|kind| self.values(*kind)).collect(),
        }
    }

    fn values(&self, kind: Kind) -> Vec<Completion> {
        let scalars = |names: BTreeSet<String>, kind| names.iter().map(|name| self.scalar(name, kind)).collect();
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
            Kind::Tag => scalars(self.named_nearby(Role::Tag), CompletionKind::Value),
            Kind::Column => scalars(labels(self.variables(|role| role == Role::Column)), CompletionKind::Column),
            Kind::VariableName => scalars(labels(self.variables(|_| true)), CompletionKind::Variable),
            Kind::DataPath => scalars(self.paths(&DATA_EXTENSIONS), CompletionKind::File),
            Kind::IncludePath => scalars(self.paths(&INCLUDE_EXTENSIONS), CompletionKind::File),
            Kind::Map(shape) => {
                let is_step = std::ptr::eq(shape, &STEP);
                let can_be_key = self.cursor.is_item && self.cursor.typed.chars().all(is_name_character);
                let keys = can_be_key.then(|| self.keys(if is_step { &TYPED_STEP } else { shape }, |_| false));
                let phrases = is_step.then(language::example::with_blanks).into_iter().flatten();
                let phrases = phrases.map(|(example, blanks)| self.phrase(example, blanks, "literal"));
                let verify = STEP.key("verify").filter(|_| is_step && can_be_key).map(|key| self.documented_key(key));
                let own = if is_step { self.own_phrases() } else { Vec::new() };
                own.into_iter().chain(keys.into_iter().flatten()).chain(verify).chain(phrases).collect()
            }
            Kind::Text | Kind::Template => {
                let usual = USUAL.iter().filter(|(key, _)| *key == self.cursor.section);
                usual
                    .flat_map(|(_, words)| words.split(' '))
                    .map(|word| self.scalar(word, CompletionKind::Value))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn keys(&self, shape: &'static Shape, is_written: impl Fn(&str) -> bool) -> Vec<Completion> {
        let open = shape.keys().filter(|key| !key.spellings().any(&is_written));
        open.map(|key| self.documented_key(key)).collect()
    }

    fn documented_key(&self, key: &Key) -> Completion {
        Completion { documentation: Some(key_documentation(key)), ..self.key(key.name, key.kind) }
    }

    fn key(&self, name: &str, value: Kind) -> Completion {
        let mut item = self.scalar(name, CompletionKind::Key);
        if self.cursor.style == Style::Plain && !self.has_colon {
            item.text += &self.opening_below(value).unwrap_or_else(|| ": ".into());
        }
        item
    }

    /// For a value that is written below its key, the colon and the start of the next line.
    fn opening_below(&self, value: Kind) -> Option<String> {
        let opening = match value {
            Kind::Map(_) | Kind::Named(_) => "",
            Kind::List(item) if item.alternatives().iter().any(|it| matches!(it, Kind::Map(_) | Kind::Row)) => "- ",
            _ => return None,
        };
        let (text, start) = (&self.cursor.patched, self.cursor.start);
        let before = text[line_around(text, start).start..start].trim_start();
        let is_in_braces = self.cursor.map.as_ref().is_some_and(|map| text[map.span.range()].starts_with('{'));
        let is_alone = self.ends_line && before.chars().all(|c| c == '-' || c == ' ');
        (is_alone && (self.cursor.is_item || !is_in_braces))
            .then(|| format!(":\n{}{opening}", " ".repeat(before.len() + 2)))
    }

    fn scalar(&self, label: &str, kind: CompletionKind) -> Completion {
        let needs_quotes = self.cursor.style == Style::Plain && is_json(self.path);
        let text =
            if needs_quotes { yaml::write::double_quoted(label) } else { writing::scalar(label, self.cursor.style) };
        Completion { text, ..Completion::new(label, kind) }
    }

    fn phrase(&self, sentence: &str, blanks: Vec<Range<usize>>, detail: &str) -> Completion {
        let mut item = Completion { detail: Some(detail.into()), ..self.scalar(sentence, CompletionKind::Phrase) };
        if self.cursor.is_item && self.cursor.style == Style::Plain {
            (item.text, item.blanks) = as_item(sentence, blanks);
        }
        item
    }

    /// The suite's own phrases, each with a blank in quotation marks for each parameter.
    fn own_phrases(&self) -> Vec<Completion> {
        let analysis = self.analysis();
        let item = |phrase: &Phrase| {
            let sentence = PARAMETER.replace_all(&phrase.name.text, "\"$1\"");
            let blank = |name: &str| sentence.find(&format!("\"{name}\"")).map(|at| at + 1..at + 1 + name.len());
            let item = self.phrase(&sentence, phrase.pattern.parameters().filter_map(blank).collect(), "phrase");
            Completion { label: phrase.name.text.clone(), documentation: Some(analysis.phrase_details(phrase)), ..item }
        };
        let is_around_cursor = |it: &&Phrase| self.cursor.holder == Holder::Phrase(it.name.text.as_str().into());
        analysis.phrases().filter(|phrase| !is_around_cursor(phrase)).map(item).collect()
    }

    /// The names of that role in this file and in those that it includes, but for the one being typed.
    fn named(&self, role: Role) -> BTreeSet<String> {
        let analysis = self.analysis();
        let is_typed = |it: &&Mention| it.span.file() == 0 && it.span.range().start == self.cursor.start;
        analysis.names().with_role(role).filter(|it| !is_typed(it)).map(|it| it.name.to_string()).collect()
    }

    /// With those of the suites beside this one, which one command line selects by the same tags and environments.
    fn named_nearby(&self, role: Role) -> BTreeSet<String> {
        let mentions_in = |path: PathBuf| {
            let text = decode(&self.files.read(&path, limits::SUITE_BYTES).ok()?).ok()?;
            let root = (Recognition::of(&path, &text) == Recognition::Ours).then(|| yaml::parse(0, &text).root)??;
            Some(mentions::in_suite(&root, &text))
        };
        let files = (self.files_in)(folder_of(self.path)).into_iter();
        let theirs = files
            .filter(|file| has_suite_extension(file) && file != self.path)
            .take(NEIGHBOURS)
            .filter_map(mentions_in);
        theirs.flatten().filter(|it| it.role == role).map(|it| it.name.to_string()).chain(self.named(role)).collect()
    }

    fn paths(&self, extensions: &[&str]) -> BTreeSet<String> {
        let (folder, typed) = (folder_of(self.path), &self.cursor.typed);
        let typed_folder = &typed[..typed.rfind('/').map_or(0, |at| at + 1)];
        let base = resolve(folder, typed_folder);
        let fits = |file: &PathBuf| {
            file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
        };
        let files = (self.files_in)(&base).into_iter().filter(|file| fits(file) && file != self.path);
        files.map(|file| typed_folder.to_owned() + &relative(&base, &file)).collect()
    }
}

/// A sentence as a list's item, in single quotes if it needs any, with the new places of its blanks.
fn as_item(sentence: &str, blanks: Vec<Range<usize>>) -> (String, Vec<Range<usize>>) {
    let has_syntax = sentence.contains(": ") || sentence.contains(" #") || sentence.ends_with(':');
    if sentence.starts_with(char::is_alphanumeric) && !has_syntax {
        return (sentence.into(), blanks);
    }
    let quoted = |text: &str| writing::scalar(text, Style::SingleQuoted);
    let moved = |offset: usize| 1 + quoted(&sentence[..offset]).len();
    (format!("'{}'", quoted(sentence)), blanks.into_iter().map(|it| moved(it.start)..moved(it.end)).collect())
}
