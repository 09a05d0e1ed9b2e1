//! Sentences and how they are read.
