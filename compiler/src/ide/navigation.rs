//! From a name to its definition and its uses, and renaming it in all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use super::mentions::{self, Mention, Role};
use super::names::Names;
use super::{Analysis, Place, lexer, writing};
use crate::expr::{Expr, is_name_character};
use crate::ir::Position;
use crate::syntax::yaml::Node;
use crate::syntax::{Span, folder_of, resolve};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenameError {
    #[error("only a variable, a preset or a case can be renamed")]
    NoName,
    #[error("`{0}` is a column; rename it in its data")]
    Column(String),
    #[error(
        "`{0}` cannot be the name: a variable's is letters, digits and `_`, and a preset's or a case's is one line"
    )]
    Invalid(String),
    #[error("`{0}` is already in use")]
    Taken(String),
}

impl Analysis {
    /// A path leads to its file, a column to its header, and a sentence to its phrase.
    pub fn definitions(&self, offset: usize) -> Vec<Place> {
        let Some(mention) = self.mention_at(offset) else {
            return Vec::from_iter(self.phrase_at(offset).map(|(_, phrase)| self.place(phrase.name.span)));
        };
        let place = |definition: &Mention| match (definition.role, self.data_file(definition)) {
            (Role::IncludePath | Role::DataPath, _) => self.file_at(definition),
            (_, Some(path)) => self.file_at(path).map(|file| {
                let header = header(&file.text, &definition.name).unwrap_or_default();
                Place { range: header, ..file }
            }),
            _ => Some(self.place(definition.span)),
        };
        self.definitions_of(mention).into_iter().filter_map(place).collect()
    }

    /// The variable, column or preset at `offset`.
    pub fn name_at(&self, offset: usize) -> Option<Range<usize>> {
        self.symbol_at(offset).map(|mention| mention.span.range())
    }

    fn symbol_at(&self, offset: usize) -> Option<&Mention> {
        self.mention_at(offset).filter(|mention| mention.role.is_value() || mention.role.is_preset())
    }

    /// Without the variables of included files that another file replaces.
    pub(super) fn definitions_of<'a>(&'a self, mention: &'a Mention) -> Vec<&'a Mention> {
        let mut found = self.names().definitions(mention);
        let variables = self.layers().filter_map(|(_, layer)| layer.variables.get(&*mention.name));
        let winners: Vec<Span> =
            variables.filter_map(|it| Some(self.declaration_at(&mention.name, it.at)?.span)).collect();
        if found.iter().any(|it| winners.contains(&it.span)) {
            found.retain(|it| winners.contains(&it.span) || !it.holder.is_shared());
        }
        found
    }

    /// The key of the plan's variable that stands at `at`.
    pub(super) fn declaration_at(&self, name: &str, at: Position) -> Option<&Mention> {
        let start = at.span(&self.compilation.sources[at.file]).range().start;
        let is_it = |it: &&Mention| {
            matches!(it.role, Role::Variable | Role::Secret) && *it.name == *name && it.span.file() == at.file
        };
        self.names().mentions.iter().filter(is_it).min_by_key(|it| it.span.range().start.abs_diff(start))
    }

    /// The path of the file that a column is in.
    pub(super) fn data_file(&self, column: &Mention) -> Option<&Mention> {
        let span = (column.role == Role::Column).then_some(column.span)?;
        self.names().with_role(Role::DataPath).find(|path| path.span == span)
    }

    fn file_at(&self, path: &Mention) -> Option<Place> {
        let sources = &self.compilation.sources;
        let wanted = resolve(folder_of(&sources[path.span.file()].path), &*path.name);
        sources.iter().position(|source| source.path == wanted).map(|file| self.place(Span::new(file, 0..0)))
    }

    /// The names in lock files, whose recordings would be lost if a rename passed them over. Each is with its suite.
    fn recorded_names(&self) -> Vec<(usize, Mention)> {
        let in_lock = |(suite, root): (usize, Node)| {
            let text = &self.compilation.sources[root.span.file()].text;
            mentions::in_lock(&root, text, suite).into_iter().map(move |it| (suite, it))
        };
        self.lock_trees().into_iter().flat_map(in_lock).collect()
    }
}

/// The uses of the name at `offset` of the first of `analyses`, in all of them.
pub fn references(analyses: &[&Analysis], offset: usize, with_definitions: bool) -> Vec<Place> {
    let Some(asked) = analyses.first().and_then(|own| own.symbol_at(offset)) else { return Vec::new() };
    let names = per_suite(analyses, |analysis| analysis.names_per_suite(&[&asked.name], &[]));
    let is_wanted = |(analysis, it): &(&Analysis, &Mention)| {
        let is_definition = it.role.defines_value() || it.role == Role::Preset;
        (with_definitions || !is_definition) && analysis.data_file(it).is_none()
    };
    linked_mentions(&names, offset)
        .into_iter()
        .filter(is_wanted)
        .map(|(analysis, it)| analysis.place(it.span))
        .collect()
}

/// What to write where, to rename the name at `offset` of the first of `analyses` in all of them.
pub fn rename(analyses: &[&Analysis], offset: usize, name: &str) -> Result<Vec<(Place, String)>, RenameError> {
    let old = analyses.first().and_then(|own| own.symbol_at(offset)).ok_or(RenameError::NoName)?;
    let all = per_suite(analyses, |analysis| analysis.names_per_suite(&[&old.name, name], &analysis.recorded_names()));
    let linked_mentions = linked_mentions(&all, offset);
    if linked_mentions.iter().any(|(_, it)| matches!(it.role, Role::Column | Role::ReadColumn)) {
        return Err(RenameError::Column(old.name.to_string()));
    }
    let is_valid = if old.role.is_preset() {
        !name.trim().is_empty() && !name.contains(char::is_control)
    } else {
        let is_variable = |expr: Expr| expr.as_variable().is_some_and(|read| read.name == name);
        !lexer::NAMESPACES.contains(&name) && Expr::parse(name).is_ok_and(is_variable)
    };
    if !is_valid {
        return Err(RenameError::Invalid(name.into()));
    }
    let renamed: BTreeSet<_> = linked_mentions.iter().map(|(analysis, it)| identity(analysis, it)).collect();
    let clashes = |(analysis, names): &(&Analysis, Names)| {
        names.would_clash(name, |it| renamed.contains(&identity(analysis, it)))
    };
    if *old.name != *name && all.iter().any(clashes) {
        return Err(RenameError::Taken(name.into()));
    }
    Ok(linked_mentions
        .into_iter()
        .map(|(analysis, it)| (analysis.place(it.span), writing::scalar(name, it.style)))
        .collect())
}

fn per_suite<'a>(analyses: &[&'a Analysis], names: impl Fn(&Analysis) -> Vec<Names>) -> Vec<(&'a Analysis, Names)> {
    analyses.iter().flat_map(|&analysis| names(analysis).into_iter().map(move |names| (analysis, names))).collect()
}

/// The same in every analysis that has the mention's file.
fn identity<'a>(analysis: &'a Analysis, mention: &Mention) -> (&'a Path, usize) {
    (&analysis.compilation.sources[mention.span.file()].path, mention.span.range().start)
}

/// The mentions that are tied to the one at `offset`, directly or through others, in the order of their places.
fn linked_mentions<'a>(all: &'a [(&'a Analysis, Names)], offset: usize) -> Vec<(&'a Analysis, &'a Mention)> {
    let Some((own, first)) = all.first().and_then(|&(own, _)| Some((own, own.symbol_at(offset)?))) else {
        return Vec::new();
    };
    let mut families: Vec<(&Analysis, Vec<&Mention>)> = (all.iter())
        .flat_map(|(analysis, names)| names.families(first).into_iter().map(|family| (*analysis, family)))
        .collect();
    let mut found = BTreeMap::from([(identity(own, first), (own, first))]);
    loop {
        let is_tied = |(analysis, family): &mut (&Analysis, Vec<&Mention>)| {
            family.iter().any(|it| found.contains_key(&identity(analysis, it)))
        };
        let tied: Vec<_> = families.extract_if(.., is_tied).collect();
        if tied.is_empty() {
            return found.into_values().collect();
        }
        for (analysis, family) in tied {
            found.extend(family.into_iter().map(|it| (identity(analysis, it), (analysis, it))));
        }
    }
}

/// The first place where `name` is a word of its own.
fn header(text: &str, name: &str) -> Option<Range<usize>> {
    let is_alone = |it: &Range<usize>| {
        !text[..it.start].ends_with(is_name_character) && !text[it.end..].starts_with(is_name_character)
    };
    text.match_indices(name).map(|(start, _)| start..start + name.len()).find(is_alone)
}
