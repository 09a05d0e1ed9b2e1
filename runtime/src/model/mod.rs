//! Asking a model, whoever serves it.
