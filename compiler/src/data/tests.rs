//! Files and the rows that they give.
