//! The registers and flags.

use egui::{Button, RichText, ScrollArea, Ui, vec2};
use trap15_machine::{Event, Register, RegisterRole};

use super::DebugContext;
use super::links::{self, item};
use super::value::{self, code, grouped};
use crate::ide::theme::{self, icon};
use trap15_debugger::{Command, LoadedProgram, Radix, Travel};

const GAP: f32 = 14.0;

pub(super) fn show(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram) {
    let registers = program.processor().registers();
    if context.view.registers.len() != registers.len() {
        return;
    }
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        // The general registers run down the columns; the rest follow, across.
        let general =
            registers.iter().take_while(|r| r.role != RegisterRole::ProgramCounter).count();
        let characters = 4 + context.state.radix.width(registers[0].bits);
        let column_width = value::character_width(ui) * characters as f32 + GAP + 6.0;
        let columns = [4, 2]
            .into_iter()
            .find(|&n| n as f32 * column_width <= ui.available_width() + GAP)
            .unwrap_or(1);
        let rows = general.div_ceil(columns);
        let down = (0..rows * columns).map(|cell| cell % columns * rows + cell / columns);
        egui::Grid::new("registers").spacing(vec2(GAP, 1.0)).show(ui, |ui| {
            for (cell, index) in down.chain(general..registers.len()).enumerate() {
                ui.horizontal(|ui| register(ui, context, program, index));
                if (cell + 1) % columns == 0 {
                    ui.end_row();
                }
            }
        });
        ui.add_space(2.0);
        ui.horizontal_wrapped(|ui| flags(ui, context, registers));
        ui.horizontal_wrapped(|ui| {
            let progress = context.view.progress;
            let counts = format!(
                "{} instructions · {} cycles",
                grouped(progress.instructions),
                grouped(progress.cycles)
            );
            ui.label(RichText::new(counts).small().weak());
        });
        ui.horizontal_wrapped(|ui| value::radix_picker(ui, &mut context.state.radix));
    });
}

/// The register's value now and, if it has changed, before.
fn values(context: &DebugContext, index: usize) -> (u32, Option<u32>) {
    let view = context.view;
    let now = view.registers[index];
    (
        now,
        view.previous_registers
            .get(index)
            .copied()
            .filter(|&before| before != now && !view.is_running()),
    )
}

fn register(ui: &mut Ui, context: &mut DebugContext, program: &LoadedProgram, index: usize) {
    let Register { name, bits, role } = program.processor().registers()[index];
    let palette = theme::palette(ui);
    let (now, before) = values(context, index);
    let radix = if role == RegisterRole::Data { context.state.radix } else { Radix::Hex };
    let colour = match now {
        _ if before.is_some() => palette.changed,
        0 => palette.faint,
        _ => palette.text,
    };
    let name = name.to_uppercase();
    ui.label(code(format!("{name:3}"), palette.muted));
    let text = format!("{:>width$}", radix.format(now, bits), width = radix.width(bits));
    let (response, typed) = value::editable(ui, &name, code(text, colour));
    if let Some(typed) = typed {
        context.assign(name.clone(), typed, radix);
    }
    response.context_menu(|ui| {
        if item(ui, icon::HISTORY, "Go to the last change") {
            context.travel(Travel::LastChange { register: index });
        }
        if item(ui, icon::WATCH, "Watch") {
            context.add_watch(name.clone());
        }
        if item(ui, icon::COPY, "Copy") {
            ui.copy_text(radix.format(now, bits));
        }
        match role {
            RegisterRole::ProgramCounter => links::code_menu(ui, context, program, now),
            _ if bits == 32 => links::memory_menu(
                ui,
                context,
                program,
                now & program.processor().last_address(),
                1,
            ),
            _ => {}
        }
    });
    response.on_hover_ui(|ui| {
        value::explain(ui, now, bits, Some(program));
        if let Some(before) = before {
            ui.label(code(format!("was {}", radix.format(before, bits)), palette.changed));
        }
    });
}

fn flags(ui: &mut Ui, context: &mut DebugContext, registers: &[Register]) {
    let palette = theme::palette(ui);
    ui.spacing_mut().item_spacing.x = 3.0;
    for (index, register) in registers.iter().enumerate() {
        let RegisterRole::Status(flags) = register.role else { continue };
        let (now, before) = values(context, index);
        for &(name, bit) in flags {
            let is_set = now >> bit & 1 == 1;
            let colour = match is_set {
                _ if before.is_some_and(|before| (before ^ now) >> bit & 1 == 1) => palette.changed,
                true => palette.accent,
                false => palette.faint,
            };
            let button = match is_set {
                true => Button::new(code(name, palette.on_accent)).fill(colour),
                false => Button::new(code(name, colour)).fill(palette.sunken),
            };
            let state = format!("{} flag: {}", flag_meaning(name), u8::from(is_set));
            let response = ui.add(button).accessible_name(&state).on_hover_ui(|ui| {
                ui.label(&state);
                why_flag(context, name).inspect(|why| drop(ui.weak(why)));
            });
            if response.clicked() {
                context
                    .runner
                    .send(Command::Edit(Event::SetRegister { index, value: now ^ 1 << bit }));
            }
        }
    }
}

/// If an instruction gave it its value a moment ago.
fn why_flag(context: &mut DebugContext, name: &str) -> Option<String> {
    let next = super::next_instruction(context.runner, context.view)?;
    let earlier = next.flags_set_by.as_ref()?;
    let flag = earlier.flags.iter().find(|flag| flag.name == name)?;
    Some(format!("After {}: {}", earlier.instruction, flag.why))
}

fn flag_meaning(name: &str) -> &str {
    match name {
        "T" => "Trace",
        "S" => "Supervisor",
        "X" => "Extend",
        "N" => "Negative",
        "Z" => "Zero",
        "V" => "Overflow",
        "C" => "Carry",
        "D" => "Decimal",
        "I" => "Interrupt disable",
        other => other,
    }
}
