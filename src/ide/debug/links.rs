//! What a right click offers for an address, wherever one is shown.

use egui::Ui;

use super::{DebugContext, DebugPane, DebugRequest};
use crate::ide::theme::icon;
use trap15_debugger::{
    Breakpoint, Command, Goal, LoadedProgram, Place, Radix, Travel, size_suffix,
};

pub(super) fn item(ui: &mut Ui, icon: &str, text: &str) -> bool {
    ui.button(format!("{icon}  {text}")).clicked()
}

pub(super) fn memory_menu(
    ui: &mut Ui,
    context: &mut DebugContext,
    program: &LoadedProgram,
    address: u32,
    length: u32,
) {
    let name = program.describe(address);
    ui.weak(if length == 1 { name.clone() } else { format!("{length} bytes at {name}") });
    if item(ui, icon::HISTORY, "Go to the last write") {
        context.travel(Travel::LastWrite { address, length });
    }
    watchpoint_items(ui, context, &name, length);
    if item(ui, icon::WATCH, "Watch") {
        let whole_item = program.item_type(&name).filter(|item| u32::from(item.bytes) == length);
        let suffix = whole_item.map_or(size_suffix(length), |it| it.suffix(program.processor()));
        let place = if name.contains('+') { format!("({name})") } else { name };
        context.add_watch(format!("{place}{suffix}"));
    }
    if item(ui, icon::MEMORY, "Show in memory") {
        context.show_memory(address);
    }
    if item(
        ui,
        icon::CODE,
        if program.entry_at(address).is_some() { "Go to the source" } else { "Disassemble" },
    ) {
        context.show_code(program, address);
    }
}

pub(super) fn watchpoint_items(
    ui: &mut Ui,
    context: &mut DebugContext,
    address: &str,
    length: u32,
) {
    for (text, read) in [("Break on write", false), ("Break on read or write", true)] {
        if item(ui, icon::BREAKPOINT, text) {
            let place = Place::Memory { address: address.to_owned(), length, read, write: true };
            context.requests.push(DebugRequest::AddBreakpoint(Breakpoint::at(place)));
            context
                .requests
                .push(DebugRequest::ShowPane(DebugPane::Breakpoints(Default::default())));
        }
    }
}

pub(super) fn code_place(program: &LoadedProgram, address: u32) -> Place {
    Place::Address { address: format!("${}", program.hex(address)) }
}

pub(super) fn code_menu(
    ui: &mut Ui,
    context: &mut DebugContext,
    program: &LoadedProgram,
    address: u32,
) {
    ui.weak(program.describe(address));
    if program.entry_at(address).is_some() && item(ui, icon::FILE_CODE, "Go to the source") {
        context.show_code(program, address);
    }
    if item(ui, icon::CODE, "Disassemble") {
        context.show_disassembly(address);
    }
    if item(ui, icon::RUN_TO_CURSOR, "Run to here") {
        context.runner.send(Command::Go(Goal::ToAddress(address)));
    }
    if item(ui, icon::BREAKPOINT, "Toggle breakpoint") {
        context.toggle_breakpoint(code_place(program, address));
    }
    if item(ui, icon::GO, "Set the program counter here") {
        context.assign("pc".to_owned(), format!("${address:X}"), Radix::Hex);
    }
    if item(ui, icon::MEMORY, "Show in memory") {
        context.show_memory(address);
    }
}

/// A click on a row that stands for an instruction shows it, and a right click offers the rest.
pub(super) fn code_row(
    response: &egui::Response,
    context: &mut DebugContext,
    program: &LoadedProgram,
    address: u32,
) {
    if response.clicked() {
        context.show_code(program, address);
    }
    response.context_menu(|ui| code_menu(ui, context, program, address));
}
