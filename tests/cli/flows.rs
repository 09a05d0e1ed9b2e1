//! Dry runs and evidence.
