//! The forms in which a project or a game is passed on: a ZIP, a link, or one web page.
//!
//! A [`Bundle`] is a project's files on their way. What arrives may have come from anyone, so it is
//! unpacked within limits, and into a folder that holds nothing of the user's.

mod archive;
mod bundle;
mod link;
mod page;
mod selection;

pub use archive::{Archive, ArchiveEntry, ZipFile, write_zip};
pub use bundle::{Bundle, MAX_BUNDLE_FILES, MAX_BUNDLE_SIZE, unused_name};
pub use link::{Link, LinkContent, LinkTooLong};
pub use page::{PLAYER_FILE, game_page, is_game_page, read_payload};
pub use selection::add_build;
