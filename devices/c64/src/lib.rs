//! The Commodore 64.
