//! The window of a packed game: only its screen.

use egui::{Context, Key, Modifiers, Ui, ViewportCommand};

use super::host::{GuestDialogs, SharedHost};
use super::panes::guest_keys::{GuestKeys, KeyJoystick};
use super::panes::guest_pads::{GuestPads, Wiring};
use super::panes::screen::{Screen, ScreenContext};
use super::{theme, widgets};
use trap15_debugger::{
    Command, Goal, HintSettings, Notice, Reason, ReloadMode, Runner, Setting, Start, Status, View,
};
use trap15_host::Permissions;
use trap15_project::{Overlays, Project};

pub struct Player {
    host: SharedHost,
    project: Project,
    runner: Runner,
    screen: Screen,
    keys: GuestKeys,
    pads: GuestPads,
    problem: Option<String>,
}

impl Player {
    pub fn new(context: &Context, host: SharedHost, project: Project) -> Self {
        theme::install(context);
        context.set_theme(egui::Theme::Dark);
        // A game's file dialogs count as cancelled.
        // A player shows no file dialogs, so the program finds each cancelled.
        let (dialogs, _) = GuestDialogs::new(&*host);
        let runner = host.new_runner(dialogs);
        runner.set(Setting::Reload(ReloadMode::Off));
        runner.set(Setting::Hints(HintSettings { enabled: false, ..HintSettings::default() }));
        let (screen, keys, pads) = Default::default();
        let mut player = Self { host, project, runner, screen, keys, pads, problem: None };
        player.screen.is_bare = true;
        player.start();
        player
    }

    fn start(&mut self) {
        let (overlays, permissions) = (Overlays::new(), Permissions::default());
        self.runner.start(Start {
            project: self.project.clone(),
            overlays,
            permissions,
            goal: Some(Goal::Run),
        });
        self.problem = None;
    }

    fn ending(&mut self, ui: &mut Ui, view: &View) {
        let text = match (&self.problem, &view.status) {
            (Some(problem), _) => problem.clone(),
            (None, Status::Paused(Reason::Fault(fault))) => {
                format!("The program stopped: {}.", fault.title)
            }
            (None, Status::Paused(Reason::Halted)) => "The program has ended.".to_owned(),
            (None, Status::Paused(_)) => return self.runner.send(Command::Go(Goal::Run)),
            (None, _) => return,
        };
        egui::Panel::bottom("ending").show(ui, |ui| {
            ui.horizontal(|ui| {
                if widgets::primary_button(ui, "Play again").clicked() {
                    self.start();
                }
                ui.label(text);
            });
        });
    }
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let (view, notices) = self.runner.poll();
        for notice in notices {
            if let Notice::Error(problem) = notice {
                self.problem = Some(problem);
            }
        }
        let toggles = ui.input_mut(|input| input.consume_key(Modifiers::ALT, Key::Enter));
        self.ending(ui, &view);
        if view.program.is_some() {
            self.screen.focus();
            let joystick = Some(&mut KeyJoystick::Port2);
            let context = ScreenContext {
                view: &view,
                runner: &self.runner,
                keys: &mut self.keys,
                joystick,
                whole_pixels: false,
            };
            let panel = egui::CentralPanel::default().frame(egui::Frame::NONE);
            panel.show(ui, |ui| self.screen.show(ui, context));
        }
        self.keys
            .finish(view.is_running())
            .into_iter()
            .for_each(|event| self.runner.send(Command::Input(event)));
        let wiring = Wiring::new(self.project.target, KeyJoystick::Port2);
        self.pads.pass_on(ui.ctx(), &*self.host, &view, &self.runner, wiring);
        if toggles {
            self.screen.is_full = !self.screen.is_full;
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(self.screen.is_full));
        }
    }
}
