//! Makes the page act as the window that the IDE expects.

use egui::{Context, Event, FullOutput, Key, Plugin, RawInput, ViewportCommand};

use super::page::page;

#[derive(Default)]
pub struct PageWindow {
    /// The clipboard's text, which the page has read because the IDE asked for it.
    pub pasted: Option<String>,
}

impl Plugin for PageWindow {
    fn debug_name(&self) -> &'static str {
        "page window"
    }

    /// A browser reports the clipboard's keys both as keys and as what they do, a desktop only as
    /// the latter.
    fn input_hook(&mut self, _context: &Context, input: &mut RawInput) {
        input.events.retain(|event| {
            !matches!(
                event,
                Event::Key { key: Key::C | Key::V | Key::X, pressed: true, modifiers, .. }
                    if modifiers.command && !modifiers.alt
            ) && !matches!(event, Event::Key { key: Key::Insert, modifiers, .. } if modifiers.shift)
        });
        input.events.extend(self.pasted.take().map(Event::Paste));
    }

    fn output_hook(&mut self, _context: &Context, output: &mut FullOutput) {
        for command in output.viewport_output.values().flat_map(|viewport| &viewport.commands) {
            match command {
                ViewportCommand::Title(title) => page().set_title(title),
                ViewportCommand::Fullscreen(is_full) => page().set_full_screen(*is_full),
                ViewportCommand::RequestPaste => page().paste(),
                _ => {}
            }
        }
    }
}
