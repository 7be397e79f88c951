//! The row of settings at the top of a panel.

use std::collections::BTreeMap;

use egui::{ComboBox, DragValue, Ui};
use serde::{Deserialize, Serialize};
use trap15_machine::{Control, ControlKind};

use crate::ide::debug::DebugContext;
use crate::ide::widgets;

/// What the user has set, by the control's label.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Controls {
    values: BTreeMap<String, u32>,
    addresses: BTreeMap<String, String>,
}

impl Controls {
    fn value(&self, control: &Control) -> u32 {
        self.values.get(control.label).copied().unwrap_or(control.initial)
    }

    pub fn set(&mut self, control: &Control, value: u32) {
        self.values.insert(control.label.to_owned(), value);
    }

    /// Gives the value of each, shown or not.
    pub fn show(&mut self, ui: &mut Ui, context: &mut DebugContext, all: &[Control]) -> Vec<u32> {
        let is_met = |(other, value): (usize, u32)| self.value(&all[other]) == value;
        let shown: Vec<_> = all.iter().filter(|it| it.condition.is_none_or(is_met)).collect();
        if !shown.is_empty() {
            ui.horizontal_wrapped(|ui| {
                for control in shown {
                    let value = self.show_one(ui, context, control);
                    self.set(control, value);
                }
            });
        }
        all.iter().map(|control| self.value(control)).collect()
    }

    fn show_one(&mut self, ui: &mut Ui, context: &mut DebugContext, control: &Control) -> u32 {
        let (label, mut value) = (control.label, self.value(control));
        match &control.kind {
            ControlKind::Selection => value,
            ControlKind::Toggle => {
                let mut is_on = value != 0;
                ui.checkbox(&mut is_on, label);
                is_on.into()
            }
            ControlKind::Number(range) => {
                ui.weak(label);
                ui.add(DragValue::new(&mut value).range(range.clone()).speed(0.2))
                    .accessible_name(label);
                value
            }
            ControlKind::Choice(choices) => {
                ui.weak(label);
                let mut index = (value as usize).min(choices.len().saturating_sub(1));
                ComboBox::from_id_salt(label)
                    .show_index(ui, &mut index, choices.len(), |index| choices[index])
                    .accessible_name(label);
                index as u32
            }
            ControlKind::Address => {
                ui.weak(label);
                let text = self.addresses.entry(label.to_owned()).or_default();
                widgets::text_field(ui, text, "Address", 100.0);
                match context.address_of(text) {
                    _ if text.trim().is_empty() => control.initial,
                    Some(Ok(address)) => address,
                    Some(Err(_)) | None => value,
                }
            }
        }
    }
}
