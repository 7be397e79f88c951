//! The start page: examples and templates with their pictures, the course, and recent projects.

mod course;
mod pictures;
mod starters;

use std::path::PathBuf;

use egui::{
    Align2, Color32, CornerRadius, FontId, Frame, Margin, Panel, Rect, RichText, Role, ScrollArea,
    Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use pictures::{Screenshot, Screenshots};
pub use starters::{Starter, Template};

use super::actions::{Action, RunAction};
use super::host::IdeHost;
use super::theme::{self, icon};
use super::widgets::{self, ListRow};
use super::{folders, logo};
use trap15_project::Target;
use trap15_teaching::Exercise;

const NARROWEST_CARD: f32 = 186.0;
const CARD_GAP: f32 = 14.0;
const CAPTION_HEIGHT: f32 = 72.0;
const RADIUS: u8 = 9;

pub enum GalleryChoice {
    Start(Starter),
    Exercise(Exercise),
    Open,
    Tutorial,
    Manual,
    Recent(PathBuf),
    /// Back to the project that is open.
    Back,
}

enum Thumbnail {
    NotRequested,
    Missing,
    /// With the picture's width over its height.
    Ready(TextureHandle, f32),
}

struct Card {
    starter: Starter,
    title: String,
    description: String,
    thumbnail: Thumbnail,
}

pub struct Gallery {
    cards: Vec<Card>,
    screenshots: Screenshots,
}

impl Gallery {
    pub fn new() -> Self {
        let card = |starter: Starter| {
            let (title, description) = starter.caption();
            Card { starter, title, description, thumbnail: Thumbnail::NotRequested }
        };
        let cards = Starter::all().into_iter().map(card).collect();
        Self { cards, screenshots: Screenshots::default() }
    }

    /// `open_project` is the name of the one to go back to.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        host: &dyn IdeHost,
        recent: &[PathBuf],
        open_project: Option<&str>,
    ) -> Option<GalleryChoice> {
        let palette = theme::palette(ui);
        let side = Frame::new().fill(palette.chrome).inner_margin(Margin::symmetric(18, 24));
        let side = Panel::left("start").frame(side).resizable(false).exact_size(264.0);
        let from_side = side.show(ui, |ui| sidebar(ui, host, recent, open_project)).inner;
        let page = egui::CentralPanel::default().frame(Frame::new().fill(palette.surface));
        let from_page = page.show(ui, |ui| {
            let scroll =
                ScrollArea::vertical().auto_shrink(false).content_margin(Margin::symmetric(28, 24));
            scroll.show(ui, |ui| self.sections(ui)).inner
        });
        if let Some((index, Screenshot { image, pixel_aspect })) = self.screenshots.poll(host) {
            let shape = image.width() as f32 * pixel_aspect / image.height() as f32;
            let smooth = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            let texture = ui.ctx().load_texture("gallery", image, smooth);
            self.cards[index].thumbnail = Thumbnail::Ready(texture, shape);
            ui.ctx().request_repaint();
        }
        from_side.or(from_page.inner)
    }

    fn sections(&mut self, ui: &mut Ui) -> Option<GalleryChoice> {
        ui.spacing_mut().item_spacing = Vec2::splat(CARD_GAP);
        let is_template = |card: &Card| matches!(card.starter, Starter::Template(_));
        let has_feature = !is_template(&self.cards[0]);
        let mut chosen = has_feature.then(|| self.feature(ui)).flatten();
        let mut exercise = None;
        let width = ui.available_width();
        let columns = ((width + CARD_GAP)
            / (NARROWEST_CARD * (width / 1100.0).max(1.0).sqrt() + CARD_GAP))
            .max(1.0) as usize;
        let card_width = ((width + CARD_GAP) / columns as f32 - CARD_GAP).floor();
        for machine in [None].into_iter().chain(Target::ALL.map(Some)) {
            let belongs = |&index: &usize| {
                let card = &self.cards[index];
                (!is_template(card)).then(|| card.starter.target()) == machine
            };
            let members: Vec<_> =
                (usize::from(has_feature)..self.cards.len()).filter(belongs).collect();
            if !members.is_empty() {
                ui.add_space(6.0);
                ui.heading(
                    machine.map_or("New project".into(), |m| format!("{} examples", m.title())),
                );
            }
            for row in members.chunks(columns) {
                ui.horizontal(|ui| {
                    for &index in row {
                        chosen = self.card(ui, index, card_width).or(chosen);
                    }
                });
            }
            if machine.is_none() {
                exercise = course::show(ui);
            }
        }
        chosen.map(GalleryChoice::Start).or(exercise.map(GalleryChoice::Exercise))
    }

    /// The first example, shown large.
    fn feature(&mut self, ui: &mut Ui) -> Option<Starter> {
        const HEIGHT: f32 = 222.0;
        let (rect, is_clicked) = self.frame(ui, 0, vec2(ui.available_width(), HEIGHT));
        let (picture, text) = rect.split_left_right_at_x(rect.left() + HEIGHT * 4.0 / 3.0);
        self.picture(ui, 0, picture, CornerRadius { nw: RADIUS, sw: RADIUS, ne: 0, se: 0 });
        let (palette, card) = (theme::palette(ui), &self.cards[0]);
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(text.shrink2(vec2(28.0, 26.0))));
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.label(RichText::new("START HERE").font(theme::bold_font(11.0)).color(palette.accent));
        ui.label(RichText::new(&card.title).font(theme::bold_font(26.0)));
        ui.label(RichText::new(&card.description).size(15.0));
        if ui.available_width() > 2.0 * NARROWEST_CARD {
            let [run, pause] =
                [RunAction::Run, RunAction::Pause].map(|it| Action::Run(it).key_name(ui.ctx()));
            ui.weak(format!(
                "Press {run} to play. Change a number and save while it runs, \
                 or pause with {pause} and step backwards."
            ));
        }
        ui.add_space(8.0);
        ui.spacing_mut().button_padding = vec2(16.0, 6.0);
        let opens = widgets::primary_button(&mut ui, &format!("Open {}", card.title)).clicked();
        (is_clicked || opens).then_some(card.starter)
    }

    fn card(&mut self, ui: &mut Ui, index: usize, width: f32) -> Option<Starter> {
        let picture_height = (width * 0.75).round();
        let (rect, is_clicked) =
            self.frame(ui, index, vec2(width, picture_height + CAPTION_HEIGHT));
        if ui.is_rect_visible(rect) {
            let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + picture_height);
            self.picture(ui, index, picture, CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 });
            let (palette, card, caption) =
                (theme::palette(ui), &self.cards[index], caption.shrink(10.0));
            for (text, font, colour, top, rows) in [
                (&card.title, theme::bold_font(13.0), palette.text, 0.0, 1),
                (&card.description, FontId::proportional(12.0), palette.muted, 20.0, 2),
            ] {
                let mut job =
                    egui::text::LayoutJob::simple(text.clone(), font, colour, caption.width());
                job.wrap.max_rows = rows;
                ui.painter().galley(
                    caption.min + vec2(0.0, top),
                    ui.painter().layout_job(job),
                    colour,
                );
            }
        }
        is_clicked.then_some(self.cards[index].starter)
    }

    fn frame(&self, ui: &mut Ui, index: usize, size: Vec2) -> (Rect, bool) {
        let (palette, card) = (theme::palette(ui), &self.cards[index]);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        let name = || format!("{} for the {}", card.title, card.starter.target().title());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
        let is_lit = response.hovered() || response.has_focus();
        let edge = if is_lit {
            Stroke::new(2.0, palette.accent)
        } else {
            Stroke::new(1.0, palette.border)
        };
        ui.painter().rect(rect, RADIUS, palette.raised, edge, StrokeKind::Outside);
        (rect, response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked())
    }

    fn picture(&mut self, ui: &Ui, index: usize, rect: Rect, corners: CornerRadius) {
        let card = &mut self.cards[index];
        if let Thumbnail::Ready(texture, shape) = &card.thumbnail {
            // The picture covers the whole area, cropped evenly on two opposite sides.
            let excess = shape / rect.aspect_ratio();
            let part = vec2(1.0 / excess.max(1.0), excess.min(1.0));
            let image = egui::Image::new(texture).uv(Rect::from_center_size(pos2(0.5, 0.5), part));
            return image.corner_radius(corners).paint_at(ui, rect);
        }
        if matches!(card.thumbnail, Thumbnail::NotRequested) {
            card.thumbnail = Thumbnail::Missing;
            self.screenshots.request(index, card.starter);
        }
        let (font, colour) = (FontId::proportional(34.0), Color32::from_gray(70));
        ui.painter().rect_filled(rect, corners, Color32::BLACK);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon::SCREEN, font, colour);
    }
}

fn sidebar(
    ui: &mut Ui,
    host: &dyn IdeHost,
    recent: &[PathBuf],
    open_project: Option<&str>,
) -> Option<GalleryChoice> {
    let palette = theme::palette(ui);
    ui.horizontal(|ui| {
        logo::show(ui, 40.0);
        ui.add_space(4.0);
        ui.label(RichText::new("Trap15").font(theme::bold_font(26.0)));
    });
    ui.add_space(6.0);
    ui.weak(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
    ui.add_space(18.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut choice = None;
    let mut offer = |ui: &mut Ui, row: ListRow, value: GalleryChoice| {
        let response = row.height(28.0).show(ui);
        if response.clicked() {
            choice = Some(value);
        }
        response
    };
    if let Some(name) = open_project {
        let row = ListRow::new(format!("Back to {name}")).icon(icon::STEP_BACK, palette.accent);
        offer(ui, row, GalleryChoice::Back);
    }
    offer(
        ui,
        ListRow::new("Open a file…").icon(icon::FOLDER_OPEN, palette.accent),
        GalleryChoice::Open,
    );
    offer(ui, ListRow::new("Tutorial").icon(icon::HINT, palette.accent), GalleryChoice::Tutorial);
    offer(ui, ListRow::new("Manual").icon(icon::REFERENCE, palette.accent), GalleryChoice::Manual);
    ui.add_space(18.0);
    if !recent.is_empty() {
        ui.label(RichText::new("RECENT").font(theme::bold_font(11.0)).color(palette.muted));
    } else if host.accepts_dropped_files() {
        // A browser is given only what is dropped, and cannot look beside it.
        let what = if cfg!(target_family = "wasm") { "folder or ZIP" } else { "main file" };
        ui.weak(format!(
            "To open a project of your own, you can also drop its {what} on this window."
        ));
    }
    ui.add_space(4.0);
    for path in recent {
        let folder = path.parent().map(folders::file_name).unwrap_or_default();
        let row =
            ListRow::new(folders::file_name(path)).icon(folders::icon_of(path), palette.muted);
        offer(ui, row.detail(&folder), GalleryChoice::Recent(path.clone()))
            .on_hover_text(path.display().to_string());
    }
    choice
}
