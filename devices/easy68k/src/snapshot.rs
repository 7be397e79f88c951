//! Saves and restores the machine. Memory costs only the pages that have changed.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};
use trap15_cpu::m68000::{PAGE_COUNT, PAGE_SIZE, VectorSet};
use trap15_machine::{HostReply, Pages, Snapshot, SnapshotError};

use crate::files::MOST_OPEN;
use crate::mixer::{Mixer, MixerState};
use crate::screen::{self, ScreenState};
use crate::state::{Easy68k, State};
use crate::time;

// The order of the snapshot's regions.
const MEMORY: usize = 0;
const CANVAS: usize = 1;
const FRONT: usize = 2;
const CELLS: usize = 3;
/// A page for each sound file.
const SOUNDS: usize = 4;
/// A page for each file ID, with what was read ahead.
const FILE_BLOCKS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredFields {
    state: State,
    stored_vectors: VectorSet,
    screen: ScreenState,
    playing: MixerState,
    reply: Option<HostReply>,
}

impl Easy68k {
    pub(crate) fn save(&mut self, previous: Option<&Snapshot>) -> Snapshot {
        let earlier = |index: usize| previous.and_then(|previous| previous.regions.get(index));
        let screen = &mut self.screen;
        let canvas = Pages::capture(cast_slice(screen.canvas.pixels()), earlier(CANVAS));
        let front = if screen.settings.is_double_buffered { &screen.front[..] } else { &[] };
        let front = Pages::capture(cast_slice(front), earlier(FRONT));
        let cells = Pages::capture(&screen.cells, earlier(CELLS));
        let sounds = Pages(self.mixer.sounds.iter().map(|sound| sound.file.clone()).collect());
        let blocks = self.state.files.0.iter().map(|file| file.as_ref().map(|it| it.block.clone()));
        let blocks = Pages(blocks.map(Option::unwrap_or_default).collect());
        let stored = StoredFields {
            state: self.state.clone(),
            stored_vectors: self.flat.stored_vectors(),
            screen: screen.settings.clone(),
            playing: self.mixer.playing.clone(),
            reply: self.reply.clone(),
        };
        let memory = self.save_memory(earlier(MEMORY));
        Snapshot::new(&stored, vec![memory, canvas, front, cells, sounds, blocks])
    }

    fn save_memory(&mut self, previous: Option<&Pages>) -> Pages {
        let blank = || Pages(vec![Arc::from([0xFF; PAGE_SIZE]); PAGE_COUNT]);
        let saved = self.saved_memory.get_or_insert_with(blank);
        for index in self.flat.take_dirty_pages() {
            let bytes = self.flat.page(index).unwrap_or(&[0xFF; PAGE_SIZE]);
            let earlier = previous.and_then(|previous| previous.0.get(index));
            let equal = earlier.into_iter().chain([&saved.0[index]]).find(|page| ***page == *bytes);
            saved.0[index] = equal.cloned().unwrap_or_else(|| bytes.into());
        }
        saved.clone()
    }

    pub(crate) fn load(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let stored: StoredFields = snapshot.decode_chips()?;
        let (width, height) = stored.screen.size;
        let cpu = &stored.state.cpu;
        let is_possible = (screen::SMALLEST.0..=screen::LARGEST.0).contains(&width)
            && (screen::SMALLEST.1..=screen::LARGEST.1).contains(&height)
            && stored.state.clock.max(cpu.instructions).max(cpu.cycles) <= time::END
            && stored.state.interrupt_level <= 7;
        check(is_possible, "its screen or clock is impossible")?;
        let pixel_count = usize::from(width) * usize::from(height);
        let front_count = if stored.screen.is_double_buffered { pixel_count } else { 0 };
        let memory = snapshot.region(MEMORY, PAGE_COUNT * PAGE_SIZE)?;
        check(memory.0.iter().all(|page| page.len() == PAGE_SIZE), "its memory is not in pages")?;
        let canvas = snapshot.region(CANVAS, 4 * pixel_count)?;
        let front = snapshot.region(FRONT, 4 * front_count)?;
        let cells = snapshot.region(CELLS, self.screen.cells.len())?;
        let pages = |index: usize| snapshot.regions.get(index).map_or(&[][..], |pages| &pages.0);
        check(pages(FILE_BLOCKS).len() == MOST_OPEN, "its open files are missing")?;
        let sounds: Option<_> =
            pages(SOUNDS).iter().map(|file| self.mixer.sound_in(file)).collect();
        let sounds = sounds.ok_or_else(|| SnapshotError("a sound cannot be played".to_owned()))?;

        self.load_memory(memory);
        self.flat.set_stored_vectors(stored.stored_vectors);
        if stored.state.memory_map != self.state.memory_map {
            stored.state.memory_map.install(&mut self.flat, &self.hardware);
        }
        let pace = self.state.pacing.setting;
        self.state = stored.state;
        self.state.pacing.setting = pace;
        for (file, block) in self.state.files.0.iter_mut().zip(pages(FILE_BLOCKS)) {
            file.iter_mut().for_each(|file| file.block = block.clone());
        }
        let screen = &mut self.screen;
        screen.settings = stored.screen;
        screen.canvas.reset(width.into(), height.into());
        screen.canvas.take_painted();
        screen.canvas.touched_watched = false;
        canvas.copy_to(cast_slice_mut(screen.canvas.pixels()));
        screen.front.resize(front_count, 0);
        front.copy_to(cast_slice_mut(&mut screen.front));
        cells.copy_to(&mut screen.cells);
        self.mixer = Mixer::resumed(stored.playing, sounds, self.state.clock);
        self.reply = stored.reply;
        self.watch_hit = None;
        self.output = Default::default();
        self.notes.clear();
        Ok(())
    }

    fn load_memory(&mut self, memory: &Pages) {
        let present = self.save_memory(None);
        for (index, (old, new)) in present.0.iter().zip(&memory.0).enumerate() {
            if !Arc::ptr_eq(old, new) {
                self.flat.restore_page(index, new);
            }
        }
        self.flat.take_dirty_pages();
        self.saved_memory = Some(memory.clone());
    }
}

fn check(holds: bool, otherwise: &str) -> Result<(), SnapshotError> {
    if holds { Ok(()) } else { Err(SnapshotError(otherwise.to_owned())) }
}
