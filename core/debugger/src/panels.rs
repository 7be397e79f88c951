//! The panels, and the picture and sound with parts left out. All are made from the record.

use trap15_machine::{Block, Hidden, Machine, Panel, Picture, Probes};

use super::follower::{Follower, frames_ago};
use super::{Session, memory_map};

/// The frames that it takes to draw an interlaced picture.
const PICTURE_FRAMES: u32 = 2;

impl Session {
    /// The machine's own, and the map of its memory.
    pub fn panels(&mut self) -> Vec<Panel> {
        let mut panels = self.machine().panels();
        panels.push(memory_map::panel());
        panels
    }

    /// The content of one of [`Self::panels`], with the program's label for each address.
    pub fn panel(&mut self, id: &str, controls: &[u32]) -> Vec<Block> {
        let Some(panel) = self.panels().into_iter().find(|panel| panel.id == id) else {
            return Vec::new();
        };
        let mut blocks = match panel.id {
            memory_map::ID => self.memory_map(&panel.values(controls)),
            _ => self.traced_machine(panel.frames_back).inspect(id, controls),
        };
        blocks.iter_mut().for_each(|block| self.add_labels(block));
        blocks
    }

    /// A machine at the present moment that has traced the last so many frames.
    fn traced_machine(&mut self, frames: u32) -> &mut dyn Machine {
        let Self { recording, followers, program, .. } = self;
        if frames > 0
            && let Some(follower) = Follower::in_slot(&mut followers.for_panels, recording, program)
        {
            let from = frames_ago(recording, frames);
            follower.catch_up(recording, &Probes { traces_chips: true, ..Probes::default() }, from);
            return follower.machine();
        }
        recording.machine()
    }

    fn add_labels(&self, block: &mut Block) {
        match block {
            Block::Heading(text) | Block::Text(text) => *text = self.program.with_labels(text),
            Block::Image(image) => image.title = self.program.with_labels(&image.title),
            Block::Table { rows, .. } => {
                for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
                    cell.label = cell.link.and_then(|link| self.program.name_of(link.address()?));
                }
            }
            Block::Swatches(_) | Block::Waveform(_) | Block::Legend(_) => {}
        }
    }

    /// Brings the machine that lacks `hidden` up to the present.
    fn follow_without(&mut self, hidden: Hidden) {
        let Self { recording, followers, program, .. } = self;
        if let Some(follower) = Follower::in_slot(&mut followers.for_output, recording, program) {
            let from = frames_ago(recording, PICTURE_FRAMES);
            follower.catch_up(recording, &Probes { hidden, ..Probes::default() }, from);
        }
    }

    /// The screen as it would be without some of its layers.
    pub fn picture_without(&mut self, hidden: Hidden) -> Picture<'_> {
        if hidden.layers != 0 {
            self.follow_without(hidden);
        }
        match &mut self.followers.for_output {
            Some(follower) if hidden.layers != 0 => follower.machine().picture(),
            _ => self.recording.machine().picture(),
        }
    }

    /// Takes some voices out of `sound`, which is what the program has just played.
    pub fn mute_voices(&mut self, hidden: Hidden, sound: &mut [[i16; 2]]) {
        if hidden.voices == 0 {
            return;
        }
        self.follow_without(hidden);
        if let Some(follower) = &self.followers.for_output {
            let mut muted = follower.sound.iter().rev().copied();
            sound.iter_mut().rev().for_each(|sample| *sample = muted.next().unwrap_or_default());
        }
    }
}
