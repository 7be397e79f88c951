//! The debugger's panels.

use trap15_machine::{Block, Panel, Watch};

use crate::board::Board;

pub fn panels() -> Vec<Panel> {
    Vec::new()
}

pub fn content(_board: &Board, _panel: &str, _controls: &[u32]) -> Vec<Block> {
    Vec::new()
}

pub fn pixel_sources(_board: &Board, _x: u32, _y: u32) -> Vec<Watch> {
    Vec::new()
}
