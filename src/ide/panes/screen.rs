//! The machine's picture, and the way in for the user's keys and mouse.

use std::sync::Arc;

use egui::{
    Align, Color32, ColorImage, Context, Id, Layout, PointerButton, Pos2, Rect, Response, RichText,
    Role, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, UiBuilder, Vec2,
    WidgetInfo, emath::GuiRounding, pos2, vec2,
};
use trap15_machine::{Beam, Coordinate, Event, Hidden, MouseButton};

use super::crop::Crop;
use super::guest_keys::{GuestKeys, KeyJoystick};
use crate::ide::actions::{Action, GoAction, RunAction};
use crate::ide::theme::{self, icon};
use crate::ide::widgets;
use crate::ide::zoom::{Gestures, Zoom};
use trap15_debugger::{Command, Frame, Runner, Travel, View};

const FOOTER_HEIGHT: f32 = 26.0;
const NARROWEST_FOOTER_TEXT: f32 = 40.0;
/// A picture that would be at most this much larger than a whole multiple of its size is shown at
/// that multiple, which is sharper.
const SNAP: f32 = 1.12;

const BUTTONS: [(PointerButton, MouseButton); 3] = [
    (PointerButton::Primary, MouseButton::Left),
    (PointerButton::Secondary, MouseButton::Right),
    (PointerButton::Middle, MouseButton::Middle),
];

/// What a screen asks of a run, whose [`Runner`] may be on another thread.
pub trait RunRemote {
    fn send(&self, command: Command);
    fn travel(&self, travel: Travel);
}

impl RunRemote for Runner {
    fn send(&self, command: Command) {
        Runner::send(self, command);
    }

    fn travel(&self, travel: Travel) {
        Runner::travel(self, travel);
    }
}

pub struct ScreenContext<'a> {
    pub view: &'a View,
    pub runner: &'a dyn RunRemote,
    pub keys: &'a mut GuestKeys,
    /// `None` on a machine without joysticks.
    pub joystick: Option<&'a mut KeyJoystick>,
    pub whole_pixels: bool,
}

#[derive(Default)]
pub struct Screen {
    shown: Option<(Arc<Frame>, TextureOptions, TextureHandle)>,
    /// Whether the user has clicked the picture, and so given the guest even the IDE's own keys.
    is_clicked: bool,
    wants_focus: bool,
    pointer: Option<(i32, i32)>,
    buttons: [bool; 3],
    /// The pixel that the open menu is about.
    menu_pixel: (u32, u32),
    crop: Crop,
    zoom: Zoom,
    pub is_full: bool,
    was_window_full: bool,
    /// Only the picture, for a player who has no debugger.
    pub is_bare: bool,
}

fn id() -> Id {
    Id::unique("screen")
}

pub fn image_of(frame: &Frame) -> ColorImage {
    let size = [frame.width as usize, frame.height as usize];
    ColorImage::new(size, bytemuck::cast_slice(&frame.pixels).to_vec())
}

impl Screen {
    pub fn focus(&mut self) {
        (self.wants_focus, self.is_clicked) = (true, false);
    }

    pub fn has_focus(context: &Context) -> bool {
        context.memory(|memory| memory.has_focus(id()))
    }

    pub fn has_or_wants_focus(&self, context: &Context) -> bool {
        self.wants_focus || Self::has_focus(context)
    }

    /// Whether even the IDE's shortcuts go to the guest.
    pub fn has_every_key(&self, context: &Context, view: &View) -> bool {
        self.is_clicked && view.is_running() && Self::has_focus(context)
    }

    pub fn release(&mut self, context: &Context) {
        (self.wants_focus, self.is_clicked) = (false, false);
        context.memory_mut(|memory| memory.surrender_focus(id()));
    }

    /// Returns what the user asked for with the pane's own buttons.
    pub fn show(&mut self, ui: &mut Ui, mut context: ScreenContext) -> Option<Action> {
        let (palette, view) = (theme::palette(ui), context.view);
        // The user can also leave full screen by the system's or the browser's own means.
        let is_window_full = ui.input(|input| input.viewport().fullscreen) == Some(true);
        if std::mem::replace(&mut self.was_window_full, is_window_full) && !is_window_full {
            self.is_full = false;
            ui.request_repaint();
        }
        let whole = ui.available_rect_before_wrap();
        if view.program.is_none() || view.frame.pixels.is_empty() {
            (self.shown, self.crop, self.zoom) = Default::default();
            return idle_placeholder(ui);
        }
        let footer_height = if self.is_bare { 0.0 } else { FOOTER_HEIGHT };
        let (stage, footer) = whole.split_top_bottom_at_y(whole.bottom() - footer_height);
        let surround = if self.is_full { Color32::BLACK } else { palette.sunken };
        ui.painter().rect_filled(stage, 0.0, surround);
        let response = ui.interact(stage, id(), Sense::click_and_drag());
        let rect = self.paint_picture(ui, &response, view, context.whole_pixels);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The program's screen"));
        let scale = rect.size() / vec2(view.frame.width as f32, view.frame.height as f32);
        let pixel_at = |place: Pos2| {
            let pixel = ((place - rect.min) / scale).floor();
            (pixel.x as i32, pixel.y as i32)
        };
        let pointed = response.hover_pos().filter(|place| rect.contains(*place)).map(pixel_at);

        self.follow_focus(ui, &response);
        let is_live = view.is_running() && response.has_focus();
        if is_live {
            let joystick = context.joystick.as_deref().copied().unwrap_or(KeyJoystick::Off);
            let mut events = context.keys.take(ui.ctx(), joystick);
            events.extend(self.mouse_events(ui, &response, pixel_at));
            events.into_iter().for_each(|event| context.runner.send(Command::Input(event)));
            if !self.is_full && !self.is_bare {
                let edge = Stroke::new(if self.is_clicked { 2.0 } else { 1.0 }, palette.accent);
                ui.painter().rect_stroke(
                    rect.intersect(stage.shrink(2.0)),
                    0.0,
                    edge,
                    StrokeKind::Outside,
                );
            }
        }
        if self.is_bare {
            return None;
        } else if !is_live {
            self.pixel_menu(&response, pointed, context.runner);
        }
        if let Some(beam) = view.beam.filter(|_| !view.is_running()) {
            paint_beam(ui, stage, rect, scale, beam);
        }
        let footer = UiBuilder::new().max_rect(footer.shrink2(vec2(6.0, 0.0)));
        let footer = footer.layout(Layout::right_to_left(Align::Center));
        ui.scope_builder(footer, |ui| self.footer(ui, &mut context, is_live, pointed)).inner
    }

    fn follow_focus(&mut self, ui: &Ui, response: &Response) {
        let is_pressed = response.hovered() && ui.input(|input| input.pointer.primary_pressed());
        self.wants_focus |= is_pressed;
        widgets::take_focus(ui, id(), &mut self.wants_focus);
        // It keeps the keyboard when the program stops, so that a key still held types nowhere.
        if response.has_focus() {
            widgets::keep_focus(ui.ctx(), id());
        }
        self.is_clicked = is_pressed || (self.is_clicked && response.has_focus());
    }

    fn paint_picture(&mut self, ui: &Ui, response: &Response, view: &View, whole: bool) -> Rect {
        let stage = response.rect.shrink(2.0);
        let (frame, density) = (&view.frame, ui.pixels_per_point());
        let shape = vec2(frame.width as f32 * frame.pixel_aspect, frame.height as f32);
        let fit = (stage.size() * density / shape).min_elem().max(0.01);
        let scale =
            if fit >= 1.0 && (whole || fit / fit.floor() <= SNAP) { fit.floor() } else { fit };
        let fitted = (shape * scale).round() / density;
        let may_crop = fit < 1.0 && !self.is_bare && self.zoom.fits();
        let cropped = may_crop.then(|| self.crop.place(ui, stage, view)).flatten();
        if !self.is_bare {
            // A running program has the mouse's buttons, and a cropped console its wheel.
            let is_shared = view.is_running() || cropped.is_some();
            let gestures = if is_shared { Gestures::WheelMoves } else { Gestures::All };
            self.zoom.follow(ui, response, fitted, gestures);
        }
        let rect = cropped.unwrap_or_else(|| self.zoom.place(ui, stage, fitted));
        let rect = Rect::from_min_size(rect.min.round_to_pixels(density), rect.size());

        // Under twice the size, pixels of unequal widths show more than blur does.
        let is_large = rect.height() * density >= 2.0 * shape.y;
        let options = if is_large { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        let (shown, filter, texture) = self.shown.get_or_insert_with(|| {
            (frame.clone(), options, ui.ctx().load_texture("screen", image_of(frame), options))
        });
        if !Arc::ptr_eq(shown, frame) || *filter != options {
            (*shown, *filter) = (frame.clone(), options);
            texture.set(image_of(frame), options);
        }
        let all = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        ui.painter_at(stage).image(texture.id(), rect, all, Color32::WHITE);
        if cropped.is_some() {
            self.crop.paint_scroll_bar(ui, stage, rect);
        }
        rect
    }

    fn mouse_events(
        &mut self,
        ui: &Ui,
        response: &Response,
        pixel_at: impl Fn(Pos2) -> (i32, i32),
    ) -> Vec<Event> {
        let mut events = Vec::new();
        let pointer = response.interact_pointer_pos().or(response.hover_pos()).map(pixel_at);
        if let Some((x, y)) = pointer.filter(|_| pointer != self.pointer) {
            self.pointer = pointer;
            events.push(Event::MouseMove { x, y });
        }
        let state = ui.input(|input| input.pointer.clone());
        for ((own, button), is_down) in BUTTONS.into_iter().zip(&mut self.buttons) {
            if response.hovered() && state.button_pressed(own) {
                *is_down = true;
                events.push(Event::MouseButton { button, down: true });
            }
            if *is_down && !state.button_down(own) {
                *is_down = false;
                events.push(Event::MouseButton { button, down: false });
            }
        }
        events
    }

    fn pixel_menu(
        &mut self,
        response: &Response,
        pointed: Option<(i32, i32)>,
        runner: &dyn RunRemote,
    ) {
        if response.secondary_clicked() {
            let Some((x, y)) = pointed else { return };
            self.menu_pixel = (x as u32, y as u32);
        }
        let (x, y) = self.menu_pixel;
        response.context_menu(|ui| {
            ui.weak(format!("Pixel {x}, {y}"));
            if ui.button(format!("{}  Go to the instruction that drew it", icon::HISTORY)).clicked()
            {
                runner.travel(Travel::LastDraw { x, y });
            }
        });
    }

    fn footer(
        &mut self,
        ui: &mut Ui,
        context: &mut ScreenContext,
        is_live: bool,
        pointed: Option<(i32, i32)>,
    ) -> Option<Action> {
        let palette = theme::palette(ui);
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding = vec2(5.0, 1.0);
        let name = if self.is_full { "Leave full screen" } else { "Full screen" };
        let name = format!("{name} ({})", Action::Go(GoAction::FullScreen).key_name(ui.ctx()));
        let toggles = widgets::icon_button(ui, icon::FULL_SCREEN, &name).clicked();
        if let Some(joystick) = &mut context.joystick {
            egui::Popup::menu(&widgets::icon_button(ui, icon::JOYSTICK, "Joystick")).show(|ui| {
                for (choice, title) in KeyJoystick::CHOICES {
                    ui.radio_value(*joystick, choice, title);
                }
                ui.weak("A gamepad works the same joystick, and a second one the other.");
            });
        }
        layers_menu(ui, context);
        let zoom = widgets::icon_button(ui, icon::ZOOM_IN, "Zoom the screen");
        egui::Popup::menu(&zoom)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                ui.horizontal(|ui| self.zoom.show_buttons(ui));
                ui.weak("Or hold Ctrl and turn the wheel.");
            });
        let (text, colour) = match context.view.beam {
            _ if is_live && self.is_clicked => (
                "Every key goes to the program. Shift+Esc or a click outside leaves.".into(),
                palette.accent,
            ),
            _ if is_live => {
                let pause = Action::Run(RunAction::Pause).key_name(ui.ctx());
                (format!("Keys go to the program. {pause} pauses."), palette.accent)
            }
            _ if context.view.is_running() => {
                ("Click the picture to give the program the keys.".into(), palette.muted)
            }
            Some(Beam { position, .. }) => (
                format!("The beam is at line {}, cycle {}.", position.line, position.column),
                palette.muted,
            ),
            None => ("Right-click a pixel to find what drew it.".into(), palette.muted),
        };
        let symbol = if context.view.is_running() { icon::KEYBOARD } else { icon::PAUSE };
        let hint = RichText::new(format!("{symbol}  {text}")).size(12.0).color(colour);
        let place = pointed.map(|(x, y)| Coordinate::describe(&context.view.coordinates, x, y));
        let place = place.map(|place| RichText::new(place).size(12.0).color(palette.text));
        // A player's pointer rests on the picture, and must not hide who has the keys.
        let hint = (context.view.is_running() || place.is_none()).then_some(hint);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            for text in [hint, place].into_iter().flatten() {
                if ui.available_width() > NARROWEST_FOOTER_TEXT {
                    ui.add(egui::Label::new(text).truncate());
                }
            }
        });
        toggles.then_some(Action::Go(GoAction::FullScreen))
    }
}

fn layers_menu(ui: &mut Ui, context: &ScreenContext) {
    let (program, hidden) = (context.view.program.as_ref(), context.view.hidden);
    let groups =
        program.map_or(&[][..], |program| program.build.project.target.description().layers);
    if groups.is_empty() {
        return;
    }
    let symbol = RichText::new(icon::LAYERS).size(15.0);
    let button = ui.add(egui::Button::selectable(hidden.layers != 0, symbol));
    let menu = egui::Popup::menu(&button.accessible_name("Layers").on_hover_text("Layers"));
    menu.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let (mut layers, mut bits) = (hidden.layers, (0..).map(|index| 1 << index));
        ui.horizontal_top(|ui| {
            for group in groups {
                ui.vertical(|ui| {
                    for (name, bit) in group.iter().zip(&mut bits) {
                        layers ^= if ui.checkbox(&mut (layers & bit == 0), *name).changed() {
                            bit
                        } else {
                            0
                        };
                    }
                });
            }
        });
        if ui.add_enabled(layers != 0, egui::Button::new("Show all")).clicked() {
            layers = 0;
        }
        if layers != hidden.layers {
            context.runner.send(Command::Hide(Hidden { layers, ..hidden }));
        }
    });
}

fn idle_placeholder(ui: &mut Ui) -> Option<Action> {
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::palette(ui).sunken);
    widgets::placeholder(ui, icon::SCREEN, "The program's screen appears here.");
    ui.add_space(6.0);
    let key = Action::Run(RunAction::Run).key_name(ui.ctx());
    let run =
        ui.vertical_centered(|ui| ui.button(format!("{}  Press {key} to run", icon::RUN))).inner;
    run.clicked().then_some(Action::Run(RunAction::Run))
}

/// Shades what the beam has not drawn yet in this frame, and marks where it is.
fn paint_beam(ui: &Ui, stage: Rect, picture: Rect, scale: Vec2, beam: Beam) {
    let (painter, colour) = (ui.painter_at(picture.intersect(stage)), theme::palette(ui).current);
    let at = picture.min + vec2(beam.x as f32, beam.y as f32 + 0.5) * scale;
    if picture.y_range().contains(at.y) {
        painter.rect_filled(picture.with_min_y(at.y), 0.0, Color32::from_black_alpha(70));
        painter.hline(picture.x_range(), at.y, Stroke::new(1.0, colour.gamma_multiply(0.7)));
        painter.circle(picture.clamp(at), 3.5, colour, Stroke::new(1.0, Color32::BLACK));
    }
}
