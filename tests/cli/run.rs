//! Settings, selection, retries and signals.
