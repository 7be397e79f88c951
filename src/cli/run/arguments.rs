//! The options of `trap15 run`.

use std::path::PathBuf;

use trap15_debugger::HintSettings;
use trap15_machine::HintKind;

use super::hold::Hold;
use super::insert::Insert;
use crate::cli::options::{one_of, program_help};
use crate::cli::permissions::PermissionOptions;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = program_help())]
    pub(in crate::cli) file: PathBuf,
    /// Stop after this many frames (1/60 s each on easy68k)
    #[arg(long, value_name = "N")]
    pub(super) frames: Option<u64>,
    /// Go on from this saved state. Frames and cycles in other options then count from there
    #[arg(long, value_name = "FILE")]
    pub(super) state: Option<PathBuf>,
    /// Save the whole machine as it is when the run ends
    #[arg(long, value_name = "FILE")]
    pub(super) save_state: Option<PathBuf>,
    /// Hold a key, joy-up, joy-down, joy-left, joy-right, joy-fire, mouse-left or mouse-right from
    /// frame FROM up to, not including, TO
    #[arg(long, value_name = "INPUT@FROM..TO")]
    pub(super) hold: Vec<Hold>,
    /// Put a disk into DF0, or the drive named, at this frame. With no IMAGE, empty the drive
    #[arg(long, value_name = "[DRIVE=]IMAGE@FRAME")]
    pub(super) insert: Vec<Insert>,
    /// Read a symbol or $address with .b, .w or .l, or a C expression, at the end
    #[arg(long, value_name = "PLACE")]
    pub(super) peek: Vec<String>,
    /// Stop, with status 4, after this many processor cycles
    #[arg(long, value_name = "N")]
    pub(super) max_cycles: Option<u64>,
    /// Save the last frame
    #[arg(long, value_name = "PNG")]
    pub(super) screenshot: Option<PathBuf>,
    /// Save all the frames, as an animation
    #[arg(long, value_name = "GIF")]
    pub(super) gif: Option<PathBuf>,
    /// Save all the sound
    #[arg(long, value_name = "WAV")]
    pub(super) wav: Option<PathBuf>,
    /// Save the first disk with what the program wrote to it. Without this, no disk image is changed
    #[arg(long, value_name = "IMAGE")]
    pub(super) save_disk: Option<PathBuf>,
    /// Save the cartridge with what the program wrote to its flash. Without this, no .crt is changed
    #[arg(long, value_name = "CRT")]
    pub(super) save_cartridge: Option<PathBuf>,
    /// Save how the run ended, its counts, the registers and the peeks
    #[arg(long, value_name = "JSON")]
    pub(super) report: Option<PathBuf>,
    /// Save every call and interrupt with its cycles, as trace events that Perfetto opens
    #[arg(long, value_name = "JSON")]
    pub(super) profile: Option<PathBuf>,
    /// Point out likely mistakes as the program makes them
    #[arg(long)]
    pub(super) hints: bool,
    /// As --hints, and stop with status 3 at a hint of these kinds [default: any]
    #[arg(long, value_name = "KINDS", num_args = 0.., require_equals = true)]
    #[arg(value_delimiter = ',', value_parser = one_of(HintKind::ALL, HintKind::name))]
    pub(super) stop_on_hint: Option<Vec<HintKind>>,
    #[command(flatten, next_help_heading = "Permissions")]
    pub(super) permissions: PermissionOptions,
}

impl Arguments {
    pub(super) fn hint_settings(&self) -> HintSettings {
        let stop_on = match self.stop_on_hint.as_deref() {
            None => &[][..],
            Some([]) => &HintKind::ALL,
            Some(kinds) => kinds,
        };
        let enabled = self.hints || !stop_on.is_empty();
        HintSettings { enabled, stop_on: stop_on.iter().copied().collect() }
    }
}
