//! The stack, with each call's frame in its own colour.

use std::ops::Range;

use egui::Ui;
use serde::{Deserialize, Serialize};
use trap15_machine::RegisterRole;

use super::value::{self, Previous, code};
use super::{DebugContext, links, table};
use crate::ide::{theme, widgets};
use trap15_debugger::{
    CallFrame, LoadedProgram, Radix, Session, read_value, size_suffix, stack_extent, stack_top,
};

const SHOWN_BYTES: u32 = 1024;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StackPane {
    #[serde(skip)]
    previous: Previous<Vec<(u32, u32)>>,
}

/// One row of the pane: a return address, or up to a register's width of other data.
struct Slot {
    address: u32,
    size: u32,
    value: u32,
    /// How many return addresses lie before it.
    depth: usize,
    frame: Option<CallFrame>,
}

fn slots(session: &mut Session) -> Vec<Slot> {
    let mut frames = session.call_stack();
    let machine = session.machine();
    let processor = machine.processor();
    let Range { start: top, end } = stack_extent(processor, stack_top(machine), SHOWN_BYTES);
    let unit = u32::from(processor.registers()[0].bits / 8);
    // The calls that an exception broke into may be on the other stack.
    let rises = |pair: &[CallFrame]| pair[0].slot < pair[1].slot;
    frames.truncate(1 + frames.windows(2).take_while(|pair| rises(pair)).count());
    frames.retain(|frame| frame.slot >= top);
    let (mut slots, mut address, mut depth) = (Vec::new(), top, 0);
    while address < end {
        let frame = frames.get(depth).copied().filter(|frame| frame.slot == address);
        let next = frames.get(depth).map(|next| next.slot).filter(|&slot| slot > address);
        let room = next.map_or(end, |slot| slot.min(end)) - address;
        let size = if frame.is_some() {
            processor.return_address_size()
        } else {
            1 << room.min(unit).ilog2()
        };
        let value = read_value(machine, address, size as usize);
        slots.push(Slot { address, size, value, depth, frame });
        (address, depth) = (address.saturating_add(size), depth + usize::from(frame.is_some()));
    }
    slots
}

impl StackPane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        let Some(slots) = context.runner.ask((), slots) else { return };
        if slots.is_empty() {
            return widgets::placeholder(ui, theme::icon::STACK, "The stack is empty");
        }
        let view = context.view;
        let values = slots.iter().map(|slot| (slot.address, slot.value)).collect();
        let before = self.previous.update(view.progress.clock, &values);
        let palette = theme::palette(ui);
        let colours = [
            palette.accent,
            palette.syntax.directive,
            palette.syntax.macro_call,
            palette.syntax.label,
        ];
        let headings = [("", 1), ("Offset", 6), ("Address", 7), ("Value", 8), ("", 0)];
        table::show(ui, &headings, slots.len(), |mut row| {
            let slot = &slots[row.index()];
            let colour = colours[slot.depth % colours.len()];
            row.col(|ui| {
                _ = ui.painter().rect_filled(ui.max_rect().shrink2(egui::vec2(2.0, 0.0)), 0, colour)
            });
            table::cell(&mut row, format!("SP+{}", slot.address - slots[0].address), palette.muted);
            table::cell(&mut row, program.hex(slot.address), palette.faint);
            row.col(|ui| {
                let is_same = before.contains(&(slot.address, slot.value));
                let text = Radix::Hex.format(slot.value, slot.size as u8 * 8);
                let target = format!("${:X}{}", slot.address, size_suffix(slot.size));
                let shown = code(text, if is_same { palette.text } else { palette.changed });
                if let Some(typed) = value::editable(ui, &target, shown).1 {
                    context.assign(target, typed, Radix::Hex);
                }
            });
            let registers = program.processor().registers().iter().zip(&view.registers);
            let pointers = registers.filter(|&(register, &value)| {
                register.role == RegisterRole::Address
                    && register.name.starts_with('a')
                    && value == slot.address
            });
            let mut remarks: Vec<String> = pointers
                .map(|(register, _)| format!("← {}", register.name.to_uppercase()))
                .collect();
            match slot.frame {
                Some(frame) => remarks.push(format!("return to {}", program.describe(frame.call))),
                None if slot.size == 4 && program.contains(slot.value) => {
                    remarks.push(program.describe(slot.value))
                }
                None => {}
            }
            table::cell(
                &mut row,
                remarks.join("  "),
                if slot.frame.is_some() { colour } else { palette.muted },
            );

            let response = row.response();
            if let Some(frame) = slot.frame.filter(|_| response.clicked()) {
                context.show_code(program, frame.call);
            }
            response.context_menu(|ui| {
                links::memory_menu(ui, context, program, slot.address, slot.size)
            });
        });
    }
}
