//! A packed game: its run, and a window with only its screen.

use std::sync::Arc;

use egui::{Context, Key, Modifiers, Ui, ViewportCommand};
use trap15_debugger::{
    Command, Goal, HintSettings, Notice, Reason, ReloadMode, Runner, Setting, Start, Status, View,
};
use trap15_host::Permissions;
use trap15_machine::Event;
use trap15_project::{Overlays, Project};

use super::host::{GuestDialogs, SharedHost};
pub use super::panes::guest_keys::{GuestKeys, KeyJoystick};
pub use super::panes::guest_pads::{GuestPads, Wiring};
use super::panes::screen::{Screen, ScreenContext};
use super::{theme, widgets};

/// A run with no debugger, in a window or in a page.
pub struct PackedRun {
    project: Project,
    runner: Runner,
    problem: Option<String>,
}

impl PackedRun {
    pub const KEY_JOYSTICK: KeyJoystick = KeyJoystick::Port2;

    pub fn new(runner: Runner, project: Project) -> Self {
        runner.set(Setting::Reload(ReloadMode::Off));
        runner.set(Setting::Hints(HintSettings { enabled: false, ..HintSettings::default() }));
        let mut run = Self { project, runner, problem: None };
        run.start();
        run
    }

    pub fn start(&mut self) {
        let (overlays, permissions) = (Overlays::new(), Permissions::default());
        self.runner.start(Start {
            project: self.project.clone(),
            overlays,
            permissions,
            goal: Some(Goal::Run),
        });
        self.problem = None;
    }

    /// Call once a frame. With the view comes a sentence once the game is over.
    pub fn poll(&mut self) -> (Arc<View>, Option<String>) {
        let (view, notices) = self.runner.poll();
        for notice in notices {
            if let Notice::Error(problem) = notice {
                self.problem = Some(problem);
            }
        }
        let ending = match (&self.problem, &view.status) {
            (Some(problem), _) => Some(problem.clone()),
            (None, Status::Paused(Reason::Fault(fault))) => {
                Some(format!("The program stopped: {}.", fault.title))
            }
            (None, Status::Paused(Reason::Halted)) => Some("The program has ended.".to_owned()),
            (None, Status::Paused(_)) => {
                self.runner.send(Command::Go(Goal::Run));
                None
            }
            (None, _) => None,
        };
        (view, ending)
    }

    pub fn give(&self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.runner.send(Command::Input(event)));
    }

    pub fn wiring(&self) -> Wiring {
        Wiring::new(self.project.target, Self::KEY_JOYSTICK)
    }
}

pub struct Player {
    host: SharedHost,
    run: PackedRun,
    screen: Screen,
    keys: GuestKeys,
    pads: GuestPads,
}

impl Player {
    pub fn new(context: &Context, host: SharedHost, project: Project) -> Self {
        theme::install(context);
        context.set_theme(egui::Theme::Dark);
        // A player shows no file dialogs, so the program finds each cancelled.
        let (dialogs, _) = GuestDialogs::new(&*host);
        let runner = host.new_runner(dialogs);
        let (screen, keys, pads) = Default::default();
        let mut player = Self { host, run: PackedRun::new(runner, project), screen, keys, pads };
        player.screen.is_bare = true;
        player
    }

    fn show_ending(&mut self, ui: &mut Ui, text: String) {
        egui::Panel::bottom("ending").show(ui, |ui| {
            ui.horizontal(|ui| {
                if widgets::primary_button(ui, "Play again").clicked() {
                    self.run.start();
                }
                ui.label(text);
            });
        });
    }
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let (view, ending) = self.run.poll();
        let toggles = ui.input_mut(|input| input.consume_key(Modifiers::ALT, Key::Enter));
        if let Some(text) = ending {
            self.show_ending(ui, text);
        }
        if view.program.is_some() {
            self.screen.focus();
            let joystick = Some(&mut { PackedRun::KEY_JOYSTICK });
            let context = ScreenContext {
                view: &view,
                runner: &self.run.runner,
                keys: &mut self.keys,
                joystick,
                whole_pixels: false,
            };
            let panel = egui::CentralPanel::default().frame(egui::Frame::NONE);
            panel.show(ui, |ui| self.screen.show(ui, context));
        }
        self.run.give(self.keys.finish(view.is_running()));
        self.pads.pass_on(ui.ctx(), &*self.host, &view, &self.run.runner, self.run.wiring());
        if toggles {
            self.screen.is_full = !self.screen.is_full;
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(self.screen.is_full));
        }
    }
}
