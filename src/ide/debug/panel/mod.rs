//! Draws any panel from its description: the controls, then the text beside or above the pictures.

mod axes;
mod controls;
mod follow;
mod gallery;
mod image;
mod text;
mod waveform;

use std::sync::Arc;

use egui::{Rect, Ui, UiBuilder, Vec2};
use serde::{Deserialize, Serialize};
use trap15_debugger::LoadedProgram;
use trap15_machine::Block;

use super::DebugContext;
use crate::ide::theme::icon;
use crate::ide::widgets;
use controls::Controls;
use follow::Follow;
use gallery::Gallery;

/// The most of a pane that text takes from the pictures.
const TEXT_SHARE: f32 = 0.58;
const GAP: f32 = 8.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelPane {
    id: String,
    pub(super) title: String,
    #[serde(flatten)]
    controls: Controls,
    /// The last content, shown while that for new settings is on its way.
    #[serde(skip)]
    blocks: Arc<Vec<Block>>,
    /// The most room that its text has wanted, so that the pictures stand still as that changes.
    #[serde(skip)]
    text_size: Vec2,
    #[serde(skip)]
    gallery: Gallery,
}

fn is_picture(block: &Block) -> bool {
    matches!(block, Block::Image(_) | Block::Waveform(_))
}

impl PanelPane {
    pub(super) fn new(id: &str, title: &str) -> Self {
        Self { id: id.to_owned(), title: title.to_owned(), ..Self::default() }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        let Some(panel) = context.view.panels.iter().find(|panel| panel.id == self.id) else {
            return widgets::placeholder(ui, icon::HARDWARE, "This machine does not have that");
        };
        let (id, values) = (panel.id, self.controls.show(ui, context, &panel.controls));
        let answer =
            context.runner.ask((id, values.clone()), move |session| session.panel(id, &values));
        let is_unanswered = answer.is_none();
        if let Some(blocks) = answer.filter(|blocks| !Arc::ptr_eq(blocks, &self.blocks)) {
            self.text_size = self.text_size.max(text::wanted_size(ui, &blocks));
            self.gallery.forget_pixels();
            self.blocks = blocks;
        }

        if is_unanswered && self.blocks.is_empty() {
            return widgets::placeholder(ui, icon::HARDWARE, "Reading the record…");
        }

        let blocks = self.blocks.clone();
        let [text_place, pictures_place] = self.places(ui.available_rect_before_wrap());
        let mut follow = Follow { context, program, settings: Vec::new() };
        if let Some(place) = text_place {
            text::show(&mut part(ui, "text", place), &mut follow, &blocks);
        }
        if let Some(place) = pictures_place {
            let pictures: Vec<_> = blocks.iter().filter(|block| is_picture(block)).collect();
            self.gallery.show(&mut part(ui, "pictures", place), &mut follow, &pictures);
        }
        for (control, value) in follow.settings {
            self.controls.set(&panel.controls[control], value);
            ui.ctx().request_repaint();
        }
    }

    /// Those of the text and of the pictures. They lie whichever way leaves the pictures more room.
    fn places(&self, whole: Rect) -> [Option<Rect>; 2] {
        let pictures = self.blocks.iter().filter(|block| is_picture(block)).count();
        if pictures == 0 {
            return [Some(whole), None];
        } else if pictures == self.blocks.len() {
            return [None, Some(whole)];
        }
        let wanted = (self.text_size + Vec2::splat(GAP)) / whole.size();
        let share = wanted.min(Vec2::splat(TEXT_SHARE));
        let is_beside =
            if share.x == share.y { whole.aspect_ratio() > 1.0 } else { share.x < share.y };
        let pictures_lead = is_picture(&self.blocks[0]);
        let cut = |share: f32| if pictures_lead { 1.0 - share } else { share };
        let (first, second) = if is_beside {
            let (left, right) = whole.split_left_right_at_fraction(cut(share.x));
            (left.with_max_x(left.right() - GAP), right)
        } else {
            let (top, bottom) = whole.split_top_bottom_at_fraction(cut(share.y));
            (top.with_max_y(top.bottom() - GAP / 2.0), bottom)
        };
        if pictures_lead { [Some(second), Some(first)] } else { [Some(first), Some(second)] }
    }
}

/// A `ui` that draws only within `place`.
fn part(ui: &mut Ui, name: impl std::hash::Hash + std::fmt::Debug, place: Rect) -> Ui {
    let mut part = ui.new_child(UiBuilder::new().id_salt(name).max_rect(place));
    part.shrink_clip_rect(place);
    part
}
