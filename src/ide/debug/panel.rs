//! Draws any of a machine's own panels from its description.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Rect, RichText, ScrollArea, Sense, Ui, vec2};
use serde::{Deserialize, Serialize};
use trap15_machine::{Block, Cell, Control, ControlKind, Link, Region, Row};

use super::picture::PixelTexture;
use super::value::code;
use super::{DebugContext, links, table};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{LoadedProgram, Place};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelPane {
    id: String,
    pub(super) title: String,
    /// What the user has set, by the control's label.
    values: BTreeMap<String, u32>,
    addresses: BTreeMap<String, String>,
    /// The last content, shown while that for new settings is on its way.
    #[serde(skip)]
    blocks: Arc<Vec<Block>>,
    #[serde(skip)]
    pictures: BTreeMap<usize, PixelTexture>,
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
        context.state.panels_drawn.insert(self.id.clone());
        let mut values = Vec::new();
        if !panel.controls.is_empty() {
            ui.horizontal_wrapped(|ui| {
                values
                    .extend(panel.controls.iter().map(|control| self.control(ui, context, control)))
            });
        }
        let id = panel.id;
        let blocks = context
            .runner
            .ask((id, values.clone()), move |session| session.machine().inspect(id, &values));
        let blocks = blocks.unwrap_or_else(|| self.blocks.clone());
        let is_new = !Arc::ptr_eq(&blocks, &self.blocks);
        self.blocks = blocks.clone();
        let width = ui.available_width();
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            for (index, block) in blocks.iter().enumerate() {
                ui.push_id(index, |ui| match block {
                    Block::Heading(text) => drop(ui.label(theme::bold(text))),
                    Block::Text(text) => {
                        drop(ui.allocate_ui(vec2(width, 0.0), |ui| {
                            ui.add(egui::Label::new(text).wrap())
                        }))
                    }
                    Block::Table { columns, rows } => {
                        show_table(ui, context, program, columns, rows)
                    }
                    Block::Legend(entries) => {
                        drop(ui.allocate_ui(vec2(width, 0.0), |ui| legend(ui, entries)))
                    }
                    Block::Image { width: columns, height, pixels, regions } => {
                        let picture = self.pictures.entry(index).or_default();
                        if is_new || picture.is_empty() {
                            picture.set(ui, [*columns, *height], pixels);
                        }
                        let (response, pixel) = picture.show(ui, width);
                        image_regions(ui, context, program, &response, pixel, regions);
                    }
                });
            }
        });
    }

    fn control(&mut self, ui: &mut Ui, context: &mut DebugContext, control: &Control) -> u32 {
        let Control { label, kind, initial } = control;
        let value = self.values.entry((*label).to_owned()).or_insert(*initial);
        if *kind != ControlKind::Toggle {
            ui.weak(*label);
        }
        match kind {
            ControlKind::Toggle => {
                let mut is_on = *value != 0;
                ui.checkbox(&mut is_on, *label);
                *value = is_on.into();
            }
            ControlKind::Number(range) => drop(
                ui.add(egui::DragValue::new(value).range(range.clone()).speed(0.2))
                    .accessible_name(*label),
            ),
            ControlKind::Choice(choices) => {
                let mut index = (*value as usize).min(choices.len().saturating_sub(1));
                let list = egui::ComboBox::from_id_salt(label).show_index(
                    ui,
                    &mut index,
                    choices.len(),
                    |index| choices[index],
                );
                list.accessible_name(*label);
                *value = index as u32;
            }
            ControlKind::Address => {
                let text = self.addresses.entry((*label).to_owned()).or_default();
                widgets::text_field(ui, text, "Address", 100.0);
                match context.address_of(text) {
                    _ if text.trim().is_empty() => *value = *initial,
                    Some(Ok(address)) => *value = address,
                    Some(Err(_)) | None => {}
                }
            }
        }
        *value
    }
}

fn swatch(ui: &mut Ui, colour: u32) {
    let (rect, _) = ui.allocate_exact_size(vec2(11.0, 11.0), Sense::hover());
    ui.painter().rect(
        rect,
        2,
        theme::guest_colour(colour),
        (1.0, theme::palette(ui).border),
        egui::StrokeKind::Outside,
    );
}

fn legend(ui: &mut Ui, entries: &[(u32, &str)]) {
    ui.horizontal_wrapped(|ui| {
        for &(colour, meaning) in entries {
            ui.label(RichText::new("■").monospace().color(theme::guest_colour(colour)));
            ui.add(egui::Label::new(RichText::new(meaning).small().weak()).extend());
        }
    });
}

fn breakpoint_place(link: Link) -> Option<Place> {
    match link {
        Link::Coprocessor(address) => Some(Place::Coprocessor { address }),
        Link::Beam(position) => Some(Place::Beam(position)),
        Link::Memory(_) | Link::Code(_) => None,
    }
}

fn follow(
    response: &egui::Response,
    context: &mut DebugContext,
    program: &LoadedProgram,
    link: Link,
) {
    match link {
        _ if !response.clicked() => {}
        Link::Code(address) => context.show_code(program, address),
        Link::Coprocessor(address) if program.entry_at(address).is_some() => {
            context.show_code(program, address)
        }
        Link::Memory(address) | Link::Coprocessor(address) => context.show_memory(address),
        Link::Beam(_) => {}
    }
    response.context_menu(|ui| {
        if let Some(place) = breakpoint_place(link)
            && links::item(ui, icon::BREAKPOINT, "Toggle breakpoint")
        {
            context.toggle_breakpoint(place);
        }
        match link {
            Link::Code(address) => links::code_menu(ui, context, program, address),
            Link::Memory(address) => links::memory_menu(ui, context, program, address, 1),
            Link::Coprocessor(address) => links::memory_menu(ui, context, program, address, 4),
            Link::Beam(_) => {}
        }
    });
}

fn show_table(
    ui: &mut Ui,
    context: &mut DebugContext,
    program: &LoadedProgram,
    columns: &[&str],
    rows: &[Row],
) {
    let palette = theme::palette(ui);
    let coprocessor = |row: &Row| {
        row.cells.iter().find_map(|cell| {
            if let Some(Link::Coprocessor(at)) = cell.link { Some(at) } else { None }
        })
    };
    // A list of coprocessor instructions also gets breakpoint dots and its source lines.
    let is_listing = rows.iter().any(|row| coprocessor(row).is_some());
    let characters =
        |cell: &Cell| cell.text.chars().count() + if cell.swatch.is_some() { 3 } else { 0 };
    let mut headings: Vec<table::Heading> = (columns.iter().enumerate())
        .map(|(index, &title)| {
            let widest = rows.iter().filter_map(|row| row.cells.get(index)).map(characters).max();
            (title, widest.unwrap_or(0).max(title.len()).max(1))
        })
        .collect();
    if is_listing {
        headings.insert(0, ("", 2));
        headings.push(("Source", 60));
    }
    let builder = table::builder(ui, &headings).vscroll(false).auto_shrink([false, true]);
    table::with_header(builder, &headings).body(|mut body| {
        // The pane scrolls as a whole, so the rows out of sight are skipped here.
        let (top, clip) = (body.ui_mut().cursor().top(), body.ui_mut().clip_rect());
        let row_at = |y: f32| (((y - top) / table::ROW_HEIGHT).max(0.0) as usize).min(rows.len());
        let visible = row_at(clip.top())..(row_at(clip.bottom()) + 1).min(rows.len());
        body.row(visible.start as f32 * table::ROW_HEIGHT, |mut row| drop(row.col(|_| {})));
        for entry in &rows[visible.clone()] {
            body.row(table::ROW_HEIGHT, |mut row| {
                row.set_selected(entry.current);
                if is_listing {
                    row.col(|ui| {
                        if let Some(place) =
                            coprocessor(entry).map(|address| Place::Coprocessor { address })
                            && table::breakpoint_dot(ui, context.has_breakpoint(&place))
                        {
                            context.toggle_breakpoint(place);
                        }
                    });
                }
                for index in 0..columns.len() {
                    let Some(cell) = entry.cells.get(index) else {
                        row.col(|_| {});
                        continue;
                    };
                    let (_, response) = row.col(|ui| {
                        ui.spacing_mut().item_spacing.x = 5.0;
                        cell.swatch.into_iter().for_each(|colour| swatch(ui, colour));
                        ui.label(code(
                            &cell.text,
                            if cell.link.is_some() { palette.accent } else { palette.text },
                        ));
                    });
                    cell.link
                        .into_iter()
                        .for_each(|link| follow(&response, context, program, link));
                }
                if is_listing {
                    let line = coprocessor(entry).and_then(|address| program.line_of(address));
                    let source = line.map(|line| program.line_summary(line));
                    table::cell(&mut row, source.unwrap_or_default(), palette.muted);
                }
                if !entry.help.is_empty() {
                    row.response().on_hover_text_at_pointer(&entry.help);
                }
            });
        }
        body.row((rows.len() - visible.end) as f32 * table::ROW_HEIGHT + 6.0, |mut row| {
            drop(row.col(|_| {}))
        });
    });
}

/// `pixel` is the size of one of the image's pixels on the screen.
fn image_regions(
    ui: &Ui,
    context: &mut DebugContext,
    program: &LoadedProgram,
    image: &egui::Response,
    pixel: f32,
    regions: &[Region],
) {
    let area = |region: &Region| {
        let corner = image.rect.min + vec2(region.x as f32, region.y as f32) * pixel;
        Rect::from_min_size(corner, vec2(region.width as f32, region.height as f32) * pixel)
    };
    let pointed = image
        .hover_pos()
        .and_then(|pointer| regions.iter().rfind(|region| area(region).contains(pointer)));
    if let Some(region) = pointed.filter(|_| !image.context_menu_opened()) {
        ui.painter().rect_stroke(
            area(region),
            0,
            (1.0, theme::palette(ui).accent),
            egui::StrokeKind::Outside,
        );
        image.clone().on_hover_text_at_pointer(&region.help);
        // The menu outlasts the pointer's stay on the region.
        ui.data_mut(|data| data.insert_temp(image.id, region.link));
    }
    if let Some(link) = ui.data(|data| data.get_temp::<Option<Link>>(image.id)).flatten() {
        follow(image, context, program, link);
    }
}
