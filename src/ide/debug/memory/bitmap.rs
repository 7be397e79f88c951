//! Memory as a picture.

use egui::{DragValue, Role, Sense, Ui, WidgetInfo, vec2};
use serde::{Deserialize, Serialize};
use trap15_machine::rgb;

use crate::ide::debug::picture::PixelTexture;
use crate::ide::debug::{DebugContext, links, table};
use crate::ide::zoom::{Gestures, Zoom};
use trap15_debugger::LoadedProgram;

const MAX_ROWS: u32 = 512;
const MAX_MAGNIFICATION: f32 = 6.0;
const DEPTHS: [(u32, &str); 6] = [
    (1, "1 bit"),
    (2, "2 bits"),
    (4, "4 bits"),
    (8, "8 bits"),
    (24, "24 bits, BGR"),
    (32, "32 bits, BGRX"),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Bitmap {
    width: u32,
    /// Bits a pixel. Up to 8 they show as greys.
    depth: u32,
    /// Rows are padded to four bytes and run upwards, as in a BMP file.
    as_bmp: bool,
    #[serde(skip)]
    picture: PixelTexture,
    #[serde(skip)]
    pointed: u32,
    #[serde(skip)]
    zoom: Zoom,
}

impl Default for Bitmap {
    fn default() -> Self {
        let (picture, pointed, zoom) = Default::default();
        Self { width: 320, depth: 1, as_bmp: false, picture, pointed, zoom }
    }
}

fn pixel(row: &[u8], x: u32, depth: u32) -> u32 {
    let bit = x * depth;
    let bytes = &row[bit as usize / 8..];
    if depth > 8 {
        return rgb(bytes[2], bytes[1], bytes[0]);
    }
    let brightest = (1 << depth) - 1;
    let grey = ((u32::from(bytes[0]) >> (8 - depth - bit % 8) & brightest) * 255 / brightest) as u8;
    rgb(grey, grey, grey)
}

impl Bitmap {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
        top: &mut u32,
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.add(
                DragValue::new(&mut self.width).range(1..=1024).suffix(" pixels wide").speed(0.25),
            )
            .accessible_name("Width");
            let mut index = DEPTHS.iter().position(|&(depth, _)| depth == self.depth).unwrap_or(0);
            egui::ComboBox::from_id_salt("depth")
                .show_index(ui, &mut index, DEPTHS.len(), |index| DEPTHS[index].1)
                .accessible_name("Depth");
            self.depth = DEPTHS[index].0;
            ui.checkbox(&mut self.as_bmp, "BMP rows")
                .on_hover_text("Padded to four bytes, bottom row first");
            self.zoom.show_buttons(ui);
        });
        let (width, depth, first) = (self.width, self.depth, program.processor().base_of(*top));
        let last = first | program.processor().last_address();
        let stride = (width * depth).div_ceil(8).next_multiple_of(if self.as_bmp { 4 } else { 1 });
        // The wheel goes through memory, or else through the picture that the user has zoomed into.
        let wheel = if self.zoom.fits() { table::wheel_rows(ui) } else { 0 };
        let wheel = wheel * if self.as_bmp { -8 } else { 8 };
        *top =
            (i64::from(*top) + wheel * i64::from(stride)).clamp(first.into(), last.into()) as u32;
        let space = ui.available_size();
        let fit = space.x / width as f32;
        let fit = if fit >= 1.0 { fit.floor().min(MAX_MAGNIFICATION) } else { fit };
        let rows = ((space.y / fit) as u32).clamp(1, MAX_ROWS);
        let row_in_memory = |row: u32| if self.as_bmp { rows - 1 - row } else { row };

        if let Some(bytes) = context.peek(*top, (rows * stride) as usize) {
            let row = |row: u32| &bytes[(row_in_memory(row) * stride) as usize..];
            let pixels: Vec<u32> =
                (0..rows).flat_map(|y| (0..width).map(move |x| pixel(row(y), x, depth))).collect();
            self.picture.set(ui, [width, rows], &pixels);
        }
        let (stage, response) = ui.allocate_exact_size(space, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
        let size = vec2(width as f32, rows as f32);
        self.zoom.follow(ui, &response, size * fit, Gestures::WheelMoves);
        let whole = self.zoom.place(ui, stage, size * fit);
        self.picture.paint(&ui.painter_at(stage), whole);
        let pointer = response.hover_pos().filter(|&at| whole.contains(at));
        if let Some(pointer) = pointer.filter(|_| !response.context_menu_opened()) {
            let point = (pointer - whole.min) / whole.size() * size;
            self.pointed = (*top
                + row_in_memory((point.y as u32).min(rows - 1)) * stride
                + point.x as u32 * depth / 8)
                & last;
        }
        response.context_menu(|ui| {
            links::memory_menu(ui, context, program, self.pointed, depth.div_ceil(8))
        });
        response.on_hover_text_at_pointer(program.describe(self.pointed));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_are_read_from_the_high_bit_down() {
        let (black, white) = (rgb(0, 0, 0), rgb(255, 255, 255));
        assert_eq!([0, 1, 9].map(|x| pixel(&[0x80, 0x40], x, 1)), [white, black, white]);
        assert_eq!(pixel(&[0x0F], 1, 4), white);
        assert_eq!(pixel(&[0, 0, 0, 1, 2, 3], 1, 24), rgb(3, 2, 1));
    }
}
