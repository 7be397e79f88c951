//! Previews a PSID or RSID tune.

use anyhow::Result;
use trap15_asm::format::sid::Tune;
use trap15_c64::{C64, TuneSetup};
use trap15_machine::Machine;

/// A machine that begins to play `song`, which is counted from 0.
pub fn tune_player(tune: &Tune, song: u16) -> Result<Box<dyn Machine>> {
    let setup = TuneSetup { song: Some(u64::from(song) + 1), ..TuneSetup::default() };
    Ok(Box::new(C64::playing(tune, setup)?))
}
