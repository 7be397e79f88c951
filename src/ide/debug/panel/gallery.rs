//! A panel's images and waveforms, tiled so that all are in view. Its images zoom together.

use egui::{Align, Label, Layout, Rect, RichText, Sense, Ui, Vec2, vec2};
use trap15_machine::Block;

use super::follow::Follow;
use super::{image, part, waveform};
use crate::ide::debug::picture::PixelTexture;
use crate::ide::zoom::Zoom;

pub(super) const TITLE_HEIGHT: f32 = 18.0;
const BUTTONS_WIDTH: f32 = 26.0;
const GAP: f32 = 6.0;
/// The shapes that suit those which can take any.
const CHART_SHAPE: f32 = 1.5;
const WAVEFORM_SHAPE: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Gallery {
    zoom: Zoom,
    /// The index of the picture that has all the room.
    alone: Option<usize>,
    textures: Vec<PixelTexture>,
    /// Which of those hold the present pixels.
    is_loaded: Vec<bool>,
}

impl Gallery {
    pub fn forget_pixels(&mut self) {
        self.is_loaded.clear();
    }

    pub fn show(&mut self, ui: &mut Ui, follow: &mut Follow, pictures: &[&Block]) {
        self.textures.resize_with(pictures.len(), PixelTexture::default);
        self.is_loaded.resize(pictures.len(), false);
        let mut room = ui.max_rect();
        if pictures.iter().any(|picture| matches!(picture, Block::Image(_))) {
            let buttons;
            (room, buttons) = room.split_left_right_at_x(room.right() - BUTTONS_WIDTH);
            part(ui, "zoom", buttons).with_layout(Layout::top_down(Align::Max), |ui| {
                ui.spacing_mut().button_padding = vec2(4.0, 1.0);
                self.zoom.show_buttons(ui);
            });
        }
        self.alone = self.alone.filter(|&index| index < pictures.len());
        let shown = self.alone.map_or(0..pictures.len(), |index| index..index + 1);
        let places = tiles(room, &pictures[shown.clone()]);
        for (index, place) in shown.zip(places) {
            let ui = &mut part(ui, index, place);
            match pictures[index] {
                Block::Image(picture) => {
                    if !std::mem::replace(&mut self.is_loaded[index], true) {
                        self.textures[index].set(
                            ui,
                            [picture.width, picture.height],
                            &picture.pixels,
                        );
                    }
                    let mut stage = place;
                    if !picture.title.is_empty() {
                        stage.min.y += TITLE_HEIGHT;
                        self.show_title(ui, &picture.title, index, pictures.len() > 1);
                    }
                    image::show(ui, follow, picture, &self.textures[index], stage, &mut self.zoom);
                }
                Block::Waveform(picture) => waveform::show(ui, follow.context, picture),
                _ => {}
            }
        }
    }

    fn show_title(&mut self, ui: &mut Ui, title: &str, index: usize, has_company: bool) {
        let label = Label::new(RichText::new(title).size(12.0)).truncate();
        let response =
            ui.add(label.sense(if has_company { Sense::click() } else { Sense::hover() }));
        if has_company {
            let help =
                if self.alone.is_some() { "Click to show all" } else { "Click to show it alone" };
            if response
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .on_hover_text(help)
                .clicked()
            {
                self.alone = self.alone.is_none().then_some(index);
            }
        }
    }
}

fn shape_of(picture: &Block) -> f32 {
    let Block::Image(image) = picture else { return WAVEFORM_SHAPE };
    image
        .pixel_aspect
        .map_or(CHART_SHAPE, |it| it * image.width as f32 / image.height.max(1) as f32)
}

/// Equal places, in as many columns as make the pictures largest.
fn tiles(room: Rect, pictures: &[&Block]) -> impl Iterator<Item = Rect> + use<> {
    let count = pictures.len();
    let pitch = |columns: usize| {
        (room.size() + Vec2::splat(GAP)) / vec2(columns as f32, count.div_ceil(columns) as f32)
    };
    let smallest_area = |columns: usize| {
        let stage = (pitch(columns) - vec2(GAP, GAP + TITLE_HEIGHT)).max(Vec2::ZERO);
        let area = |shape: f32| shape * stage.y.min(stage.x / shape).powi(2);
        pictures.iter().map(|picture| area(shape_of(picture))).fold(f32::INFINITY, f32::min)
    };
    let columns =
        (1..=count).max_by(|&a, &b| smallest_area(a).total_cmp(&smallest_area(b))).unwrap_or(1);
    let pitch = pitch(columns);
    (0..count).map(move |index| {
        let corner = room.min + pitch * vec2((index % columns) as f32, (index / columns) as f32);
        Rect::from_min_size(corner, (pitch - Vec2::splat(GAP)).max(Vec2::ZERO))
    })
}
