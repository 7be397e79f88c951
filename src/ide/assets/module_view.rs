//! A ProTracker module: its names, and playing it on an emulated Amiga.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use egui::{ScrollArea, Ui};
use trap15_files::MemoryFileSystem;
use trap15_machine::Machine;
use trap15_project::{BuildOptions, Project, Settings};

use super::{ViewContext, player};
use crate::ide::widgets;

const TITLE_SIZE: usize = 20;
const SAMPLE_SIZE: usize = 30;
const SAMPLE_NAME_SIZE: usize = 22;
/// The offsets of the song's length, and of the mark that says how many voices it has.
const LENGTH: usize = 950;
const MARK: usize = 1080;
const FOUR_VOICES: [&[u8]; 4] = [b"M.K.", b"M!K!", b"FLT4", b"4CHN"];

pub struct ModuleView {
    module: Arc<[u8]>,
}

impl ModuleView {
    pub fn new(module: Arc<[u8]>) -> Result<Self> {
        let mark = module.get(MARK..MARK + 4).unwrap_or_default();
        ensure!(FOUR_VOICES.contains(&mark), "it is not a ProTracker module of four voices");
        Ok(Self { module })
    }

    pub fn show(&self, ui: &mut Ui, context: &mut ViewContext) {
        ui.horizontal_wrapped(|ui| {
            let module = self.module.clone();
            context.play_button(ui, || player::of_machine(move || boot(&module)));
            context.show_time_played(ui);
        });
        ui.strong(text(&self.module[..TITLE_SIZE]));
        let positions = widgets::count(self.module[LENGTH].into(), "position");
        ui.weak(format!("{positions}, {}", widgets::count(self.module.len(), "byte")));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (sample, number) in self.module[TITLE_SIZE..LENGTH].chunks(SAMPLE_SIZE).zip(1..) {
                let (name, fields) = sample.split_at(SAMPLE_NAME_SIZE);
                let size = 2 * usize::from(u16::from_be_bytes([fields[0], fields[1]]));
                let name = text(name);
                if size > 0 || !name.is_empty() {
                    ui.monospace(format!("{number:2}  {name:SAMPLE_NAME_SIZE$}  {size:6} bytes"));
                }
            }
        });
    }
}

/// Latin-1, up to the first zero.
fn text(field: &[u8]) -> String {
    let characters = field.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte));
    characters.filter(|it| !it.is_control()).collect()
}

fn boot(module: &[u8]) -> Result<Box<dyn Machine>> {
    let (files, main) = (MemoryFileSystem::shared(), Path::new("/player.s"));
    files.write(Path::new("/trap15.toml"), b"target = \"amiga\"")?;
    files.write(Path::new("/replay.s"), include_bytes!("../gallery/templates/amiga/replay.s"))?;
    files.write(Path::new("/module"), module)?;
    files.write(main, include_bytes!("module_player.s"))?;
    Project::open(&files, main, &Settings::default())?.build(&BuildOptions::default())?.boot()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_heard_and_a_part_of_one_is_refused() {
        let module: &[u8] = include_bytes!("../gallery/templates/amiga/music.mod");
        assert!(ModuleView::new(module.into()).is_ok());
        assert!(ModuleView::new(module[..MARK].into()).is_err());
        let mut music = player::of_machine(move || boot(module));
        let mut first_second = (0..50).flat_map(|_| music().unwrap().unwrap());
        assert!(first_second.any(|[left, _]| left > 1000));
    }
}
