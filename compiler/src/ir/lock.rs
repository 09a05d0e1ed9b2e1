//! Recordings: the typed steps that a model turned each sentence into.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::applicable::{HoleValue, Situation};
use super::{Action, Owner};
use crate::expr::Template;

/// The environment that a repair is stored under when it was made with none chosen.
pub const NO_ENVIRONMENT: &str = "default";

/// The recordings of the sentences that are written in one file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<(SentenceKey, Vec<Recording>)>", from = "Vec<(SentenceKey, Vec<Recording>)>")]
pub struct Lock {
    /// Each sentence's are sorted by scope.
    pub entries: BTreeMap<SentenceKey, Vec<Recording>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SentenceKey {
    pub owner: Owner,
    /// As written, with `${…}` left in.
    pub sentence: String,
    pub occurrence: u32,
}

/// One way to carry out a sentence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub scope: RecordingScope,
    /// A recording from a lock file of version 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading: Option<Reading>,
    pub steps: Vec<Action>,
}

/// What the model took the sentence to ask for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// Whether it asks for a change to the application.
    pub acts: bool,
    pub claims: Vec<Claim>,
}

/// One thing that a sentence says is true. It needs a check of its kind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub of: ClaimKind,
    /// The values that the check must expect.
    pub expects: Vec<Template>,
}

/// What a claim is about: one element, all of a set, none of it, its size or its order.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum ClaimKind {
    One,
    All,
    None,
    Count,
    Order,
}

/// Where a recording applies. The default is everywhere.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RecordingScope {
    /// The values that steered the model, by the source of the sentence's `${…}` that gave each.
    pub when: BTreeMap<String, String>,
    /// The environment that a repair is for.
    pub environment: Option<String>,
    /// The name of the data row's case that a repair is for.
    pub row: Option<String>,
    /// The earlier steps, with their values, that a constant in the recording came from. Empty for any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
}

impl Lock {
    /// Replaces the recording of the same scope.
    pub fn insert(&mut self, key: SentenceKey, recording: Recording) {
        let recordings = self.entries.entry(key).or_default();
        match recordings.binary_search_by(|other| other.scope.cmp(&recording.scope)) {
            Ok(index) => recordings[index] = recording,
            Err(index) => recordings.insert(index, recording),
        }
    }

    pub fn remove(&mut self, key: &SentenceKey, scope: &RecordingScope) {
        let Some(recordings) = self.entries.get_mut(key) else { return };
        if let Ok(index) = recordings.binary_search_by(|other| other.scope.cmp(scope)) {
            recordings.remove(index);
        }
        if recordings.is_empty() {
            self.entries.remove(key);
        }
    }

    /// The most specific of [`Self::find_all`], for a sentence that no step came before.
    pub fn find(
        &self,
        key: &SentenceKey,
        environment: Option<&str>,
        row: Option<&str>,
        value: &dyn Fn(&str) -> Option<String>,
    ) -> Option<&Recording> {
        self.find_all(&[], key, environment, row, value).pop()
    }

    /// The recordings that apply after the `earlier` steps, the most specific last. `value` gives the text of the
    /// sentence's `${…}` with that source.
    pub fn find_all(
        &self,
        earlier: &[String],
        key: &SentenceKey,
        environment: Option<&str>,
        row: Option<&str>,
        value: &dyn Fn(&str) -> Option<String>,
    ) -> Vec<&Recording> {
        let value = &|source: &str| value(source).map_or(HoleValue::NoSuchHole, HoleValue::Known);
        let mut found = self.applicable(key, &Situation { environment, row, earlier: Some(earlier), value });
        found.sort_by_key(|Recording { scope, .. }| {
            (scope.row.is_some(), scope.environment.is_some(), scope.when.len(), scope.after.len())
        });
        found
    }
}

impl From<Lock> for Vec<(SentenceKey, Vec<Recording>)> {
    fn from(lock: Lock) -> Self {
        lock.entries.into_iter().collect()
    }
}

impl From<Vec<(SentenceKey, Vec<Recording>)>> for Lock {
    fn from(entries: Vec<(SentenceKey, Vec<Recording>)>) -> Self {
        Self { entries: entries.into_iter().collect() }
    }
}
