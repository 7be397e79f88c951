//! The blocks of a panel that scroll: text, tables, swatches and legends.

use egui::{
    Align2, Color32, FontId, Label, Rect, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use trap15_debugger::Place;
use trap15_machine::{Block, Cell, Link, Row};

use super::follow::Follow;
use crate::ide::debug::table;
use crate::ide::debug::value::{character_width, code};
use crate::ide::theme;

const TILE: Vec2 = vec2(42.0, 34.0);
const TILES_ACROSS: usize = 8;
/// In characters. A longer label is cut off, and shown whole on hover.
const LONGEST_LABEL: usize = 22;
/// For a sentence or two, where nothing else sets the width.
const PROSE: Vec2 = vec2(220.0, 22.0);

/// The room in which none of the blocks would have to scroll.
pub(super) fn wanted_size(ui: &Ui, blocks: &[Block]) -> Vec2 {
    let unit = character_width(ui);
    let size = |block: &Block| match block {
        Block::Heading(_) | Block::Text(_) | Block::Legend(_) => PROSE,
        Block::Table { columns, rows } => {
            let widths = headings(columns, rows).into_iter().map(|it| unit * it.1 as f32 + 11.0);
            vec2(widths.sum(), table::ROW_HEIGHT * (rows.len() + 2) as f32)
        }
        Block::Swatches(cells) => tiles_size(cells) + Vec2::splat(4.0),
        Block::Image(_) | Block::Waveform(_) => Vec2::ZERO,
    };
    blocks.iter().map(size).fold(Vec2::ZERO, |all, one| vec2(all.x.max(one.x), all.y + one.y))
}

pub(super) fn show(ui: &mut Ui, follow: &mut Follow, blocks: &[Block]) {
    let line = vec2(ui.available_width(), 0.0);
    ScrollArea::both().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
        for (index, block) in blocks.iter().enumerate() {
            match block {
                Block::Heading(text) => _ = ui.label(theme::bold(text)),
                Block::Text(text) => _ = ui.allocate_ui(line, |ui| ui.add(Label::new(text).wrap())),
                Block::Table { columns, rows } => {
                    ui.push_id(index, |ui| show_table(ui, follow, columns, rows));
                }
                Block::Swatches(cells) => show_tiles(ui, follow, cells),
                Block::Legend(entries) => _ = ui.allocate_ui(line, |ui| legend(ui, entries)),
                Block::Image(_) | Block::Waveform(_) => {}
            }
        }
    });
}

fn swatch(ui: &mut Ui, colour: u32) {
    let (rect, _) = ui.allocate_exact_size(vec2(11.0, 11.0), Sense::hover());
    let edge = (1.0, theme::palette(ui).border);
    ui.painter().rect(rect, 2, theme::guest_colour(colour), edge, StrokeKind::Inside);
}

fn legend(ui: &mut Ui, entries: &[(u32, &str)]) {
    ui.horizontal_wrapped(|ui| {
        for &(colour, meaning) in entries {
            // One piece of text, so that a line never ends between a colour and its meaning.
            let mut job = egui::text::LayoutJob::default();
            let pieces = [
                RichText::new("■ ").monospace().color(theme::guest_colour(colour)),
                RichText::new(meaning).small().weak(),
            ];
            for piece in pieces {
                piece.append_to(&mut job, ui.style(), Default::default(), egui::Align::Center);
            }
            ui.add(Label::new(job).extend());
        }
    });
}

fn tiles_size(cells: &[Cell]) -> Vec2 {
    TILE * vec2(TILES_ACROSS as f32, cells.len().div_ceil(TILES_ACROSS) as f32)
}

fn show_tiles(ui: &mut Ui, follow: &mut Follow, cells: &[Cell]) {
    let (id, all) = ui.allocate_space(tiles_size(cells));
    for (index, cell) in cells.iter().enumerate() {
        let place = vec2((index % TILES_ACROSS) as f32, (index / TILES_ACROSS) as f32);
        let rect = Rect::from_min_size(all.min + place * TILE, TILE).shrink(1.0);
        let fill = cell.swatch.map_or(Color32::TRANSPARENT, theme::guest_colour);
        ui.painter().rect(rect, 3, fill, (1.0, theme::palette(ui).border), StrokeKind::Inside);
        let (corner, font) = (rect.left_center() + vec2(6.0, 0.0), FontId::monospace(11.0));
        ui.painter().text(corner, Align2::LEFT_CENTER, &cell.text, font, theme::ink_on(fill));
        let response = ui.interact(rect, id.with(index), Sense::click());
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, cell.text.replace('\n', " ")));
        follow.links(&response, cell.link.as_slice());
        if let Some((place, line)) = follow.source_of(cell.link.as_slice()) {
            response.on_hover_text(format!("{place}\n{line}"));
        }
    }
}

fn coprocessor_address(row: &Row) -> Option<u32> {
    if let Link::Coprocessor(address) = row.cells.first()?.link? { Some(address) } else { None }
}

/// A list of coprocessor instructions also gets breakpoint dots and its source lines.
fn is_listing(rows: &[Row]) -> bool {
    rows.first().and_then(coprocessor_address).is_some()
}

fn headings<'a>(columns: &[&'a str], rows: &[Row]) -> Vec<table::Heading<'a>> {
    let characters = |cell: &Cell| {
        let label = cell.label.as_ref().map_or(0, |it| 1 + it.chars().count().min(LONGEST_LABEL));
        cell.text.chars().count() + label + if cell.swatch.is_some() { 3 } else { 0 }
    };
    let heading = |(index, &title): (usize, &&'a str)| {
        let widest = rows.iter().filter_map(|row| row.cells.get(index)).map(characters).max();
        (title, widest.unwrap_or(0).max(title.len()).max(1))
    };
    let mut headings: Vec<_> = columns.iter().enumerate().map(heading).collect();
    if is_listing(rows) {
        headings.insert(0, ("", 2));
        headings.push(("Source", 60));
    }
    headings
}

fn show_table(ui: &mut Ui, follow: &mut Follow, columns: &[&str], rows: &[Row]) {
    let (headings, is_listing) = (headings(columns, rows), is_listing(rows));
    let muted = theme::palette(ui).muted;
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
                let instruction = coprocessor_address(entry).filter(|_| is_listing);
                if let Some(place) = instruction.map(|address| Place::Coprocessor { address }) {
                    row.col(|ui| {
                        if table::breakpoint_dot(ui, follow.context.has_breakpoint(&place)) {
                            follow.context.toggle_breakpoint(place);
                        }
                    });
                }
                for cell in entry.cells.iter().take(columns.len()) {
                    let (_, response) = row.col(|ui| show_cell(ui, cell));
                    follow.links(&response, cell.link.or(entry.link).as_slice());
                    if let Some(label) = cell.label.as_ref().filter(|it| it.len() > LONGEST_LABEL) {
                        response.on_hover_text_at_pointer(label);
                    }
                }
                if let Some(address) = instruction {
                    let source = follow.source_of(&[Link::Coprocessor(address)]);
                    table::cell(&mut row, source.unwrap_or_default().1, muted);
                }
                if !entry.help.is_empty() {
                    row.response().on_hover_ui_at_pointer(|ui| {
                        ui.label(follow.program.with_labels(&entry.help));
                    });
                }
            });
        }
        body.row((rows.len() - visible.end) as f32 * table::ROW_HEIGHT + 6.0, |mut row| {
            drop(row.col(|_| {}))
        });
    });
}

fn show_cell(ui: &mut Ui, cell: &Cell) {
    let palette = theme::palette(ui);
    ui.spacing_mut().item_spacing.x = 5.0;
    cell.swatch.into_iter().for_each(|colour| swatch(ui, colour));
    ui.label(code(&cell.text, if cell.link.is_some() { palette.accent } else { palette.text }));
    if let Some(label) = &cell.label {
        ui.add(Label::new(code(label, palette.syntax.label)).show_tooltip_when_elided(false));
    }
}
