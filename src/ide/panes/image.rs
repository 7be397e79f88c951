//! Shows a picture that the project uses.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use egui::{Color32, ColorImage, Pos2, Rect, RichText, ScrollArea, Sense, TextureHandle, Ui, vec2};

use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_files::FileSystem;

/// Where a BMP file says how many bits a pixel has.
const BMP_DEPTH_OFFSET: usize = 28;

struct Loaded {
    image: ColorImage,
    texture: TextureHandle,
    description: String,
}

pub struct ImagePreview {
    loaded: Result<Loaded>,
    /// `None` fits the pane.
    zoom: Option<f32>,
}

impl ImagePreview {
    pub fn new(context: &egui::Context, files: &dyn FileSystem, path: &Path) -> Self {
        let loaded =
            load(context, files, path).with_context(|| format!("Cannot show {}", path.display()));
        Self { loaded, zoom: None }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let Loaded { image, texture, description } = match &self.loaded {
            Ok(loaded) => loaded,
            Err(error) => return widgets::placeholder(ui, icon::WARNING, &format!("{error:#}")),
        };
        let size = texture.size_vec2();
        let fit = ((ui.available_size() - vec2(16.0, 48.0)) / size).min_elem().clamp(0.05, 16.0);
        let zoom = self.zoom.unwrap_or(if fit > 1.0 { fit.floor() } else { fit });
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.zoom, None, "Fit");
            for zoom in [1.0, 2.0, 4.0, 8.0] {
                ui.selectable_value(&mut self.zoom, Some(zoom), format!("{zoom}×"));
            }
            ui.weak(description);
        });
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let space = (size * zoom).max(ui.available_size());
            let (stage, response) = ui.allocate_exact_size(space, Sense::hover());
            let rect =
                Rect::from_min_size((stage.center() - size * zoom / 2.0).round(), size * zoom);
            ui.painter().rect_filled(stage, 4.0, theme::palette(ui).sunken);
            let all = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            ui.painter().image(texture.id(), rect, all, Color32::WHITE);
            if let Some(place) = response.hover_pos().filter(|&place| rect.contains(place)) {
                let at = ((place - rect.min) / zoom).min(size - vec2(1.0, 1.0));
                let (x, y) = (at.x as usize, at.y as usize);
                let [red, green, blue, _] = image[(x, y)].to_array();
                let text = format!(
                    "{x}, {y}\nred {red}, green {green}, blue {blue}\n\
                     ${blue:04X}{green:02X}{red:02X} as an EASy68K colour"
                );
                response.on_hover_text_at_pointer(RichText::new(text).monospace());
            }
        });
    }
}

/// The pixels of a picture's file, if they fit in a texture.
pub fn decode_picture(context: &egui::Context, bytes: &[u8]) -> Result<ColorImage> {
    let pixels = image::load_from_memory(bytes)?.into_rgba8();
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let limit = context.input(|input| input.max_texture_side);
    ensure!(width.max(height) <= limit, "it is over {limit} pixels wide or high");
    Ok(ColorImage::from_rgba_unmultiplied([width, height], &pixels))
}

fn load(context: &egui::Context, files: &dyn FileSystem, path: &Path) -> Result<Loaded> {
    let bytes = files.read_limited(path)?;
    let image = decode_picture(context, &bytes)?;
    let [width, height] = image.size;
    let depth = bytes.get(BMP_DEPTH_OFFSET).filter(|_| bytes.starts_with(b"BM"));
    let depth = depth.map(|bits| format!(", {bits} bits a pixel")).unwrap_or_default();
    Ok(Loaded {
        texture: context.load_texture("preview", image.clone(), egui::TextureOptions::NEAREST),
        image,
        description: format!("{width} × {height}{depth}, {} bytes", bytes.len()),
    })
}
