//! The commands that read suites.
