//! Shows Markdown: the manual's pages and an assignment's brief. `pulldown-cmark` reads it. The
//! drawing is ours, so that tables wrap and code has the editor's colours.

pub mod document;
mod table;
mod text;

use std::collections::HashMap;
use std::path::Path;

use document::{Block, Content, Span};
use egui::{
    Align, Color32, Context, Frame, Label, Margin, OpenUrl, Rect, ScrollArea, TextureHandle,
    TextureOptions, Ui, UiBuilder, vec2,
};
use text::{BODY_SIZE, Lettering};
use trap15_analysis::Language;
use trap15_asm::Dialect;

use super::actions::RunAction;
use super::theme::{self, icon};

const INDENT: f32 = 22.0;
const BLOCK_GAP: f32 = 8.0;
/// What the fence of assembly source may say, apart from a dialect's name.
const ASSEMBLY_FENCES: [&str; 7] = ["asm", "assembly", "s", "m68k", "68k", "x68", "6502"];

/// What the reader asked for. Links to the web and within the text are followed here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clicked {
    /// The target of a link to another file, as it is written.
    Link(String),
    /// A button under a program.
    Run { file_name: String, source: String, start: RunAction },
}

/// A block, and the paragraph or row within it. See [`Block::passages`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Passage {
    pub block: usize,
    pub row: usize,
}

pub struct MarkdownView {
    blocks: Vec<Block>,
    /// The height that each block had at `width`, so that those out of view are not laid out.
    heights: Vec<Option<f32>>,
    width: f32,
    pictures: HashMap<String, TextureHandle>,
    dialect: Option<Dialect>,
    offers_to_run: bool,
    /// Marked as what was searched for.
    found: Option<Passage>,
    scroll_to: Option<Passage>,
}

impl MarkdownView {
    pub fn new(markdown: &str) -> Self {
        Self::of_blocks(document::parse(markdown))
    }

    pub fn of_blocks(blocks: Vec<Block>) -> Self {
        Self {
            heights: vec![None; blocks.len()],
            blocks,
            width: 0.0,
            pictures: HashMap::new(),
            dialect: None,
            offers_to_run: false,
            found: None,
            scroll_to: None,
        }
    }

    /// Loads its pictures. `read` gives the bytes of a file that the text names, if it may be shown.
    /// A picture without any is shown by its caption.
    pub fn load_pictures(&mut self, context: &Context, read: impl Fn(&str) -> Option<Vec<u8>>) {
        for block in &self.blocks {
            if let Content::Picture { name, .. } = &block.content
                && !self.pictures.contains_key(name)
                && let Some(picture) = read(name).and_then(|bytes| decode_picture(context, &bytes))
            {
                let options = TextureOptions {
                    magnification: egui::TextureFilter::Nearest,
                    ..TextureOptions::LINEAR
                };
                self.pictures.insert(name.clone(), context.load_texture(name, picture, options));
            }
        }
    }

    /// Colours assembly source in this dialect where a fence names none. Otherwise it is guessed.
    pub fn code_in(self, dialect: Dialect) -> Self {
        Self { dialect: Some(dialect), ..self }
    }

    /// Puts a button under each program, which is assembly source whose fence names a main file.
    pub fn offering_to_run(self) -> Self {
        Self { offers_to_run: true, ..self }
    }

    /// Scrolls to the heading that `#anchor` links to.
    pub fn go_to(&mut self, anchor: &str) {
        let is_it = |block: &Block| block.anchor() == Some(anchor);
        self.scroll_to = self.blocks.iter().position(is_it).map(|block| Passage { block, row: 0 });
    }

    /// Scrolls to a passage and marks it.
    pub fn point_out(&mut self, passage: Passage) {
        (self.found, self.scroll_to) = (Some(passage), Some(passage));
    }

    /// Draws all of it. Call this inside a vertical [`ScrollArea`].
    pub fn show(&mut self, ui: &mut Ui) -> Option<Clicked> {
        if std::mem::replace(&mut self.width, ui.available_width()) != self.width {
            self.heights.fill(None);
        }
        let (scroll_to, mut target, mut clicked) = (self.scroll_to.take(), None, None);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = BLOCK_GAP;
            for index in 0..self.blocks.len() {
                let row_of = |passage: Option<Passage>| {
                    passage.filter(|it| it.block == index).map(|it| it.row)
                };
                let size = vec2(self.width, self.heights[index].unwrap_or(0.0));
                let place = Rect::from_min_size(ui.cursor().min, size);
                if self.heights[index].is_none()
                    || ui.is_rect_visible(place)
                    || row_of(scroll_to).is_some()
                {
                    let wash = ui.painter().add(egui::Shape::Noop);
                    let (height, passages) = self.show_block(ui, index, place, &mut clicked);
                    self.heights[index] = Some(height);
                    if let Some(&rect) = row_of(self.found).and_then(|row| passages.get(row)) {
                        let colour = theme::tint(theme::palette(ui).current);
                        ui.painter()
                            .set(wash, egui::Shape::rect_filled(rect.expand(2.0), 4.0, colour));
                    }
                    target =
                        target.or(row_of(scroll_to).and_then(|row| passages.get(row).copied()));
                }
                ui.allocate_space(vec2(self.width, self.heights[index].unwrap_or(0.0)));
            }
        });
        // Only now, since the scroll area of a later table would take the request as its own.
        if let Some(rect) = target {
            let at_once = egui::style::ScrollAnimation::none();
            ui.scroll_to_rect_animation(rect.expand(BLOCK_GAP), Some(Align::Min), at_once);
        }
        match clicked? {
            Clicked::Link(target) if text::is_on_web(&target) => {
                ui.ctx().open_url(OpenUrl::new_tab(target))
            }
            Clicked::Link(target) if target.starts_with('#') => self.go_to(&target[1..]),
            other => return Some(other),
        }
        ui.ctx().request_repaint();
        None
    }

    /// Draws a block from the top of `place` down. Returns its height and the places of its passages.
    fn show_block(
        &self,
        ui: &mut Ui,
        index: usize,
        place: Rect,
        clicked: &mut Option<Clicked>,
    ) -> (f32, Vec<Rect>) {
        let (block, palette) = (&self.blocks[index], theme::palette(ui));
        let indent = INDENT * (block.depth + usize::from(block.is_quoted)) as f32;
        let inner = place.with_min_x(place.left() + indent.min(place.width() / 2.0));
        let id = ui.scope_id().with(("block", index));
        let mut ui = ui.new_child(UiBuilder::new().scope_id(id).max_rect(inner));
        let mut rows = None;
        let words = |ui: &mut Ui, text: &[Span], lettering: Lettering| {
            let galley = lettering.lay_out(ui, text, inner.width());
            text::show(ui, text, galley).map(Clicked::Link)
        };
        let chosen = match &block.content {
            Content::Heading { level, text, .. } => {
                ui.add_space(if index == 0 { 0.0 } else { BLOCK_GAP });
                let size = [20.0, 16.0, 14.0].get(usize::from(*level) - 1).copied();
                words(&mut ui, text, Lettering { size: size.unwrap_or(BODY_SIZE), is_bold: true })
            }
            Content::Paragraph(text) => words(&mut ui, text, Lettering::BODY),
            Content::Code { language, file_name, text } => {
                self.show_code(&mut ui, language, file_name, text)
            }
            Content::Table { alignments, rows: cells } => {
                let output = table::show(&mut ui, alignments, cells);
                rows = Some(output.rows);
                output.clicked.map(Clicked::Link)
            }
            Content::Picture { name, caption } => {
                self.show_picture(&mut ui, name, caption);
                None
            }
            Content::Rule => {
                ui.separator();
                None
            }
        };
        *clicked = clicked.take().or(chosen);
        let used = inner.with_max_y(ui.min_rect().bottom());
        if let Some(marker) = &block.marker {
            let marker = [Span { text: marker.clone(), ..Span::default() }];
            let galley = Lettering::BODY.lay_out(&ui, &marker, f32::INFINITY);
            ui.painter().galley(
                used.min - vec2(galley.size().x + 6.0, 0.0),
                galley,
                Color32::PLACEHOLDER,
            );
        }
        if block.is_quoted {
            let bar = place.with_max_x(place.left() + 3.0).with_max_y(used.bottom());
            ui.painter().rect_filled(bar, 1.0, palette.faint);
        }
        (used.height(), rows.unwrap_or_else(|| vec![used]))
    }

    fn show_picture(&self, ui: &mut Ui, name: &str, caption: &str) {
        let caption = if caption.is_empty() { name } else { caption };
        match self.pictures.get(name) {
            Some(texture) => {
                let size =
                    texture.size_vec2() * (ui.available_width() / texture.size_vec2().x).min(1.0);
                ui.add(egui::Image::new(texture).fit_to_exact_size(size).alt_text(caption))
            }
            None => ui.weak(format!("{}  {caption}", icon::IMAGE)),
        };
    }

    fn show_code(&self, ui: &mut Ui, fence: &str, file_name: &str, code: &str) -> Option<Clicked> {
        let language = self.language_of(fence, file_name, code);
        let frame = Frame::new().fill(theme::palette(ui).sunken).corner_radius(5);
        frame.show(ui, |ui| {
            let scroll = ScrollArea::horizontal().auto_shrink([false, true]);
            scroll.content_margin(Margin::same(8)).show(ui, |ui| {
                ui.add(Label::new(text::lay_out_code(ui, code, language)).selectable(true));
            });
        });
        let is_program = self.offers_to_run
            && language.and_then(Language::dialect).is_some()
            && !file_name.is_empty()
            && !super::folders::is_header(Path::new(file_name));
        let buttons = |ui: &mut Ui| {
            let runs = is_program
                && ui.button(format!("{}  Open and run {file_name}", icon::RUN)).clicked();
            let steps = is_program && {
                let button = ui.button(format!("{}  Step through", icon::STEP_INTO));
                button.accessible_name(format!("Step through {file_name}")).clicked()
            };
            if ui.button(format!("{}  Copy", icon::COPY)).clicked() {
                ui.ctx().copy_text(code.to_owned());
            }
            let start = if steps { RunAction::StepInto } else { RunAction::Restart };
            (runs || steps).then(|| Clicked::Run {
                file_name: file_name.into(),
                source: code.into(),
                start,
            })
        };
        (!file_name.is_empty()).then(|| ui.horizontal_wrapped(buttons).inner).flatten()
    }

    fn language_of(&self, fence: &str, file_name: &str, code: &str) -> Option<Language> {
        let is_fence = |name: &&str| name.eq_ignore_ascii_case(fence);
        let named = Dialect::ALL.into_iter().find(|dialect| is_fence(&dialect.name()));
        let unnamed = || {
            let known = Dialect::from_extension(Path::new(file_name)).or(self.dialect);
            known.or_else(|| Dialect::guess(code)).unwrap_or_default()
        };
        let dialect = named.or_else(|| ASSEMBLY_FENCES.iter().any(is_fence).then(unnamed));
        dialect.map(Language::Assembly).or_else(|| Language::named(fence))
    }
}

/// The pixels of a picture's file, if they fit in a texture.
fn decode_picture(context: &Context, bytes: &[u8]) -> Option<egui::ColorImage> {
    let picture = trap15_assets::Picture::read(bytes).ok()?;
    let size = [picture.width, picture.height];
    let fits = size[0].max(size[1]) <= context.input(|input| input.max_texture_side);
    fits.then(|| egui::ColorImage::from_rgba_unmultiplied(size, picture.colours().as_flattened()))
}
