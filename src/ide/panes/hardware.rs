//! A machine's hardware window: digits, LEDs, switches, push buttons and interrupts.

use egui::{
    Align2, Color32, DragValue, FontId, Grid, Rect, Response, Role, ScrollArea, Sense, Shape,
    Stroke, Ui, WidgetInfo, pos2, vec2,
};
use trap15_machine::{Event, HardwareWindow, Switch};

use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use trap15_debugger::{Command, Runner, Session, View};

/// The board looks the same in both themes, as a real one would.
const BOARD: Color32 = Color32::from_rgb(0x12, 0x13, 0x16);
const LIT: Color32 = Color32::from_rgb(0xFF, 0x45, 0x38);
const UNLIT: Color32 = Color32::from_rgb(0x30, 0x1A, 0x1A);
const METAL: Color32 = Color32::from_rgb(0xC4, 0xC9, 0xD2);
const SLOT: Color32 = Color32::from_rgb(0x33, 0x37, 0x40);
const PRINT: Color32 = Color32::from_rgb(0x8A, 0x92, 0xA2);

const COLUMN: f32 = 33.0;
const LABEL_WIDTH: f32 = 54.0;
const LEVELS: usize = 7;

/// The ends of each segment in a digit one unit wide and high, in the order of their bits.
const SEGMENTS: [[(f32, f32); 2]; 7] = [
    [(0.0, 0.0), (1.0, 0.0)],
    [(1.0, 0.0), (1.0, 0.5)],
    [(1.0, 0.5), (1.0, 1.0)],
    [(0.0, 1.0), (1.0, 1.0)],
    [(0.0, 0.5), (0.0, 1.0)],
    [(0.0, 0.0), (0.0, 0.5)],
    [(0.0, 0.5), (1.0, 0.5)],
];

#[derive(Clone, Copy)]
enum Device {
    Digits,
    Leds,
    Switches,
    Buttons,
}

/// The devices from the top, with their heights.
const ROWS: [(Device, f32); 4] = [
    (Device::Digits, 47.0),
    (Device::Leds, 22.0),
    (Device::Switches, 36.0),
    (Device::Buttons, 28.0),
];

pub struct Hardware {
    /// A bit for each push button that the pointer holds down.
    held: u8,
    intervals: [u32; LEVELS],
}

impl Default for Hardware {
    fn default() -> Self {
        Self { held: 0, intervals: [1000; LEVELS] }
    }
}

impl Hardware {
    pub fn show(&mut self, ui: &mut Ui, view: &View, runner: &mut Runner) {
        let read = |session: &mut Session| session.machine().hardware_window();
        let Some(reading) = runner.ask((), read).and_then(|answer| *answer) else {
            return widgets::placeholder(ui, icon::HARDWARE, "Run or step to use the hardware.");
        };
        let operate = |switch| {
            let event = Event::Switch(switch);
            runner.send(if view.is_running() {
                Command::Input(event)
            } else {
                Command::Edit(event)
            });
        };
        let is_wide = ui.available_width() > 600.0;
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let parts = |ui: &mut Ui| {
                self.board(ui, &reading, &operate);
                ui.add_space(8.0);
                ui.vertical(|ui| self.interrupts(ui, &reading, &operate));
            };
            if is_wide { ui.horizontal_top(parts) } else { ui.vertical(parts) }
        });
    }

    fn board(&mut self, ui: &mut Ui, reading: &HardwareWindow, operate: &impl Fn(Switch)) {
        let size = vec2(
            8.0 * COLUMN + LABEL_WIDTH + 12.0,
            ROWS.iter().map(|row| row.1).sum::<f32>() + 10.0,
        );
        let (board, _) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter().rect_filled(board, 8.0, BOARD);
        let (mut top, mut held) = (board.top() + 5.0, 0);
        let HardwareWindow { digits, leds, switches, buttons, .. } = *reading;
        for (device, height) in ROWS {
            let address = match device {
                Device::Digits => digits.address,
                Device::Leds => leds.address,
                Device::Switches => switches.address,
                Device::Buttons => buttons.address,
            };
            let label = pos2(board.right() - 7.0, top + height / 2.0);
            ui.painter().text(
                label,
                Align2::RIGHT_CENTER,
                format!("${address:06X}"),
                FontId::monospace(10.5),
                PRINT,
            );
            for column in 0..8 {
                let corner = pos2(board.left() + 6.0 + column as f32 * COLUMN, top);
                let (cell, bit) = (Rect::from_min_size(corner, vec2(COLUMN, height)), 7 - column);
                let is_set = |byte: u8| byte >> bit & 1 == 1;
                match device {
                    Device::Digits => digit(ui, cell, digits.value[column as usize]),
                    Device::Leds => led(ui, cell, bit, is_set(leds.value)),
                    Device::Switches if switch(ui, cell, bit, is_set(switches.value)).clicked() => {
                        operate(Switch::Switches(switches.value ^ 1 << bit));
                    }
                    Device::Buttons => {
                        let button = push_button(ui, cell, bit, !is_set(buttons.value));
                        held |=
                            u8::from(button.is_pointer_button_down_on() || button.clicked()) << bit;
                    }
                    Device::Switches => {}
                }
            }
            top += height;
        }
        if std::mem::replace(&mut self.held, held) != held {
            operate(Switch::Buttons(!held));
            ui.ctx().request_repaint();
        }
    }

    fn interrupts(&mut self, ui: &mut Ui, reading: &HardwareWindow, operate: &impl Fn(Switch)) {
        ui.spacing_mut().interact_size.x = 28.0;
        ui.spacing_mut().button_padding.x = 2.0;
        ui.label(theme::bold("Interrupts"));
        Grid::new("interrupts").spacing([2.0, 4.0]).min_col_width(0.0).show(ui, |ui| {
            ui.weak("Now");
            for level in 1..=LEVELS as u8 {
                let button = ui.add_sized([32.0, 22.0], egui::Button::new(level.to_string()));
                if button.accessible_name(format!("Interrupt {level}")).clicked() {
                    operate(Switch::Interrupt { level });
                }
            }
            ui.end_row();
            let timers = || (1..).zip(reading.timers.iter().copied());
            ui.weak("Auto ");
            for ((level, timer), interval) in timers().zip(self.intervals) {
                let mut is_on = timer.is_some();
                let tick = ui.add_sized([32.0, 20.0], egui::Checkbox::without_text(&mut is_on));
                if tick.accessible_name(format!("Repeat interrupt {level}")).changed() {
                    operate(Switch::Timer {
                        level,
                        milliseconds: if is_on { interval } else { 0 },
                    });
                }
            }
            ui.end_row();
            ui.weak("ms");
            for ((level, timer), interval) in timers().zip(&mut self.intervals) {
                *interval = timer.unwrap_or(*interval);
                ui.style_mut().drag_value_text_style = egui::TextStyle::Small;
                let field =
                    DragValue::new(interval).range(1..=u32::MAX).update_while_editing(false);
                let field =
                    ui.add_sized([32.0, 20.0], field).accessible_name(format!("Interval {level}"));
                if field.changed() && timer.is_some() {
                    operate(Switch::Timer { level, milliseconds: *interval });
                }
            }
        });
        ui.add_space(4.0);
        ui.spacing_mut().button_padding.x = 8.0;
        let reset = ui
            .button("Reset")
            .on_hover_text("Loads the stack pointer from $0, and the program counter from $4");
        if reset.clicked() {
            operate(Switch::Reset);
        }
    }
}

fn digit(ui: &Ui, cell: Rect, segments: u8) {
    let body = Rect::from_center_size(cell.center() - vec2(2.0, 0.0), vec2(16.0, 34.0));
    let colour = |bit: usize| if segments >> bit & 1 == 1 { LIT } else { UNLIT };
    let slanted = |(x, y): (f32, f32)| body.lerp_inside(vec2(x, y)) + vec2(3.0 * (0.5 - y), 0.0);
    for (bit, ends) in SEGMENTS.into_iter().enumerate() {
        let [from, to] = ends.map(slanted);
        let along = (to - from).normalized();
        let (tip, side) = (along * 2.8, along.rot90() * 1.9);
        let (from, to) = (from + along * 0.8, to - along * 0.8);
        let outline =
            vec![from, from + tip + side, to - tip + side, to, to - tip - side, from + tip - side];
        ui.painter().add(Shape::convex_polygon(outline, colour(bit), Stroke::NONE));
    }
    ui.painter().circle_filled(body.right_bottom() + vec2(4.5, 0.0), 2.0, colour(7));
}

fn part(ui: &Ui, cell: Rect, name: String, sense: Sense, is_on: bool) -> Response {
    let response = ui.interact(cell, ui.scope_id().with(&name), sense);
    response.widget_info(|| WidgetInfo::selected(Role::Switch, true, is_on, &name));
    response.on_hover_text(name)
}

fn led(ui: &Ui, cell: Rect, bit: u32, is_lit: bool) {
    part(ui, cell, format!("LED {bit}"), Sense::hover(), is_lit);
    if is_lit {
        ui.painter().circle_filled(cell.center(), 10.0, LIT.gamma_multiply(0.22));
    }
    ui.painter().circle_filled(cell.center(), 6.5, if is_lit { LIT } else { UNLIT });
}

fn switch(ui: &Ui, cell: Rect, bit: u32, is_up: bool) -> Response {
    let lever = cell.center() + vec2(0.0, if is_up { -7.0 } else { 7.0 });
    let slot = if is_up { Color32::from_rgb(0x2C, 0x8A, 0x55) } else { SLOT };
    ui.painter().rect_filled(Rect::from_center_size(cell.center(), vec2(16.0, 30.0)), 8.0, slot);
    ui.painter().circle_filled(lever, 6.0, METAL);
    part(ui, cell, format!("Switch {bit}"), Sense::click(), is_up)
}

fn push_button(ui: &Ui, cell: Rect, bit: u32, is_down: bool) -> Response {
    ui.painter().rect_filled(Rect::from_center_size(cell.center(), vec2(22.0, 22.0)), 4.0, SLOT);
    ui.painter().circle_filled(
        cell.center(),
        if is_down { 5.5 } else { 7.5 },
        if is_down { PRINT } else { METAL },
    );
    part(ui, cell, format!("Push button {bit}"), Sense::click_and_drag(), is_down)
}
