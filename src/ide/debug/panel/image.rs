//! One image of a panel, with its marks, and what the pointer finds in it.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind,
    Tooltip, Ui, Vec2, WidgetInfo, vec2,
};
use trap15_machine::{Area, Image, Link};

use super::axes;
use super::follow::Follow;
use crate::ide::debug::picture::PixelTexture;
use crate::ide::theme;
use crate::ide::zoom::{Gestures, Zoom};

/// In points: the most that a pixel takes before the user zooms.
const LARGEST_PIXEL: f32 = 10.0;
/// The sizes from which the cells of a chart get lines between them, and captions.
const RULED_CELL: f32 = 6.0;
const CAPTIONED_CELL: Vec2 = vec2(22.0, 10.0);

/// Where an image is drawn.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// All of it, of which only the part on the stage shows.
    pub whole: Rect,
    pub stage: Rect,
    /// The size of one of its pixels.
    pub pixel: Vec2,
}

impl Placement {
    fn point(&self, [x, y]: [u32; 2]) -> Pos2 {
        self.whole.min + vec2(x as f32, y as f32) * self.pixel
    }

    fn rect(&self, Area { x, y, width, height }: Area) -> Rect {
        Rect::from_min_max(self.point([x, y]), self.point([x + width, y + height]))
    }

    pub fn pixel_at(&self, point: Pos2) -> [u32; 2] {
        let pixel = (point - self.whole.min) / self.pixel;
        [pixel.x as u32, pixel.y as u32]
    }
}

fn fitted_size(image: &Image, stage: Rect) -> Vec2 {
    let Some(aspect) = image.pixel_aspect else { return stage.size() };
    let shape = vec2(image.width as f32 * aspect, image.height as f32);
    let fit = (stage.size() / shape).min_elem();
    shape * if fit >= 2.0 { fit.floor().min(LARGEST_PIXEL) } else { fit }
}

pub(super) fn show(
    ui: &mut Ui,
    follow: &mut Follow,
    image: &Image,
    texture: &PixelTexture,
    room: Rect,
    zoom: &mut Zoom,
) {
    let margin = image.axes.as_ref().map_or(Vec2::ZERO, |axes| axes::margin(axes, image));
    let stage = Rect::from_min_max(room.min + margin, room.max);
    if !stage.is_positive() || image.pixels.is_empty() {
        return;
    }
    let response = ui.interact(stage, ui.scope_id().with("stage"), Sense::click_and_drag());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("Picture {}", image.title).trim())
    });
    let fitted = fitted_size(image, stage);
    zoom.follow(ui, &response, fitted, Gestures::All);
    let whole = zoom.place(ui, stage, fitted);
    let pixel = whole.size() / vec2(image.width as f32, image.height as f32);
    let placement = Placement { whole, stage, pixel };

    let (painter, palette) = (ui.painter_at(stage), theme::palette(ui));
    painter.rect_filled(stage, 0.0, palette.sunken);
    texture.paint(&painter, whole);
    // White or black pixels at the edge would otherwise run into the surround.
    painter.rect_stroke(whole, 0.0, Stroke::new(1.0, palette.faint), StrokeKind::Outside);
    if let Some(axes) = &image.axes {
        axes::paint(ui, axes, placement, room);
        paint_cells(&painter, image, placement, axes.map(|axis| axis.pixels as u32));
    }
    paint_landmarks(&painter, image, placement);
    if let Some(area) = image.chosen {
        outline(&painter, placement.rect(area), Color32::WHITE);
    }
    if let Some(beam) = image.beam {
        let at = placement.point(beam) + vec2(0.0, pixel.y / 2.0);
        painter.hline(whole.x_range(), at.y, Stroke::new(1.0, Color32::from_white_alpha(110)));
        painter.circle(at, 3.5, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
    }
    follow_pointer(ui, follow, image, placement, &response);
}

/// It shows on any colour.
fn outline(painter: &Painter, rect: Rect, colour: Color32) {
    painter.rect_stroke(rect.expand(1.0), 0, (1.0, Color32::BLACK), StrokeKind::Outside);
    painter.rect_stroke(rect, 0, (1.0, colour), StrokeKind::Outside);
}

/// Once they are large enough, rules the cells of a chart and writes their captions in them.
fn paint_cells(painter: &Painter, image: &Image, placement: Placement, [across, down]: [u32; 2]) {
    let size = placement.pixel * vec2(across as f32, down as f32);
    if size.min_elem() < RULED_CELL {
        return;
    }
    let shown = placement.stage.intersect(placement.whole);
    let ([left, top], [right, bottom]) =
        (placement.pixel_at(shown.min), placement.pixel_at(shown.max));
    let columns = (left - left % across..=right).step_by(across as usize);
    let rows = (top - top % down..=bottom).step_by(down as usize);
    let rule = Stroke::new(1.0, Color32::from_black_alpha(70));
    columns
        .clone()
        .for_each(|x| _ = painter.vline(placement.point([x, 0]).x, shown.y_range(), rule));
    rows.clone().for_each(|y| _ = painter.hline(shown.x_range(), placement.point([0, y]).y, rule));
    if size.x < CAPTIONED_CELL.x || size.y < CAPTIONED_CELL.y {
        return;
    }
    let font = FontId::monospace((size.y - 1.0).min(11.0));
    for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        if let Some(region) = image.region_at(x, y) {
            let under = image.pixels[(y * image.width + x + across / 2) as usize];
            let (centre, ink) =
                (placement.point([x, y]) + size / 2.0, theme::ink_on(theme::guest_colour(under)));
            painter.text(centre, Align2::CENTER_CENTER, region.caption, font.clone(), ink);
        }
    }
}

fn paint_landmarks(painter: &Painter, image: &Image, placement: Placement) {
    let (stage, mut taken) = (placement.stage, Vec::<Rect>::new());
    for (pixel, name) in &image.landmarks {
        let at = placement.point(*pixel);
        if !stage.contains(at) {
            continue;
        }
        let text = painter.layout_no_wrap(name.clone(), FontId::proportional(11.0), Color32::WHITE);
        let size = text.size() + vec2(6.0, 0.0);
        let rect = Rect::from_min_size(at.min(stage.max - size), size);
        if !taken.iter().any(|other| other.expand(2.0).intersects(rect)) {
            painter.rect_filled(rect, 0.0, Color32::from_black_alpha(110));
            painter.vline(at.x + 0.5, rect.y_range(), (1.0, Color32::WHITE));
            painter.galley(rect.min + vec2(4.0, 0.0), text, Color32::WHITE);
            taken.push(rect);
        }
    }
}

fn follow_pointer(
    ui: &Ui,
    follow: &mut Follow,
    image: &Image,
    placement: Placement,
    response: &Response,
) {
    if !response.context_menu_opened() {
        let pointer =
            response.hover_pos().filter(|&at| placement.whole.contains(at) && !response.dragged());
        let region =
            pointer.map(|at| placement.pixel_at(at)).and_then(|[x, y]| image.region_at(x, y));
        if let Some(region) = &region {
            outline(&ui.painter_at(placement.stage), placement.rect(region.area), Color32::WHITE);
            Tooltip::for_widget(response).at_pointer().gap(14.0).show(|ui| {
                ui.add(egui::Label::new(follow.program.with_labels(&region.help)).extend());
                if let Some((place, line)) = follow.source_of(&region.links) {
                    ui.weak(place);
                    ui.monospace(line);
                }
            });
        }
        // The menu outlasts the pointer's stay on the region.
        let links = region.map(|region| region.links).unwrap_or_default();
        ui.data_mut(|data| data.insert_temp(response.id, links));
    }
    let links: Vec<Link> = ui.data(|data| data.get_temp(response.id)).unwrap_or_default();
    follow.links(response, &links);
}
