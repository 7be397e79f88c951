//! The form that makes a picture of an empty file.

use anyhow::{Result, ensure};
use egui::{DragValue, Ui};
use trap15_assets::{Drawing, Gamut, Size};
use trap15_project::Project;

use super::ViewContext;
use crate::ide::{folders, theme, widgets};

const LONGEST_SIDE: usize = 4096;

/// A name, a width and height, and whether it begins clear.
type Preset = (&'static str, usize, usize, bool);

pub struct NewPicture {
    gamut: Gamut,
    size: Size,
    is_clear: bool,
    failure: Option<String>,
}

fn presets(gamut: Gamut) -> [Preset; 3] {
    match gamut {
        Gamut::Sixteen => {
            [("Screen", 320, 200, false), ("Sprite", 24, 21, true), ("Font", 128, 32, false)]
        }
        Gamut::TwelveBit => {
            [("Screen", 320, 256, false), ("Bob", 32, 32, true), ("Sprite", 16, 16, true)]
        }
        Gamut::TwentyFourBit => {
            [("Screen", 640, 480, false), ("Sprite", 32, 32, true), ("Tile", 16, 16, false)]
        }
    }
}

impl NewPicture {
    pub fn new(project: &Project) -> Self {
        let gamut = project.target.gamut();
        let [(_, width, height, is_clear), ..] = presets(gamut);
        Self { gamut, size: Size { width, height }, is_clear, failure: None }
    }

    /// Returns whether the picture has just been made.
    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading("A new picture");
        ui.horizontal_wrapped(|ui| {
            for (name, width, height, is_clear) in presets(self.gamut) {
                let size = Size { width, height };
                if ui.selectable_label(self.size == size, format!("{name}, {size}")).clicked() {
                    (self.size, self.is_clear) = (size, is_clear);
                }
            }
        });
        ui.horizontal(|ui| {
            for (name, side) in [("Width", &mut self.size.width), ("Height", &mut self.size.height)]
            {
                let label = ui.label(name);
                ui.add(DragValue::new(side).range(1..=LONGEST_SIDE)).labelled_by(label.id);
            }
            ui.checkbox(&mut self.is_clear, "Clear background");
        });
        let is_asked = widgets::primary_button(ui, "Create the picture").clicked();
        if is_asked {
            self.failure = self.create(context).err().map(|why| format!("Not created: {why:#}"));
        }
        if let Some(failure) = &self.failure {
            ui.colored_label(theme::palette(ui).error, failure);
        }
        is_asked
    }

    fn create(&self, context: &ViewContext) -> Result<()> {
        let (files, name) = (context.host.files(), folders::file_name(context.path));
        ensure!(files.read_limited(context.path)?.is_empty(), "the file is no longer empty");
        let bytes = Drawing::blank_file(&name, self.size, self.gamut, self.is_clear)?;
        Ok(files.save(context.path, &bytes)?)
    }
}
