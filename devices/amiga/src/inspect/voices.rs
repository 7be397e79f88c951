//! The four voices and their sounds.

use trap15_machine::{Block, Row, rgb};

use super::{image, pointer};
use crate::board::Board;
use crate::paula::audio::{Phase, Voice};

pub fn content(board: &Board, _: &[u32]) -> Vec<Block> {
    let voices = &board.chips.audio.voices;
    let clock = board.config.video.colour_clocks_per_second();
    let rows =
        voices.iter().zip(["0 left", "1 right", "2 right", "3 left"]).map(|(voice, name)| {
            let state = match voice.phase {
                Phase::Idle => "idle",
                Phase::AwaitStaleWord | Phase::AwaitFirstWord => "starting",
                Phase::HighByte | Phase::LowByte if voice.dma_enabled => "playing",
                Phase::HighByte | Phase::LowByte => "playing without DMA",
            };
            let rate = clock / (u32::from(voice.period.wrapping_sub(1)) + 1);
            Row::new([
                name.into(),
                state.into(),
                pointer(board, voice.location),
                voice.length.to_string().into(),
                pointer(board, voice.pointer),
                format!("{} ({rate} Hz)", voice.period).into(),
                voice.volume.to_string().into(),
            ])
        });
    let columns = &["Voice", "State", "Sound", "Words", "Next word", "Period", "Volume"];
    let mut blocks = vec![Block::Table { columns, rows: rows.collect() }];
    for (number, voice) in voices.iter().enumerate().filter(|(_, voice)| voice.length != 0) {
        blocks.extend([Block::Heading(format!("Voice {number}")), waveform(board, voice)]);
    }
    blocks
}

/// The sound at AUDxLC, with a line at the word being played if it is inside.
fn waveform(board: &Board, voice: &Voice) -> Block {
    const WIDTH: u32 = 384;
    const HEIGHT: u32 = 64;
    let bytes = 2 * u32::from(voice.length);
    let height_of = |index: u32| {
        let word = board.memory.dma_read(voice.location.wrapping_add(index));
        (127 - i32::from(word.to_be_bytes()[index as usize % 2] as i8)) as u32 * HEIGHT / 256
    };
    let column = |x: u32| {
        let heights = (x * bytes / WIDTH..=((x + 1) * bytes / WIDTH).min(bytes - 1)).map(height_of);
        heights.fold((HEIGHT, 0), |(top, bottom), y| (y.min(top), y.max(bottom)))
    };
    let columns: Vec<(u32, u32)> = (0..WIDTH).map(column).collect();
    let played = voice.pointer.wrapping_sub(voice.location);
    let cursor = (voice.phase != Phase::Idle && played < bytes).then(|| played * WIDTH / bytes);
    image(WIDTH, HEIGHT, |x, y| match columns[x as usize] {
        _ if cursor == Some(x) => rgb(0xF0, 0xD0, 0x30),
        (top, bottom) if (top..=bottom).contains(&y) => rgb(0x30, 0xC8, 0x90),
        _ => rgb(0x18, 0x1A, 0x20),
    })
}
