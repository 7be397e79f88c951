//! The buttons that run the program, the timeline, the speed and the target.

use egui::{Align, Button, Layout, Popup, RichText, Ui, vec2};

use crate::ide::actions::{Action, AppAction, RunAction};
use crate::ide::debug::DebugPane;
use crate::ide::preferences::Preferences;
use crate::ide::request::Request;
use crate::ide::run::SPEEDS;
use crate::ide::theme::{self, icon};
use crate::ide::workspace::Workspace;
use trap15_debugger::Speed;
use trap15_project::Target;

const HEIGHT: f32 = 28.0;

const GROUPS: [&[RunAction]; 3] = [
    &[RunAction::Restart, RunAction::Stop],
    &[RunAction::StepInto, RunAction::StepOver, RunAction::StepOut, RunAction::StepFrame],
    &[RunAction::BackInto, RunAction::BackOver, RunAction::BackFrame, RunAction::Backwards],
];

pub fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    preferences: &Preferences,
    requests: &mut Vec<Request>,
) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().interact_size.y = HEIGHT;
    ui.horizontal(|ui| {
        requests.extend(button(ui, Action::App(AppAction::Gallery), icon::HOME, true));
        ui.add_space(6.0);
        requests.extend(main_button(ui, workspace));
        ui.add_space(4.0);
        for group in GROUPS {
            for action in group.iter().copied().map(Action::Run) {
                requests.extend(button(ui, action, action.entry().icon, workspace.can(action)));
            }
            divider(ui);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            target_menu(ui, workspace, requests);
            let speaker = if preferences.muted { icon::MUTED } else { icon::SOUND };
            requests.extend(button(ui, Action::App(AppAction::ToggleSound), speaker, true));
            speed_menu(ui, workspace.model.choices.speed, requests);
            divider(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                workspace.show_debug_pane(ui, &mut DebugPane::Timeline);
            });
        });
    });
}

fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(12.0).shrink(5.0));
}

fn describe(ui: &Ui, action: Action) -> String {
    let entry = action.entry();
    format!("{}   {}", entry.title.trim_end_matches('…'), entry.shortcut(ui.ctx()))
}

fn button(ui: &mut Ui, action: Action, icon: &str, is_enabled: bool) -> Option<Request> {
    let button = Button::new(RichText::new(icon).size(17.0))
        .frame_when_inactive(false)
        .min_size(vec2(31.0, HEIGHT));
    let response = ui.add_enabled(is_enabled, button).accessible_name(action.entry().title);
    let tip = describe(ui, action);
    response.on_hover_text(&tip).on_disabled_hover_text(tip).clicked().then_some(action.into())
}

fn main_button(ui: &mut Ui, workspace: &Workspace) -> Option<Request> {
    let palette = theme::palette(ui);
    let (action, title, fill) = match () {
        () if workspace.run.view.is_running() => (RunAction::Pause, "Pause", palette.accent),
        () if workspace.run.is_over()
            || workspace.run.is_older_than(&workspace.model.documents) =>
        {
            (RunAction::Run, "Run", palette.success)
        }
        () => (RunAction::Run, "Continue", palette.success),
    };
    let entry = Action::Run(action).entry();
    let text = theme::bold(format!("{}  {title}", entry.icon)).color(palette.on_accent);
    let key = RichText::new(entry.shortcut(ui.ctx()))
        .size(11.0)
        .color(palette.on_accent.gamma_multiply(0.75));
    let button = Button::new(text).right_text(key).fill(fill).min_size(vec2(122.0, HEIGHT));
    ui.add(button)
        .accessible_name(format!("{title} the program"))
        .clicked()
        .then_some(entry.action.into())
}

fn speed_menu(ui: &mut Ui, speed: Speed, requests: &mut Vec<Request>) {
    let title = SPEEDS.iter().find(|(choice, _)| *choice == speed).map_or("", |(_, title)| title);
    let palette = theme::palette(ui);
    let colour = if speed == Speed::default() { palette.text } else { palette.changed };
    let button = Button::new(RichText::new(format!("{}  {title}", icon::SPEED)).color(colour))
        .frame_when_inactive(false);
    let button = ui.add(button).accessible_name(format!("Speed {title}")).on_hover_text("Speed");
    Popup::menu(&button).show(|ui| {
        for (choice, title) in SPEEDS.into_iter().rev() {
            if ui.selectable_label(choice == speed, title).clicked() {
                requests.push(Request::SetSpeed(choice));
            }
        }
    });
}

fn target_menu(ui: &mut Ui, workspace: &Workspace, requests: &mut Vec<Request>) {
    let project = &workspace.model.project;
    let standard = project.video_standard().map(|name| format!(" {name}")).unwrap_or_default();
    let title =
        format!("{}  {}{standard}  {}", icon::REGISTERS, project.target.title(), icon::DOWN);
    let button =
        ui.button(title).accessible_name(format!("Target {}{standard}", project.target.title()));
    Popup::menu(&button).show(|ui| {
        for target in Target::ALL {
            let item = Button::selectable(target == project.target, target.title());
            let item = ui.add_enabled(workspace.model.can_run_on(target), item);
            if item.on_disabled_hover_text("This project has no program for it").clicked() {
                requests.push(Request::SetTarget(target));
            }
        }
        ui.separator();
        if ui.button("Video, memory and ROMs…").clicked() {
            requests.push(Action::App(AppAction::Settings).into());
        }
    });
}
