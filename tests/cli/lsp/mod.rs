//! The language server, over its protocol.
