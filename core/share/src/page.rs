//! A packed game as one web page: the player that `packaging/web` builds, with the game written in.

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use trap15_project::Pack;

/// The player's name in the site and in the packages.
pub const PLAYER_FILE: &str = "player.html";

/// Where the player takes its game.
const PLACEHOLDER: &str = "@GAME@";
const GENERATOR: &str = r#"<meta name="generator" content="Trap15 player "#;

/// The game goes in as Base64, so that nothing of it can be read as HTML.
pub fn game_page(player: &[u8], pack: &Pack) -> Result<Vec<u8>> {
    let player = String::from_utf8_lossy(player);
    // A pack has no stable format.
    let own_version = format!("{GENERATOR}{}\"", env!("CARGO_PKG_VERSION"));
    ensure!(player.contains(&own_version), "{PLAYER_FILE} is not from this release of Trap15");
    let (before, after) =
        player.split_once(PLACEHOLDER).with_context(|| format!("{PLAYER_FILE} is damaged"))?;
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&pack.to_bytes()?)?;
    Ok([before, &BASE64_STANDARD.encode(encoder.finish()?), after].concat().into_bytes())
}

/// Whether the file is one that [`game_page`] made, in any release.
pub fn is_game_page(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.contains(GENERATOR) && !text.contains(PLACEHOLDER)
}

/// Reads the text that [`game_page`] wrote into the player.
pub fn read_payload(text: &str) -> Result<Pack> {
    let mut bytes = Vec::new();
    GzDecoder::new(&BASE64_STANDARD.decode(text)?[..]).read_to_end(&mut bytes)?;
    Pack::from_bytes(&bytes)
}
