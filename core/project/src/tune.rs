//! Plays a PSID or RSID tune on the emulated C64.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trap15_asm::format::sid::Tune;
use trap15_files::MemoryFileSystem;
use trap15_machine::Machine;

use crate::{BuildOptions, Project, Settings};

const PLAYER: &str = include_str!("tune_player.a");
/// The pages in which the player may lie, in the order in which tunes tend to leave them alone.
const PLAYER_PAGES: [u8; 4] = [0x04, 0xCF, 0x08, 0x9F];

/// A machine that begins to play `song`, which is counted from 0.
pub fn tune_player(tune: &Tune, song: u16) -> Result<Box<dyn Machine>> {
    const BASIC_OR_MUS: u16 = 0b01;
    const NTSC_ONLY: u16 = 0b1000;
    let (start, end) =
        (usize::from(tune.load_address), usize::from(tune.load_address) + tune.data.len());
    ensure!(!tune.data.is_empty() && end <= 0x1_0000, "it does not fit in the C64's memory");
    let needs_other_player = tune.flags & BASIC_OR_MUS << u8::from(tune.needs_real_machine) != 0;
    ensure!(!needs_other_player, "it is a BASIC program or Sidplayer data");
    let is_free = |&page: &u8| !(start >> 8..end.div_ceil(256)).contains(&page.into());
    let named = (4..0xD0).contains(&tune.free_page).then_some(tune.free_page);
    let page = named.into_iter().chain(PLAYER_PAGES).find(is_free);
    let page = page.context("it leaves no room for a player")?;

    // The ROMs give way to a routine that lies under them.
    let banks = |address: u16| match address {
        _ if tune.needs_real_machine => 0x37,
        ..0xA000 if end <= 0xA000 => 0x37,
        ..0xD000 => 0x36,
        0xD000..0xE000 => 0x34,
        0xE000.. => 0x35,
    };
    let init = if tune.init == 0 { tune.load_address } else { tune.init };
    let defines = [
        ("PLAYER", i64::from(page) << 8),
        ("LOAD", tune.load_address.into()),
        ("INIT", init.into()),
        ("INIT_BANKS", banks(init)),
        ("PLAY", if tune.needs_real_machine { 0 } else { tune.play.into() }),
        ("PLAY_BANKS", banks(tune.play)),
        ("SONG", song.min(255).into()),
        ("BY_TIMER", (tune.speed >> song.min(31) & 1).into()),
        ("IS_RSID", tune.needs_real_machine.into()),
    ];
    let defines: String =
        defines.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
    let (files, main) = (MemoryFileSystem::shared(), Path::new("/player.a"));
    let ntsc = tune.flags & 0b1100 == NTSC_ONLY;
    files
        .write(Path::new("/trap15.toml"), format!("start = \"start\"\nntsc = {ntsc}").as_bytes())?;
    files.write(Path::new("/tune"), &tune.data)?;
    files.write(main, (defines + PLAYER).as_bytes())?;
    Project::open(&files, main, &Settings::default())?.build(&BuildOptions::default())?.boot()
}
