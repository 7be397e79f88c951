//! Chooses among the colours that a machine has.

use egui::color_picker::{Alpha, color_picker_color32};
use egui::{Color32, Response, Role, Sense, Slider, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use trap15_assets::{Gamut, Rgba};

use super::theme;

pub const SWATCH_SIZE: f32 = 20.0;

/// Without its opacity.
pub fn opaque([red, green, blue, _]: Rgba) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Black or white, whichever can be read on `ground`.
pub fn ink_on(ground: Color32) -> Color32 {
    if ground.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE }
}

/// A square to click. A clear colour is crossed out.
pub fn swatch(ui: &mut Ui, colour: Rgba, name: &str, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(SWATCH_SIZE), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name));
    let (palette, painter, inside) = (theme::palette(ui), ui.painter(), rect.shrink(2.0));
    let is_clear = trap15_assets::colour::is_clear(colour);
    let fill = if is_clear { palette.sunken } else { opaque(colour) };
    painter.rect(inside, 2.0, fill, Stroke::new(1.0, palette.border), StrokeKind::Outside);
    if is_clear {
        let ends = [inside.left_bottom(), inside.right_top()];
        painter.line_segment(ends, Stroke::new(1.5, palette.error));
    }
    if is_chosen {
        painter.rect_stroke(rect, 3.0, Stroke::new(2.0, palette.text), StrokeKind::Inside);
    }
    response.on_hover_text(name)
}

/// Returns the number of another colour, if the user has chosen one.
pub fn show(ui: &mut Ui, gamut: Gamut, number: u32) -> Option<u32> {
    let (old, mut new) = (number & gamut.mask(), number & gamut.mask());
    match gamut {
        Gamut::Sixteen => {
            for row in [0..8, 8..16] {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    for own in row {
                        if swatch(ui, gamut.colour(own), &gamut.describe(own), own == old).clicked()
                        {
                            new = own;
                        }
                    }
                });
            }
        }
        Gamut::TwelveBit => {
            for (name, shift) in [("Red", 8), ("Green", 4), ("Blue", 0)] {
                let mut level = old >> shift & 15;
                ui.add(Slider::new(&mut level, 0..=15).hexadecimal(1, false, true).text(name));
                new = new & !(15 << shift) | level << shift;
            }
        }
        Gamut::TwentyFourBit => {
            let mut colour = opaque(gamut.colour(old));
            ui.spacing_mut().slider_width = 220.0;
            if color_picker_color32(ui, &mut colour, Alpha::Opaque) {
                new = gamut.number(colour.to_array());
            }
        }
    }
    ui.horizontal(|ui| {
        swatch(ui, gamut.colour(new), "The chosen colour", false);
        ui.monospace(gamut.describe(new));
    });
    (new != old).then_some(new)
}
