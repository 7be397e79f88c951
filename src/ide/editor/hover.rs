//! The tooltip of whatever the pointer rests on in the editor.

use egui::{Grid, RichText, Sense, Tooltip, Ui};

use super::SourceInfo;
use super::grid::{Part, Pointed};
use super::values::{Value, c_expression};
use crate::ide::debug::show_code_fields;
use crate::ide::documents::Document;
use crate::ide::source::TotalCost;
use crate::ide::text::Revision;
use crate::ide::theme::{self, icon};
use trap15_analysis::{Cost, Topic};
use trap15_asm::TokenKind;
use trap15_debugger::{Runner, machine_code};

#[derive(Clone, Default)]
struct Help {
    topic: Option<Topic>,
    /// The register or symbol whose value to show.
    name: Option<String>,
}

#[derive(Default)]
pub(super) struct HoverTooltip {
    /// The last word asked about, since asking takes a while in a large project.
    known: Option<((usize, Revision), Help)>,
}

impl HoverTooltip {
    pub fn show(
        &mut self,
        ui: &Ui,
        Pointed { line, part, rect }: &Pointed,
        document: &Document,
        source_info: SourceInfo,
        runner: &mut Runner,
        hint: Option<&str>,
    ) {
        let response = ui.interact(*rect, ui.scope_id().with((line, part)), Sense::hover());
        if !Tooltip::should_show_tooltip(&response, false) {
            self.known = None;
            return;
        }
        let mut problems: Vec<_> = source_info.problems(document, *line).collect();
        let (mut help, mut cost) = (Help::default(), None);
        match part {
            Part::Token(bytes) => {
                problems.retain(|problem| {
                    problem.bytes.start <= bytes.end && bytes.start <= problem.bytes.end
                });
                help = self.help(
                    document,
                    document.buffer.position_in_line(*line, bytes.start),
                    source_info,
                );
            }
            Part::Listing => (problems, cost) = (Vec::new(), source_info.cost(document, *line)),
            Part::Note => {}
        }
        let hint = hint.filter(|_| *part == Part::Note);
        let typed = help.name.take_if(|_| source_info.has_typed_variables(document));
        let typed = typed.and_then(|text| {
            runner.ask(text.clone(), move |session| session.evaluate_in(0, &text).ok())
        });
        let typed = typed.as_deref().and_then(Option::as_ref);
        let answer = help.name.as_ref().and_then(|name| Value::ask(runner, name));
        let value = help.name.as_ref().zip(answer.as_deref().and_then(Option::as_ref));
        if problems.is_empty()
            && hint.is_none()
            && cost.is_none()
            && value.is_none()
            && typed.is_none()
            && help.topic.is_none()
        {
            return;
        }
        Tooltip::for_widget(&response).show(|ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            problems.iter().for_each(|problem| problem.show(ui));
            hint.inspect(|hint| drop(ui.label(format!("{}  {hint}", icon::HINT))));
            cost.inspect(|cost| show_cost(ui, cost, source_info));
            value.inspect(|(name, value)| show_value(ui, name, value));
            typed.inspect(|value| show_typed(ui, value));
            if let Some(topic) = &help.topic {
                if !problems.is_empty() || value.is_some() {
                    ui.separator();
                }
                show_topic(ui, topic);
            }
        });
    }

    fn help(&mut self, document: &Document, position: usize, source_info: SourceInfo) -> Help {
        let key = (position, document.buffer.revision());
        self.known.take_if(|(known, _)| *known != key);
        let ask = || {
            if source_info.is_compiled(document) {
                let name = c_expression(document, position, source_info);
                return Some(Help { topic: None, name });
            }
            source_info.analyse(document, position, |analysis, cursor| {
                let hover = analysis.hover(cursor);
                let register = analysis.tokens(cursor).into_iter().find(|token| {
                    token.kind == TokenKind::Register && token.bytes.contains(&cursor.column)
                });
                let register = register.map(|token| cursor.text[token.bytes].to_owned());
                let symbol = hover.as_ref().and_then(|hover| Some(hover.symbol?.name.clone()));
                Some(Help { topic: hover.map(|hover| hover.topic), name: symbol.or(register) })
            })
        };
        self.known.get_or_insert_with(|| (key, ask().unwrap_or_default())).1.clone()
    }
}

fn show_cost(ui: &mut Ui, cost: &Cost, source_info: SourceInfo) {
    let more =
        if !cost.bytes.is_empty() && cost.length as usize > cost.bytes.len() { " …" } else { "" };
    ui.monospace(format!("{}  {}{more}", source_info.address_of(cost), source_info.bytes_of(cost)));
    ui.weak(TotalCost::from(cost).to_string());
    let processor = source_info.project.target.processor();
    let fields = machine_code(processor, cost.address.offset, &cost.bytes);
    let bits: u32 = fields.iter().map(|field| u32::from(field.width)).sum();
    let is_one_instruction = cost.cycles.is_some() && bits / 8 == cost.length;
    if is_one_instruction {
        show_code_fields(ui, &fields, processor.word_size());
    }
}

fn show_value(ui: &mut Ui, name: &str, value: &Value) {
    let list = |show: &dyn Fn(u32) -> String| {
        value.items.iter().map(|&item| show(item)).collect::<Vec<_>>().join(", ")
    };
    let decimal = |item: u32| match value.signed(item) {
        signed @ ..0 if value.items.len() == 1 => format!("{item} or {signed}"),
        signed => signed.to_string(),
    };
    ui.label(
        RichText::new(format!("{name} = {}", list(&decimal)))
            .monospace()
            .color(theme::palette(ui).changed),
    );
    ui.label(RichText::new(list(&|item| value.hex(item))).monospace().weak());
}

fn show_typed(ui: &mut Ui, value: &trap15_debugger::Value) {
    let text = RichText::new(format!("{} = {}", value.expression, value.text));
    ui.label(text.monospace().color(theme::palette(ui).changed));
    ui.label(RichText::new(&value.type_name).monospace().weak());
}

/// A piece of the reference.
pub fn show_topic(ui: &mut Ui, topic: &Topic) {
    ui.label(theme::bold(&topic.title));
    for paragraph in &topic.paragraphs {
        ui.label(paragraph);
    }
    let width = ui.available_width();
    let grid =
        Grid::new(("topic", &topic.title)).num_columns(2).spacing([12.0, 3.0]).min_row_height(0.0);
    grid.max_col_width((width - 110.0).max(120.0)).show(ui, |ui| {
        for (name, text) in &topic.rows {
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                ui.add(egui::Label::new(RichText::new(name).size(12.0).weak()).extend())
            });
            ui.add(egui::Label::new(RichText::new(text).monospace()).wrap());
            ui.end_row();
        }
    });
}
