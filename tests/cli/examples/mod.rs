//! The example suites and their shop.
