//! A picture made of a guest's pixels, magnified without blur.

use egui::{Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, TextureOptions, Ui};

use crate::ide::theme;

#[derive(Clone, Default)]
pub(super) struct PixelTexture(Option<TextureHandle>);

impl std::fmt::Debug for PixelTexture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Picture")
    }
}

impl PixelTexture {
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

    pub fn paint(&self, painter: &Painter, place: Rect) {
        if let Some(texture) = &self.0 {
            let all = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            painter.image(texture.id(), place, all, Color32::WHITE);
        }
    }
}
