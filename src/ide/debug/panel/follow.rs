//! What a click or a right click on a part of a panel does.

use egui::{Response, Ui};
use trap15_debugger::{LoadedProgram, Place, Travel};
use trap15_machine::Link;

use crate::ide::debug::{DebugContext, links};
use crate::ide::theme::icon;

pub(super) struct Follow<'a, 'b> {
    pub context: &'a mut DebugContext<'b>,
    pub program: &'a LoadedProgram,
    /// The controls that clicks have set, by index, with their new values.
    pub settings: Vec<(usize, u32)>,
}

impl Follow<'_, '_> {
    pub fn links(&mut self, response: &Response, links: &[Link]) {
        let (settings, places): (Vec<Link>, Vec<Link>) =
            links.iter().partition(|link| matches!(link, Link::Set { .. }));
        if response.clicked() {
            let followed =
                if settings.is_empty() { &places[..places.len().min(1)] } else { &settings };
            followed.iter().for_each(|&link| self.go(link));
        }
        if !places.is_empty() {
            response.context_menu(|ui| self.menu(ui, &places));
        }
    }

    fn go(&mut self, link: Link) {
        let Self { context, program, .. } = self;
        match link {
            Link::Code(address) => context.show_code(program, address),
            Link::Coprocessor(address) if program.entry_at(address).is_some() => {
                context.show_code(program, address)
            }
            Link::Memory(address) | Link::Coprocessor(address) => context.show_memory(address),
            Link::Set { control, value } => self.settings.push((control, value)),
            Link::Beam(_) | Link::Moment(_) => {}
        }
    }

    /// Where there is more than one link, each address has a menu of its own.
    fn menu(&mut self, ui: &mut Ui, links: &[Link]) {
        for &link in links {
            match link.address().filter(|_| links.len() > 1) {
                Some(address) => {
                    let symbol =
                        if matches!(link, Link::Memory(_)) { icon::MEMORY } else { icon::CODE };
                    let title = format!("{symbol}  {}", self.program.describe(address));
                    ui.menu_button(title, |ui| self.items(ui, link));
                }
                None => self.items(ui, link),
            }
        }
    }

    fn items(&mut self, ui: &mut Ui, link: Link) {
        let Self { context, program, .. } = self;
        match link {
            Link::Code(address) => links::code_menu(ui, context, program, address),
            Link::Memory(address) => links::memory_menu(ui, context, program, address, 1),
            Link::Coprocessor(address) => {
                if links::item(ui, icon::BREAKPOINT, "Toggle breakpoint") {
                    context.toggle_breakpoint(Place::Coprocessor { address });
                }
                links::memory_menu(ui, context, program, address, 4);
            }
            Link::Beam(position)
                if links::item(ui, icon::BREAKPOINT, "Toggle raster breakpoint") =>
            {
                context.toggle_breakpoint(Place::Beam(position));
            }
            Link::Moment(clock) if links::item(ui, icon::HISTORY, "Go back to this moment") => {
                context.travel(Travel::To(clock));
            }
            Link::Beam(_) | Link::Moment(_) | Link::Set { .. } => {}
        }
    }

    /// The source line of the first instruction among these, with its place.
    pub fn source_of(&self, links: &[Link]) -> Option<(String, String)> {
        let line = links.iter().find_map(|link| match *link {
            Link::Code(address) | Link::Coprocessor(address) => self.program.line_of(address),
            _ => None,
        })?;
        Some((self.program.location(line).to_string(), self.program.line_summary(line)))
    }
}
