//! The window itself: its title, its size and its close button.

use std::time::Duration;

use egui::ViewportCommand;

use super::Ide;
use super::questions::Leaving;

/// How long a change to the layout, the tabs or the settings may wait to be stored.
const STORE_AFTER: Duration = Duration::from_millis(400);

/// The height of a title bar and a task bar. A window that opens with less room than this to spare
/// is maximised, since only the system knows what is left of the monitor.
const DESKTOP_BARS: f32 = 64.0;

impl Ide {
    /// Keeps the window's title, answers its close button, and stores what has changed.
    pub(super) fn follow_window(&mut self) {
        let context = self.context.clone();
        let title = match &self.workspace {
            Some(open) if !open.unsaved_files().is_empty() => {
                format!("• {} – Trap15", open.model.project.name())
            }
            Some(open) => format!("{} – Trap15", open.model.project.name()),
            None => "Trap15".to_owned(),
        };
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let (window, now, is_active) =
            context.input(|input| (input.viewport().clone(), input.time, !input.events.is_empty()));
        if window.close_requested() && !self.is_quitting {
            self.ask_to_leave(Leaving::Quit);
            if !self.is_quitting {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
                context.request_repaint();
            }
        }
        if let Some((monitor, rect)) = window.monitor_size.zip(window.inner_rect)
            && !std::mem::replace(&mut self.is_fitted, true)
            && (rect.width() > monitor.x || rect.height() + DESKTOP_BARS > monitor.y)
        {
            context.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
        if window.fullscreen != Some(true) {
            self.preferences.maximized = window.maximized == Some(true);
            if let Some(rect) = window.inner_rect.filter(|_| !self.preferences.maximized) {
                self.preferences.window_size =
                    Some((rect.size() * context.zoom_factor()).round().into());
            }
        }
        if let Some(since) = self.changed_at.or(is_active.then_some(now)) {
            self.changed_at = Some(since);
            match STORE_AFTER.checked_sub(Duration::from_secs_f64((now - since).max(0.0))) {
                Some(left) => context.request_repaint_after(left),
                None => self.store_changes(),
            }
        }
    }
}
