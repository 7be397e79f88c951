//! The file systems, and the rules about whose files may be read and written.

mod names;
