//! Plays PSID and RSID tunes, in the surroundings that the High Voltage SID Collection's
//! `SID_file_format.txt` lays down.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use trap15_asm::format::prg::Prg;
use trap15_asm::format::sid::Tune;
use trap15_asm::{Dialect, MemoryFiles, Options};
use trap15_machine::{Note, NoteKind};

use crate::board::COLOUR_RAM;
use crate::{C64, Roms, Setup, SidModel, Standard};

const PLAYER: &str = include_str!("tune_player.a");
/// The pages in which the player may lie, in the order in which tunes tend to leave them alone.
const PLAYER_PAGES: [usize; 3] = [0x04, 0xCF, 0x08];
/// Those that no ROM or chip hides.
const VISIBLE_PAGES: [Range<usize>; 2] = [0x04..0xA0, 0xC0..0xD0];
const SCREEN: Range<usize> = 0x0400..0x07E8;
const COLUMNS: usize = 40;
/// Below the screen's first page, where the player usually lies.
const TITLE_ROW: usize = 8;
const BLUE: u8 = 6;
const WHITE: u8 = 1;
/// Where a tune in BASIC finds the number of its song: A, for the next SYS.
const BASIC_SONG: u16 = 0x030C;

/// What the user has chosen. The tune's header decides the rest.
#[derive(Clone, Default)]
pub struct TuneSetup {
    /// Counted from 1.
    pub song: Option<u64>,
    pub standard: Option<Standard>,
    pub sid: Option<SidModel>,
    pub roms: Roms,
    pub untidy: Option<u64>,
}

impl C64 {
    pub fn playing(
        tune: &Tune,
        TuneSetup { song, standard, sid, roms, untidy }: TuneSetup,
    ) -> Result<Self> {
        let (songs, memory) = (tune.song_count(), tune.addresses());
        ensure!(!memory.is_empty(), "it has no code");
        ensure!(memory.end <= 0x1_0000, "it does not fit in the C64's memory");
        ensure!(!tune.is_sidplayer_data(), "it is data for Compute!'s Sidplayer, with no player");
        ensure!(tune.sids == 1, "it is written for {} SIDs, and this C64 has one", tune.sids);
        ensure!(
            !tune.is_basic() || roms.basic.is_some(),
            "it is a BASIC program; give your own ROMs with --rom"
        );
        let song = song.unwrap_or(tune.first_song().into());
        ensure!((1..=songs.into()).contains(&song), "it has no song {song}, but 1 to {songs}");
        let song = (song - 1) as u8;

        let standard =
            standard.unwrap_or(if tune.is_for_ntsc() { Standard::Ntsc } else { Standard::Pal });
        let sid =
            sid.unwrap_or(if tune.is_for_8580() { SidModel::Mos8580 } else { SidModel::Mos6581 });
        let program = Prg { load_address: tune.load_address, data: tune.data.clone() };
        let setup = Setup { standard, sid, roms, untidy, ..Setup::new(program) };
        let choices = format!(
            "Song {} of {songs}, {}, {}",
            u16::from(song) + 1,
            sid.title(),
            standard.choose("PAL", "NTSC")
        );
        let lines = [&tune.name, &tune.author, &tune.released, &choices].map(String::as_str);
        let mut machine = if tune.is_basic() {
            let mut machine = Self::new(setup)?;
            machine.board.poke(BASIC_SONG, song);
            machine
        } else {
            let start = player_address(tune).context("it leaves no room for a player")?;
            let mut machine = Self::new(Setup { start: Some(start), ..setup })?;
            machine.board.catch_up();
            machine.show_title(&lines, &memory, start);
            (start..)
                .zip(player(tune, song, start))
                .for_each(|(at, byte)| machine.board.poke(at, byte));
            machine
        };
        let known: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
        let text = known.join(" / ").replace(char::is_control, " ");
        machine.remark(Note { kind: NoteKind::Information, pc: None, text });
        Ok(machine)
    }

    /// The rest of the screen gets the background's colour, since it may hold code.
    fn show_title(&mut self, lines: &[&str], tune: &Range<usize>, player: u16) {
        // Under the user's ROMs the screen editor is still to read the command that starts the player.
        if !self.board.firmware.is_built_in {
            return;
        }
        (0..SCREEN.len() as u16).for_each(|cell| self.board.poke(COLOUR_RAM + cell, BLUE));
        for (index, line) in lines.iter().enumerate() {
            let row = (TITLE_ROW + 2 * index) * COLUMNS;
            let margin = COLUMNS.saturating_sub(line.chars().count()) / 2;
            for (cell, character) in (row + margin..row + COLUMNS).zip(line.chars()) {
                let address = SCREEN.start + cell;
                if !tune.contains(&address) && address >> 8 != usize::from(player >> 8) {
                    self.board.poke(address as u16, screen_code(character));
                    self.board.poke(COLOUR_RAM + cell as u16, WHITE);
                }
            }
        }
    }
}

fn screen_code(character: char) -> u8 {
    match character.to_ascii_uppercase() {
        shown @ ' '..=']' => shown as u8 & 0x3F,
        _ => b'?',
    }
}

fn player_address(tune: &Tune) -> Option<u16> {
    let memory = tune.addresses();
    let taken = memory.start >> 8..memory.end.div_ceil(0x100);
    let named =
        usize::from(tune.free_page)..usize::from(tune.free_page) + usize::from(tune.free_pages);
    let visible = || VISIBLE_PAGES.into_iter().flatten();
    let mut pages =
        visible().filter(|page| named.contains(page)).chain(PLAYER_PAGES).chain(visible());
    pages.find(|page| !taken.contains(page)).map(|page| (page << 8) as u16)
}

fn player(tune: &Tune, song: u8, start: u16) -> Vec<u8> {
    // The ROMs give way to a routine that lies under them.
    let banks = |address: u16| match address {
        _ if tune.needs_real_machine => 0x37,
        ..0xA000 => 0x37,
        0xA000..0xD000 => 0x36,
        0xD000..0xE000 => 0x34,
        0xE000.. => 0x35,
    };
    let defines = [
        ("PLAYER", start.into()),
        ("INIT", tune.init_address().into()),
        ("INIT_BANKS", banks(tune.init_address())),
        ("PLAY", if tune.needs_real_machine { 0 } else { tune.play.into() }),
        ("PLAY_BANKS", banks(tune.play)),
        ("SONG", song.into()),
        ("BY_TIMER", tune.is_paced_by_timer(song).into()),
        ("IS_RSID", tune.needs_real_machine.into()),
        ("HAS_VECTORS", (tune.addresses().end > 0xFFFE).into()),
    ];
    let defines = defines.map(|(name, value)| (name.to_owned(), value)).into();
    let options = Options { defines, bytes_only: true, ..Options::new(Dialect::Acme) };
    let files = MemoryFiles::new().with("player.a", PLAYER);
    let assembly = trap15_asm::assemble(Path::new("player.a"), &options, &files);
    assert!(!assembly.has_errors(), "{}", assembly.report());
    assembly.program.segments()[0].bytes.clone()
}
