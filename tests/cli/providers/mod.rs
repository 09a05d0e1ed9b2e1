//! Each provider's requests and error replies.
