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
        drop_false_releases(&mut input.events);
        input.events.extend(self.pasted.take().map(Event::Paste));
        let window = input.viewports.entry(input.viewport_id).or_default();
        window.fullscreen = Some(page().is_full_screen());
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

/// When Ctrl goes up, eframe reports that every other key has too, which only Cmd calls for. Games
/// fire with Ctrl while the arrow keys are held.
fn drop_false_releases(events: &mut Vec<Event>) {
    let mut follows_control = false;
    events.retain(|event| match event {
        Event::Key { pressed: false, physical_key: None, .. } => !follows_control,
        Event::Key { pressed, physical_key, .. } => {
            let is_control = matches!(physical_key, Some(Key::ControlLeft | Key::ControlRight));
            follows_control = is_control && !pressed;
            true
        }
        _ => true,
    });
}
