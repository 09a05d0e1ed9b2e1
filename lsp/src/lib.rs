//! The language server: the protocol alone, over the compiler's queries. Only this crate knows UTF-16.
