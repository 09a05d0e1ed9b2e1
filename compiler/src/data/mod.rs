//! Rows for data-driven cases, read from files as people save them.
