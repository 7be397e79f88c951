//! The stack, with its slots named and each call's frame in its own colour.

use egui::Ui;
use serde::{Deserialize, Serialize};
use trap15_machine::RegisterRole;

use super::value::{self, Previous, code};
use super::{DebugContext, links, table};
use crate::ide::{theme, widgets};
use trap15_debugger::{LoadedProgram, Radix, Session, SlotRole, size_suffix};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StackPane {
    #[serde(skip)]
    previous: Previous<Vec<(u32, u32)>>,
}

impl StackPane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut DebugContext,
        program: &LoadedProgram,
    ) {
        let Some(slots) = context.runner.ask((), Session::stack_slots) else { return };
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
            remarks.push(slot.describe(program));
            let frame = if let SlotRole::ReturnAddress(it) = slot.role { Some(it) } else { None };
            if frame.is_none()
                && slot.origin.is_none()
                && slot.size == 4
                && program.contains(slot.value)
            {
                remarks.push(program.describe(slot.value));
            }
            remarks.retain(|remark| !remark.is_empty());
            let remarks = code(remarks.join("  "), frame.map_or(palette.muted, |_| colour));
            row.col(|ui| drop(ui.add(egui::Label::new(remarks).truncate())));

            let response = row.response();
            if let Some(frame) = frame.filter(|_| response.clicked()) {
                context.show_code(program, frame.call);
            }
            response.context_menu(|ui| {
                links::memory_menu(ui, context, program, slot.address, slot.size)
            });
        });
    }
}
