//! Lock files: the typed steps that a model lowered each sentence to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::plan::{Action, Owner};

/// The recordings of the sentences that are written in one file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lock {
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
    pub steps: Vec<Action>,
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
}
