//! A picture made of a guest's pixels, magnified without blur.

use egui::{ColorImage, Response, Sense, TextureHandle, TextureOptions, Ui};

use crate::ide::theme;

const MAX_MAGNIFICATION: f32 = 6.0;

#[derive(Clone, Default)]
pub(super) struct PixelTexture(Option<TextureHandle>);

impl std::fmt::Debug for PixelTexture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Picture")
    }
}

impl PixelTexture {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Rows and columns beyond what the graphics card can hold are left out.
    pub fn set(&mut self, ui: &Ui, [width, height]: [u32; 2], pixels: &[u32]) {
        let largest = ui.input(|input| input.max_texture_side);
        let rows = pixels.chunks_exact(width.max(1) as usize).take(largest.min(height as usize));
        let size = [largest.min(width as usize), rows.len()];
        if size.contains(&0) {
            self.0 = None;
            return;
        }
        let image = ColorImage::new(
            size,
            rows.flat_map(|row| &row[..size[0]]).map(|&p| theme::guest_colour(p)).collect(),
        );
        let options = TextureOptions {
            magnification: egui::TextureFilter::Nearest,
            ..TextureOptions::LINEAR
        };
        match &mut self.0 {
            Some(texture) => texture.set(image, options),
            None => self.0 = Some(ui.ctx().load_texture("guest picture", image, options)),
        }
    }

    /// The size of a pixel when so many columns are shown in `width`.
    pub fn magnification(columns: f32, width: f32) -> f32 {
        let fit = width / columns;
        if fit >= 1.0 { fit.floor().min(MAX_MAGNIFICATION) } else { fit.max(0.5) }
    }

    /// Draws it as large as fits `width`, and gives the size of a pixel.
    pub fn show(&self, ui: &mut Ui, width: f32) -> (Response, f32) {
        let Some(texture) = &self.0 else { return (ui.weak("Nothing to show"), 1.0) };
        let pixel = Self::magnification(texture.size_vec2().x, width);
        let image = egui::Image::new((texture.id(), texture.size_vec2() * pixel));
        (
            ui.add(
                image.bg_fill(theme::palette(ui).sunken).sense(Sense::click()).alt_text("Picture"),
            ),
            pixel,
        )
    }
}
