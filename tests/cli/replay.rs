//! Literal sentences, recordings, healing and secrets.
