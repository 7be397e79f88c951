//! The TRAP #15 tasks, described for hover help and the manual.
