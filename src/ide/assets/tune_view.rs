//! A tune: its details, and playing it on its emulated machine.

use std::sync::Arc;

use egui::{DragValue, Grid, Ui};
use trap15_asm::format::sid::Tune;
use trap15_project::tune_player;

use super::ViewContext;
use super::player::{self, Music};

pub struct TuneView {
    tune: Arc<Tune>,
    /// Counted from 1.
    song: u16,
}

impl TuneView {
    pub fn new(tune: Tune) -> Self {
        Self { song: tune.first_song(), tune: Arc::new(tune) }
    }

    fn music(&self) -> Music {
        let (tune, song) = (self.tune.clone(), self.song - 1);
        player::of_machine(move || tune_player(&tune, song))
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut ViewContext) {
        ui.horizontal_wrapped(|ui| {
            context.play_button(ui, || self.music());
            let (played, songs) = (context.time_played(), self.tune.song_count());
            if songs > 1 {
                let song = DragValue::new(&mut self.song).range(1..=songs).speed(0.05);
                let song = song.prefix("Song ").suffix(format!(" of {songs}"));
                if ui.add(song).changed() && played.is_some() {
                    context.play(self.music());
                }
            }
            context.show_time_played(ui);
        });
        Grid::new("details").num_columns(2).spacing([14.0, 4.0]).show(ui, |ui| {
            for (name, text) in details(&self.tune).into_iter().filter(|(_, it)| !it.is_empty()) {
                ui.weak(name);
                ui.label(text);
                ui.end_row();
            }
        });
    }
}

fn details(tune: &Tune) -> Vec<(&'static str, String)> {
    let (start, size) = (usize::from(tune.load_address), tune.data.len());
    let play = match tune.play {
        0 => "By its own interrupt".into(),
        address => format!("${address:04X}"),
    };
    vec![
        ("Title", tune.name.clone()),
        ("Author", tune.author.clone()),
        ("Released", tune.released.clone()),
        ("Memory", format!("${start:04X} to ${:04X}, {size} bytes", start + size.max(1) - 1)),
        ("Init", format!("${:04X}", tune.init_address())),
        ("Played", play),
        ("SID", if tune.is_for_8580() { "8580" } else { "6581" }.into()),
        ("Video", if tune.is_for_ntsc() { "NTSC" } else { "PAL" }.into()),
    ]
}
