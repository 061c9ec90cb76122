//! Matching by blocks that vote, for templates that are partly wrong.
