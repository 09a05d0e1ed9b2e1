//! Sentences, verdicts and a model that misbehaves.
