//! What an editor can be told about source text. The IDE and the language server both use it.

mod tokens;

pub use tokens::{Token, TokenKind, tokens};
