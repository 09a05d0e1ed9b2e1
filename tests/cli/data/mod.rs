//! Data files as people save them.
