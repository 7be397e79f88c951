//! The four voices and their sounds.

use trap15_machine::{Block, Control, ControlKind, Row, Waveform};

use super::pointer;
use crate::board::Board;
use crate::paula::audio::{Phase, Voice};

const SIDES: [&str; 4] = ["left", "right", "right", "left"];

pub fn controls() -> Vec<Control> {
    vec![Control::new("Show", ControlKind::Choice(&["Output", "Sound in memory"]), 0)]
}

pub fn content(board: &Board, controls: &[u32]) -> Vec<Block> {
    let voices = &board.chips.audio.voices;
    let rows = voices.iter().enumerate().map(|(number, voice)| voice_row(board, number, voice));
    let columns = &["Voice", "State", "Volume", "Period", "Words", "Sound", "Next word"];
    let mut blocks = vec![Block::Table { columns, rows: rows.collect() }];
    for (number, voice) in voices.iter().enumerate() {
        let (samples, cursor) = match &board.hooks.trace {
            Some(trace) if controls[0] == 0 => (trace.scopes[number].sweep(), None),
            _ => sound_in_memory(board, voice),
        };
        let title = format!("Voice {number}, {}", SIDES[number]);
        blocks.push(Block::Waveform(Waveform { title, voice: number, samples, cursor }));
    }
    blocks
}

fn voice_row(board: &Board, number: usize, voice: &Voice) -> Row {
    let state = match voice.phase {
        Phase::Idle => "idle",
        Phase::AwaitStaleWord | Phase::AwaitFirstWord => "starting",
        Phase::HighByte | Phase::LowByte if voice.dma_enabled => "playing",
        Phase::HighByte | Phase::LowByte => "no DMA",
    };
    let clock = board.config.video.colour_clocks_per_second();
    let rate = clock / (u32::from(voice.period.wrapping_sub(1)) + 1);
    Row::new([
        number.to_string().into(),
        state.into(),
        voice.volume.to_string().into(),
        format!("{} ({rate} Hz)", voice.period).into(),
        voice.length.to_string().into(),
        pointer(board, voice.location),
        pointer(board, voice.pointer),
    ])
}

/// The sound at AUDxLC, and the sample being played if it is one of those.
fn sound_in_memory(board: &Board, voice: &Voice) -> (Vec<f32>, Option<usize>) {
    let word = |index: u32| board.memory.dma_read(voice.location.wrapping_add(2 * index));
    let bytes = (0..voice.length.into()).flat_map(|index| word(index).to_be_bytes());
    let samples: Vec<_> = bytes.map(|byte| f32::from(byte.cast_signed()) / 128.0).collect();
    let played = voice.pointer.wrapping_sub(voice.location) as usize;
    let cursor = (voice.phase != Phase::Idle && played < samples.len()).then_some(played);
    (samples, cursor)
}
