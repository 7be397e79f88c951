//! Shows pixels magnified, with the edges of frames and the cells that break a rule.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{
    Color32, ColorImage, Painter, Pos2, Rect, Response, Role, ScrollArea, Sense, Stroke,
    StrokeKind, TextureFilter, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use trap15_assets::{Mark, Picture, Point, Rgba, Size, colour};

use super::arrangement::Arrangement;
use crate::ide::theme::{self, icon};
use crate::ide::{colour_picker, widgets};

/// The side of a texture. Only those in view are made, so a picture may be of any size.
const TILE: usize = 512;
const ZOOMS: [f32; 12] = [0.125, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 32.0];
const LARGEST_FIT: f32 = 16.0;
/// Lines closer than this would hide the picture.
const LEAST_GRID_STEP: f32 = 8.0;
const CHEQUERS: [Color32; 2] = [Color32::from_gray(92), Color32::from_gray(108)];

/// A picture's colours, which are cheap to compare and to keep.
#[derive(Clone)]
pub struct Pixels {
    pub size: Size,
    colours: Arc<[Rgba]>,
}

impl Pixels {
    pub fn of(picture: &Picture) -> Self {
        let size = Size { width: picture.width, height: picture.height };
        Self { size, colours: picture.colours().into() }
    }

    pub fn at(&self, [x, y]: Point) -> Rgba {
        self.colours[y * self.size.width + x]
    }
}

pub struct Scene<'a> {
    pub pixels: &'a Pixels,
    pub arrangement: Arrangement,
    /// The width of a pixel over its height.
    pub pixel_width: f32,
    pub marks: &'a [Mark],
    /// Lines are drawn between pixels, and between cells of this size.
    pub grid: Option<Size>,
}

/// Where the picture is on the screen.
#[derive(Clone, Copy)]
pub struct Placement {
    origin: Pos2,
    pixel: Vec2,
}

impl Placement {
    /// In pixels of the canvas. It may lie outside it.
    pub fn place(&self, position: Pos2) -> Vec2 {
        ((position - self.origin) / self.pixel).floor()
    }

    pub fn point(&self, position: Pos2) -> Option<Point> {
        let place = self.place(position);
        (place.min_elem() >= 0.0).then_some([place.x as usize, place.y as usize])
    }

    fn rect(&self, [x, y]: Point, Size { width, height }: Size) -> Rect {
        let corner = self.origin + vec2(x as f32, y as f32) * self.pixel;
        Rect::from_min_size(corner, vec2(width as f32, height as f32) * self.pixel)
    }
}

#[derive(Default)]
pub struct Canvas {
    /// `None` fits the pane.
    zoom: Option<f32>,
    shown_zoom: f32,
    shown: Option<(Pixels, Arrangement)>,
    tiles: BTreeMap<Point, TextureHandle>,
}

impl Canvas {
    pub fn zoom_controls(&mut self, ui: &mut Ui) {
        if widgets::icon_button(ui, icon::ZOOM_OUT, "Zoom out").clicked() {
            self.zoom = ZOOMS.into_iter().rfind(|&zoom| zoom < self.shown_zoom).or(self.zoom);
        }
        if widgets::icon_button(ui, icon::ZOOM_IN, "Zoom in").clicked() {
            self.zoom = ZOOMS.into_iter().find(|&zoom| zoom > self.shown_zoom).or(self.zoom);
        }
        ui.selectable_value(&mut self.zoom, None, "Fit");
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> (Response, Placement) {
        let is_shown = |(pixels, arrangement): &(Pixels, _)| {
            Arc::ptr_eq(&pixels.colours, &scene.pixels.colours) && *arrangement == scene.arrangement
        };
        if !self.shown.as_ref().is_some_and(is_shown) {
            self.shown = Some((scene.pixels.clone(), scene.arrangement));
            self.tiles.clear();
        }
        let size = scene.arrangement.size();
        let extent = vec2(size.width as f32 * scene.pixel_width, size.height as f32);
        let fit = ((ui.available_size() - Vec2::splat(16.0)) / extent).min_elem();
        let fit = if fit > 1.0 { fit.floor().min(LARGEST_FIT) } else { fit.max(0.01) };
        let zoom = self.zoom.unwrap_or(fit);
        self.shown_zoom = zoom;
        let scrolled = ScrollArea::both().id_salt("canvas").auto_shrink(false).show(ui, |ui| {
            let (stage, _) =
                ui.allocate_exact_size((extent * zoom).max(ui.available_size()), Sense::hover());
            let origin = (stage.center() - extent * zoom / 2.0).round();
            let placement = Placement { origin, pixel: vec2(scene.pixel_width, 1.0) * zoom };
            let whole = placement.rect([0, 0], size);
            let response =
                ui.interact(whole, ui.scope_id().with("pixels"), Sense::click_and_drag());
            response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
            ui.painter().rect_filled(stage, 4.0, theme::palette(ui).sunken);
            self.paint_tiles(ui, scene, placement);
            paint_lines(ui, scene, placement);
            (response, placement)
        });
        let pinch = ui.input(|input| input.zoom_delta());
        if pinch != 1.0 && ui.rect_contains_pointer(scrolled.inner_rect) {
            self.zoom = Some((zoom * pinch).clamp(ZOOMS[0], ZOOMS[ZOOMS.len() - 1]));
        }
        scrolled.inner
    }

    fn paint_tiles(&mut self, ui: &Ui, scene: &Scene, placement: Placement) {
        let Size { width, height } = scene.arrangement.size();
        let whole = trap15_assets::Rect { x: 0, y: 0, width, height };
        for tile in whole.cut(Size { width: TILE, height: TILE }) {
            let rect = placement.rect([tile.x, tile.y], tile.size());
            if ui.is_rect_visible(rect) {
                let options = TextureOptions {
                    magnification: TextureFilter::Nearest,
                    ..TextureOptions::LINEAR
                };
                let load = || ui.ctx().load_texture("asset", image_of(scene, tile), options);
                let texture = self.tiles.entry([tile.x, tile.y]).or_insert_with(load);
                let all = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                ui.painter().image(texture.id(), rect, all, Color32::WHITE);
            }
        }
    }
}

fn image_of(scene: &Scene, tile: trap15_assets::Rect) -> ColorImage {
    let rows = tile.y..tile.y + tile.height;
    let points = rows.flat_map(|y| (tile.x..tile.x + tile.width).map(move |x| [x, y]));
    let shade = |point: Point| match scene
        .arrangement
        .picture_point(point)
        .map(|point| scene.pixels.at(point))
    {
        None => Color32::TRANSPARENT,
        Some(clear) if colour::is_clear(clear) => CHEQUERS[(point[0] / 4 + point[1] / 4) % 2],
        Some(colour) => colour_picker::opaque(colour),
    };
    ColorImage::new([tile.width, tile.height], points.map(shade).collect())
}

fn paint_lines(ui: &Ui, scene: &Scene, placement: Placement) {
    let (palette, painter) = (theme::palette(ui), ui.painter());
    let whole = placement.rect([0, 0], scene.arrangement.size());
    let lines =
        |cell: Size, colour| paint_grid(painter, whole, placement.rect([0, 0], cell), colour);
    if let Some(cell) = scene.grid {
        lines(Size { width: 1, height: 1 }, Color32::from_black_alpha(36));
        lines(cell, Color32::from_rgba_unmultiplied(128, 128, 128, 70));
    }
    if scene.arrangement.count() > 1 {
        lines(scene.arrangement.frame, palette.accent.gamma_multiply(0.5));
    }
    for Mark { area, .. } in scene.marks {
        let corner = scene.arrangement.canvas_point([area.x, area.y]);
        let rect = corner.map(|corner| placement.rect(corner, area.size()));
        if let Some(rect) = rect.filter(|&rect| ui.is_rect_visible(rect)) {
            let edge = Stroke::new(1.0, palette.breakpoint);
            painter.rect(rect, 0.0, theme::tint(palette.breakpoint), edge, StrokeKind::Inside);
        }
    }
}

fn paint_grid(painter: &Painter, whole: Rect, cell: Rect, colour: Color32) {
    let (seen, stroke) = (whole.intersect(painter.clip_rect()), Stroke::new(1.0, colour));
    if cell.size().min_elem() < LEAST_GRID_STEP {
        return;
    }
    let [across, down] = [0, 1].map(|axis| {
        let (start, step) = (whole.min[axis], cell.size()[axis]);
        let first = ((seen.min[axis] - start) / step) as usize + 1;
        (first..)
            .map(move |line| start + line as f32 * step)
            .take_while(move |&at| at < seen.max[axis])
    });
    across.for_each(|x| _ = painter.vline(x, seen.y_range(), stroke));
    down.for_each(|y| _ = painter.hline(seen.x_range(), y, stroke));
}
