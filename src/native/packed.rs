//! A copy of Trap15 with a packed game after its end, where no system's loader looks.
//!
//! The game, or payload, is gzipped, and followed by its length as eight big-endian bytes and [`MARK`].

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use trap15_files::Outputs;
use trap15_project::Pack;
use trap15_share::PLAYER_FILE;

const MARK: &[u8; 12] = b"TRAP15 PACK\n";
const TRAILER_SIZE: usize = 8 + MARK.len();

/// Makes the executable that plays `pack`.
pub fn write(pack: &Pack, path: &Path, outputs: &Outputs) -> Result<()> {
    let own = std::env::current_exe()?;
    let program = fs::read(&own)?;
    let start = program.len();
    let mut encoder = GzEncoder::new(program, Compression::default());
    encoder.write_all(&pack.to_bytes()?)?;
    let mut copy = encoder.finish()?;
    copy.extend(((copy.len() - start) as u64).to_be_bytes());
    copy.extend(MARK);
    // A new file and not the old one changed: that may be running, and macOS kills a signed
    // program that has been changed in place.
    outputs.write(path, &copy)?;
    Ok(fs::set_permissions(path, fs::metadata(own)?.permissions())?)
}

/// The web page that a packed game is written into. It lies beside the program in an archive, under
/// `share` in an installed package, and in `target/web` in a checkout.
pub fn page_player() -> Result<Vec<u8>> {
    let own = dunce::canonicalize(std::env::current_exe()?)?;
    let places =
        [".", "../share/trap15", "../web"].map(|folder| Path::new(folder).join(PLAYER_FILE));
    let found = places.iter().find_map(|place| fs::read(own.parent()?.join(place)).ok());
    found.with_context(|| {
        format!("{PLAYER_FILE} is not beside the program; in a checkout, `packaging/web` builds it")
    })
}

/// The pack in an executable, if it has one.
pub fn read(path: &Path) -> Option<Result<Pack>> {
    let payload = payload(path)?;
    Some(
        payload
            .map_err(Into::into)
            .and_then(|bytes| Pack::from_bytes(&bytes))
            .context("this file is damaged"),
    )
}

/// `None` if the file has no payload.
fn payload(path: &Path) -> Option<io::Result<Vec<u8>>> {
    let (mut file, mut trailer) = (File::open(path).ok()?, [0; TRAILER_SIZE]);
    let end = file.seek(SeekFrom::End(-(TRAILER_SIZE as i64))).ok()?;
    file.read_exact(&mut trailer).ok()?;
    let length = u64::from_be_bytes(trailer.strip_suffix(MARK)?.try_into().ok()?);
    let mut read = || {
        file.seek(SeekFrom::Start(end.saturating_sub(length)))?;
        let mut bytes = Vec::new();
        GzDecoder::new(&file).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    Some(read())
}
