//! Zooming into a picture that otherwise fits its stage.

use egui::emath::GuiRounding;
use egui::{Rect, Response, Ui, Vec2};

use super::theme::icon;
use super::widgets;

const LARGEST: f32 = 64.0;
/// How far the wheel must scroll, in points, to double the size.
const SCROLL_PER_DOUBLING: f32 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    /// Over the size that fits.
    factor: f32,
    /// The point of the picture that is in the middle of the stage, from 0 to 1 each way.
    centre: Vec2,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { factor: 1.0, centre: Vec2::splat(0.5) }
    }
}

/// What the mouse does over a picture. Ctrl with the wheel, or a pinch, always zooms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gestures {
    /// The wheel zooms, and a drag moves the picture.
    All,
    /// The wheel moves the picture, since the buttons are someone else's.
    WheelMoves,
}

impl Zoom {
    pub fn fits(&self) -> bool {
        self.factor == 1.0
    }

    /// The nearest centre that leaves no more of the stage empty than it must.
    fn bounded_centre(&self, stage: Rect, size: Vec2) -> Vec2 {
        let margin = (stage.size() / size / 2.0).min(Vec2::splat(0.5));
        self.centre.clamp(margin, Vec2::splat(1.0) - margin)
    }

    /// Where the whole picture lies. `fitted` is its size when it is not zoomed.
    pub fn place(&self, ui: &Ui, stage: Rect, fitted: Vec2) -> Rect {
        let size = fitted * self.factor;
        let corner = stage.center() - self.bounded_centre(stage, size) * size;
        Rect::from_min_size(corner.round_to_pixels(ui.pixels_per_point()), size)
    }

    /// `response` is that of the stage.
    pub fn follow(&mut self, ui: &Ui, response: &Response, fitted: Vec2, gestures: Gestures) {
        let stage = response.rect;
        let (mut growth, mut moved) = (1.0, Vec2::ZERO);
        if response.hovered() {
            (growth, moved) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
        }
        if gestures == Gestures::All {
            growth *= (std::mem::take(&mut moved.y) / SCROLL_PER_DOUBLING).exp2();
            moved += response.drag_delta();
        }
        if growth == 1.0 && moved == Vec2::ZERO {
            return;
        }
        // What is under the pointer stays there.
        let pointer = response.hover_pos().unwrap_or(stage.center()) - stage.center();
        let size = fitted * self.factor;
        let pointed = self.bounded_centre(stage, size) + (pointer - moved) / size;
        self.grow(growth);
        self.centre = pointed - pointer / (fitted * self.factor);
        self.centre = self.bounded_centre(stage, fitted * self.factor);
    }

    fn grow(&mut self, growth: f32) {
        self.factor = (self.factor * growth).clamp(1.0, LARGEST);
    }

    pub fn show_buttons(&mut self, ui: &mut Ui) {
        if widgets::icon_button(ui, icon::ZOOM_IN, "Zoom into the picture").clicked() {
            self.grow(2.0);
        }
        ui.add_enabled_ui(!self.fits(), |ui| {
            if widgets::icon_button(ui, icon::ZOOM_OUT, "Zoom out of the picture").clicked() {
                self.grow(0.5);
            }
            if widgets::icon_button(ui, icon::FIT, "Fit the picture").clicked() {
                *self = Self::default();
            }
        });
    }
}
