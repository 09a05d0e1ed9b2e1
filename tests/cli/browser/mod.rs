//! Typed steps against pages that break naive automation.
