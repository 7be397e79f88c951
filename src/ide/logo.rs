//! The program's mark, `#15` in large pixels: on the start page, and as the window's icon.

use egui::{Color32, IconData, Rect, Sense, Ui, Vec2, vec2};

const BACKGROUND: Color32 = Color32::from_rgb(0x1F, 0x6F, 0xE0);

/// The mark stands in the middle of a square of this many cells.
const CELLS: usize = 17;
const MARK: [&str; 5] =
    [" # #   #  ###", "##### ##  #  ", " # #   #  ###", "#####  #    #", " # #  ### ###"];

fn is_lit(x: usize, y: usize) -> bool {
    let row = MARK.get(y.wrapping_sub((CELLS - MARK.len()) / 2));
    row.is_some_and(|row| {
        row.as_bytes().get(x.wrapping_sub((CELLS - row.len()) / 2)) == Some(&b'#')
    })
}

pub fn show(ui: &mut Ui, size: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    ui.painter().rect_filled(rect, size / 5.0, BACKGROUND);
    let cell = (size / CELLS as f32).round();
    let corner = (rect.center() - Vec2::splat(cell * CELLS as f32 / 2.0)).round();
    for (x, y) in (0..CELLS * CELLS).map(|i| (i % CELLS, i / CELLS)).filter(|&(x, y)| is_lit(x, y))
    {
        let place =
            Rect::from_min_size(corner + vec2(x as f32, y as f32) * cell, Vec2::splat(cell));
        ui.painter().rect_filled(place, 0.0, Color32::WHITE);
    }
}

pub fn window_icon() -> IconData {
    const CELL: usize = 8;
    const SIDE: usize = CELLS * CELL;
    let pixel = |index: usize| {
        let (x, y) = (index % SIDE, index / SIDE);
        let (half, radius) = (SIDE as f32 / 2.0, SIDE as f32 / 5.0);
        let from_centre = (vec2(x as f32, y as f32) - Vec2::splat(half - 0.5)).abs();
        let outside = (from_centre - Vec2::splat(half - radius)).max(Vec2::ZERO).length() - radius;
        let [red, green, blue, _] =
            if is_lit(x / CELL, y / CELL) { Color32::WHITE } else { BACKGROUND }.to_array();
        [red, green, blue, ((0.5 - outside) * 255.0) as u8]
    };
    let rgba = (0..SIDE * SIDE).flat_map(pixel).collect();
    IconData { rgba, width: SIDE as u32, height: SIDE as u32 }
}
