//! The queries that an editor needs, in byte offsets.
