//! A compiled program's variables by their types, and the C expressions that the user adds.

mod rows;

use std::collections::BTreeMap;

use egui::{ComboBox, Label, Response, Sense, Ui};
use serde::{Deserialize, Serialize};

use super::value::{self, Previous, code};
use super::{DebugContext, calls, links, table};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use rows::{Content, Opened, PAGE, Row, SCOPES};
use trap15_debugger::{LoadedProgram, Session, Shape, Storage, Value};
use trap15_machine::Processor;

const INDENT: f32 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct VariablesPane {
    #[serde(skip)]
    typed: String,
    #[serde(skip)]
    opened: Opened,
    /// Each row's text, by its key.
    #[serde(skip)]
    previous: Previous<BTreeMap<String, String>>,
}

impl Default for VariablesPane {
    fn default() -> Self {
        let opened = SCOPES.map(|(title, _)| (title.to_owned(), PAGE)).into();
        Self { typed: String::new(), opened, previous: Previous::default() }
    }
}

impl VariablesPane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        if !program.has_typed_variables() {
            let text = "This shows the variables of a C program that was built with DWARF";
            return widgets::placeholder(ui, icon::SYMBOL, text);
        }
        ui.horizontal(|ui| {
            frame_picker(ui, context, program);
            let width = ui.available_width();
            let field = widgets::text_field(ui, &mut self.typed, "Add a C expression", width);
            if widgets::submitted(&field) && !self.typed.trim().is_empty() {
                context.state.add_expression(std::mem::take(&mut self.typed).trim().to_owned());
                field.request_focus();
            }
        });

        let asked = (context.frame(), context.state.expressions.clone(), self.opened.clone());
        let (frame, expressions, opened) = asked.clone();
        let read = move |session: &mut Session| rows::read(session, frame, &expressions, &opened);
        // Until a new question is answered the old rows stay, so that the table keeps its place.
        let kept = ui.make_persistent_id("rows");
        let answer = context.runner.ask(asked, read);
        let Some(rows) = answer.or_else(|| ui.data(|data| data.get_temp(kept))) else { return };
        ui.data_mut(|data| data.insert_temp(kept, rows.clone()));

        let texts = rows.iter().filter(|_| frame == 0).filter_map(|row| {
            let value = row.content.value().filter(|value| value.is_available)?;
            Some((row.key.clone(), value.text.clone()))
        });
        let before = self.previous.update(context.view.progress.clock, &texts.collect());
        let columns = (ui.available_width() / value::character_width(ui)) as usize;
        let headings = [("", (columns * 2 / 5).clamp(10, 28)), ("", 0)];
        table::builder(ui, &headings).body(|body| {
            body.rows(table::ROW_HEIGHT, rows.len(), |mut cells| {
                let row = &rows[cells.index()];
                let mut parts = Vec::new();
                let processor = program.processor();
                cells.col(|ui| parts.push(name_cell(ui, row, &mut self.opened, processor)));
                let old = before.get(&row.key).filter(|_| frame == 0);
                cells.col(|ui| parts.extend(value_cell(ui, context, row, old, processor)));
                for part in parts.into_iter().chain([cells.response()]) {
                    if !matches!(row.content, Content::Heading(_) | Content::More(_)) {
                        part.context_menu(|ui| menu(ui, context, program, &row.content));
                    }
                }
            });
        });
    }
}

fn frame_picker(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram) {
    let frames = context.runner.ask((), Session::frames).unwrap_or_default();
    let chosen = context.frame();
    let title = frames.get(chosen).map(|frame| frame.title()).unwrap_or_default();
    let picker = ComboBox::from_id_salt("frame").selected_text(title).truncate();
    let picker = picker.width(ui.available_width() * 0.4).show_ui(ui, |ui| {
        for (index, frame) in frames.iter().enumerate() {
            let text = format!("{}  {}", frame.title(), calls::place(frame, program));
            if ui.selectable_label(index == chosen, text).clicked() {
                calls::go_to(context, index, frame);
            }
        }
    });
    picker.response.on_hover_text("The call whose variables are shown");
}

/// A click on it opens or closes the row.
fn name_cell(ui: &mut Ui, row: &Row, opened: &mut Opened, processor: Processor) -> Response {
    let palette = theme::palette(ui);
    let has_children = row.content.value().is_some_and(|value| value.children > 0);
    let (name, colour, can_open) = match &row.content {
        Content::Heading(title) => ((*title).to_owned(), palette.muted, true),
        Content::Value(value) => (value.name.clone(), palette.syntax.label, has_children),
        Content::Expression(text, _) => (text.clone(), palette.syntax.label, has_children),
        Content::More(count) => (format!("{count} more…"), palette.accent, false),
    };
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.add_space(INDENT * row.depth as f32);
    let (_, arrow) = ui.allocate_exact_size(egui::Vec2::splat(INDENT), Sense::click());
    if can_open {
        let openness = if opened.contains_key(&row.key) { 1.0 } else { 0.0 };
        egui::collapsing_header::paint_default_icon(ui, openness, &arrow);
    }
    let label = ui.add(Label::new(code(name, colour)).sense(Sense::click()).extend());
    if label.clicked() || arrow.clicked() {
        if matches!(row.content, Content::More(_)) {
            opened.entry(row.key.clone()).and_modify(|shown| *shown = shown.saturating_mul(2));
        } else if opened.remove(&row.key).is_none() && can_open {
            opened.insert(row.key.clone(), PAGE);
        }
    }
    match row.content.value() {
        Some(value) => label.on_hover_ui(|ui| explain(ui, value, processor)),
        None => label,
    }
}

/// `old` is its text at the stop before.
fn value_cell(
    ui: &mut Ui,
    context: &DebugContext,
    row: &Row,
    old: Option<&String>,
    processor: Processor,
) -> Option<Response> {
    let palette = theme::palette(ui);
    if let Content::Expression(_, Err(problem)) = &row.content {
        return Some(ui.colored_label(palette.error, problem).on_hover_text(problem));
    }
    let value = row.content.value()?;
    let colour = match old {
        _ if !value.is_available => palette.muted,
        Some(old) if *old != value.text => palette.changed,
        _ => palette.text,
    };
    // A number's character or a pointer's string follows it, and is not a part of what is edited.
    let (own, detail) = match value.can_be_set() {
        true => value.text.split_once(' ').unwrap_or((&value.text, "")),
        false => (&*value.text, ""),
    };
    let response = if value.can_be_set() {
        let scope = ui.push_id(&row.key, |ui| value::editable(ui, &value.name, code(own, colour)));
        let (response, typed) = scope.inner;
        if let Some(typed) = typed {
            let target = value.clone();
            context.runner.perform(move |session| {
                let stored = session.set_value(&target, &typed)?;
                Ok(format!("Set {} to {}", stored.expression, stored.text))
            });
        }
        response
    } else {
        ui.add(Label::new(code(own, colour)).sense(Sense::click()).extend())
    };
    ui.add(Label::new(code(detail, colour)).extend());
    Some(response.on_hover_ui(|ui| explain(ui, value, processor)))
}

fn explain(ui: &mut Ui, value: &Value, processor: Processor) {
    let palette = theme::palette(ui);
    ui.label(code(format!("{} = {}", value.expression, value.text), palette.text));
    let place = match value.storage {
        Some(Storage::Memory { address, .. }) => format!(", at ${address:X}"),
        Some(Storage::Register(index)) => {
            format!(", in {}", processor.registers()[index].name)
        }
        None => String::new(),
    };
    ui.label(code(format!("{}{place}", value.type_name), palette.muted));
    if let Some(number) = value.number.filter(|&it| value.shape == Shape::Number && it > 9) {
        ui.label(code(format!("0x{number:X}"), palette.muted));
    }
}

fn menu(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram, content: &Content) {
    if let Content::Expression(text, _) = content
        && links::item(ui, icon::CLOSE, "Remove this expression")
    {
        context.state.expressions.retain(|other| other != text);
    }
    let Some(value) = content.value() else { return };
    if let Some(travel) = value.last_write()
        && links::item(ui, icon::HISTORY, "Go to the last write")
    {
        context.travel(travel);
    }
    if matches!(content, Content::Value(_)) && links::item(ui, icon::WATCH, "Keep at the top") {
        context.state.add_expression(value.expression.clone());
    }
    if let Some(Storage::Memory { address, length }) = value.storage {
        links::watchpoint_items(ui, context, &program.describe(address), length);
        if links::item(ui, icon::MEMORY, "Show in memory") {
            context.show_memory(address);
        }
    }
    if let Some(target @ 1..) = value.number.filter(|_| value.shape == Shape::Pointer)
        && links::item(ui, icon::MEMORY, "Show what it points to in memory")
    {
        context.show_memory(target as u32);
    }
}
