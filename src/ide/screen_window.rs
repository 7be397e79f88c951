//! The window of a program that another editor debugs: its screen, with the keys and gamepads.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use egui::{Context, Key, Modifiers, Ui, ViewportCommand};
use trap15_debugger::{Command, View};

use super::host::SharedHost;
use super::panes::guest_keys::{GuestKeys, KeyJoystick};
use super::panes::guest_pads::{GuestPads, Wiring};
use super::panes::screen::{RunRemote, Screen, ScreenContext};
use super::theme;

/// Brings views to the window from the thread that runs the program.
pub struct ScreenFeed {
    /// `None` once the window is to close.
    view: Mutex<Option<Arc<View>>>,
    context: OnceLock<Context>,
}

impl ScreenFeed {
    pub fn new(view: Arc<View>) -> Self {
        Self { view: Mutex::new(Some(view)), context: OnceLock::new() }
    }

    pub fn show(&self, view: Arc<View>) {
        self.replace(Some(view));
    }

    pub fn close(&self) {
        self.replace(None);
    }

    fn replace(&self, view: Option<Arc<View>>) {
        *self.view.lock().unwrap_or_else(PoisonError::into_inner) = view;
        self.context.get().into_iter().for_each(Context::request_repaint);
    }
}

pub struct ScreenWindow {
    host: SharedHost,
    feed: Arc<ScreenFeed>,
    run: Box<dyn RunRemote>,
    screen: Screen,
    keys: GuestKeys,
    pads: GuestPads,
    joystick: KeyJoystick,
}

impl ScreenWindow {
    pub fn new(
        context: &Context,
        host: SharedHost,
        feed: Arc<ScreenFeed>,
        run: Box<dyn RunRemote>,
    ) -> Self {
        theme::install(context);
        context.set_theme(egui::Theme::Dark);
        feed.context.get_or_init(|| context.clone());
        let (screen, keys, pads, joystick) = Default::default();
        Self { host, feed, run, screen, keys, pads, joystick }
    }
}

impl eframe::App for ScreenWindow {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let view = self.feed.view.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let Some(view) = view else { return ui.send_viewport_cmd(ViewportCommand::Close) };
        let Some(program) = &view.program else { return };
        let target = program.build.project.target;
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F6)) {
            self.run.send(Command::Pause);
        }
        let has_shortcut = ui.input_mut(|input| input.consume_key(Modifiers::ALT, Key::Enter));

        self.screen.focus();
        let context = ScreenContext {
            view: &view,
            runner: &*self.run,
            keys: &mut self.keys,
            joystick: target.description().has_joysticks.then_some(&mut self.joystick),
            whole_pixels: false,
        };
        let frame = egui::Frame::NONE.fill(ui.visuals().panel_fill);
        let panel = egui::CentralPanel::default().frame(frame);
        // With a program on show, the screen's only action is that of its full-screen button.
        let has_clicked = panel.show(ui, |ui| self.screen.show(ui, context)).inner.is_some();
        if let Some(release) = self.keys.finish(view.is_running()) {
            self.run.send(Command::Input(release));
        }
        let wiring = Wiring::new(target, self.joystick);
        self.pads.pass_on(ui.ctx(), &*self.host, &view, &*self.run, wiring);
        if has_shortcut || has_clicked {
            self.screen.is_full = !self.screen.is_full;
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(self.screen.is_full));
        }
    }
}
