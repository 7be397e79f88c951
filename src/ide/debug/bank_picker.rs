//! Chooses the bank of a cartridge that a pane looks at.

use egui::{ComboBox, Ui};
use trap15_asm::bank::{bank_of, banked};
use trap15_asm::format::crt::ROML;
use trap15_machine::Banks;

/// For a pane that is at `address`. Gives where it is to go, if the user has chosen.
pub(super) fn show(ui: &mut Ui, banks: Banks, address: u32) -> Option<u32> {
    if banks.count == 0 {
        return None;
    }
    let title = |bank: Option<u8>| bank.map_or("As mapped".into(), |it| format!("Bank ${it:02X}"));
    let mut chosen = bank_of(address);
    let picker = ComboBox::from_id_salt("bank").width(92.0).selected_text(title(chosen));
    let list = picker.show_ui(ui, |ui| {
        for bank in [None].into_iter().chain((0..banks.count).map(|bank| Some(bank as u8))) {
            ui.selectable_value(&mut chosen, bank, title(bank));
        }
    });
    list.response.on_hover_text("What the processor sees now, or one bank of the cartridge");
    let plain = address as u16;
    (chosen != bank_of(address))
        .then(|| chosen.map_or(plain.into(), |it| banked(it, plain.max(ROML))))
}
