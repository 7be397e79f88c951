//! The pixel editor's tools and inks, and what the pointer does with them.

use std::sync::Arc;

use egui::{Button, Popup, PopupCloseBehavior, Response, RichText, Ui, Vec2, vec2};
use trap15_assets::{Art, Brush, Drawing, Gamut, Ink, Point, Rect, Shape, colour};

use super::arrangement::Arrangement;
use super::canvas::Placement;
use crate::ide::theme::icon;
use crate::ide::{colour_picker, widgets};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Pencil,
    Eraser,
    Shape(Shape),
    Dropper,
}

const TOOLS: [(Tool, &str, &str); 7] = [
    (Tool::Pencil, icon::EDIT, "Pencil (the right button erases)"),
    (Tool::Eraser, icon::ERASER, "Eraser"),
    (Tool::Shape(Shape::Line), icon::LINE, "Line"),
    (Tool::Shape(Shape::Frame), icon::RECTANGLE, "Rectangle"),
    (Tool::Shape(Shape::Box), "■", "Filled rectangle"),
    (Tool::Shape(Shape::Flood), icon::FILL, "Fill"),
    (Tool::Dropper, icon::DROPPER, "Take a colour from the picture (Alt+click)"),
];

/// From a press of a button to its release.
struct Stroke {
    brush: Brush,
    tool: Tool,
    /// Of the stroke's frame, on the canvas.
    corner: Vec2,
    first: Point,
    last: Option<Point>,
}

#[derive(Default)]
pub struct Tools {
    tool: Tool,
    ink: Option<Ink>,
    /// `None` leaves it to the conversion.
    is_wide: Option<bool>,
    stroke: Option<Stroke>,
    /// What there is to paint with, which takes a pass over the pixels to find.
    inks: Option<(Arc<Art>, Gamut, Vec<Ink>)>,
}

impl Tools {
    /// `is_multicolour` says whether the target shows pairs of pixels.
    pub fn show(&mut self, ui: &mut Ui, drawing: &mut Drawing, gamut: Gamut, is_multicolour: bool) {
        ui.horizontal_wrapped(|ui| {
            for (tool, symbol, name) in TOOLS {
                let button =
                    Button::selectable(self.tool == tool, RichText::new(symbol).size(15.0));
                if ui.add(button).accessible_name(name).on_hover_text(name).clicked() {
                    self.tool = tool;
                }
            }
            ui.separator();
            let mut step = |is_possible, symbol, name| {
                let button = |ui: &mut Ui| widgets::icon_button(ui, symbol, name);
                ui.add_enabled_ui(is_possible, button).inner.clicked()
            };
            if step(drawing.can_undo(), icon::STEP_BACK, "Undo") {
                drawing.undo();
            }
            if step(drawing.can_redo(), icon::REDO, "Redo") {
                drawing.redo();
            }
            let mut is_wide = self.is_wide.unwrap_or(is_multicolour);
            if gamut == Gamut::Sixteen && ui.checkbox(&mut is_wide, "Wide pixels").changed() {
                self.is_wide = Some(is_wide);
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
            self.show_inks(ui, drawing, gamut);
        });
    }

    fn show_inks(&mut self, ui: &mut Ui, drawing: &mut Drawing, gamut: Gamut) {
        // Inks that came and went during a stroke would move the canvas under the pointer.
        self.inks.take_if(|(art, own, _)| {
            self.stroke.is_none() && !(Arc::ptr_eq(art, drawing.art()) && *own == gamut)
        });
        let find = || (drawing.art().clone(), gamut, drawing.inks(gamut));
        let (.., inks) = self.inks.get_or_insert_with(find);
        let is_usable = |ink: &Ink| match (ink, inks.first()) {
            (Ink::Colour(_), Some(Ink::Colour(_))) => true,
            _ => inks.contains(ink),
        };
        let usual = inks.get(1).or(inks.first()).copied();
        let Some(mut chosen) = self.ink.filter(is_usable).or(usual) else { return };
        for &ink in inks.iter() {
            let name = describe(ink, drawing, gamut);
            if colour_picker::swatch(ui, drawing.colour_of(ink), &name, ink == chosen).clicked() {
                chosen = ink;
                if matches!(self.tool, Tool::Eraser | Tool::Dropper) {
                    self.tool = Tool::Pencil;
                }
            }
        }
        ui.add_space(6.0);
        let is_entry = drawing.can_change_colour(chosen);
        if is_entry || matches!(chosen, Ink::Colour(_)) {
            let title = if is_entry { "Change this colour" } else { "Mix a colour" };
            let button = widgets::icon_button(ui, icon::PALETTE, title);
            let popup = Popup::from_toggle_button_response(&button)
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            let number = gamut.number(drawing.colour_of(chosen));
            let shown = popup.show(|ui| colour_picker::show(ui, gamut, number));
            match shown.and_then(|shown| shown.inner).map(|number| gamut.colour(number)) {
                Some(colour) if is_entry => drawing.set_colour(chosen, colour),
                Some(colour) => chosen = Ink::Colour(colour),
                None => {}
            }
        }
        if !ui.input(|input| input.pointer.any_down()) && self.stroke.is_none() {
            drawing.end_stroke();
        }
        self.ink = Some(chosen);
    }

    /// Paints where the pointer is pressed on the canvas.
    pub fn follow_pointer(
        &mut self,
        (response, placement): (&Response, Placement),
        arrangement: &Arrangement,
        drawing: &mut Drawing,
        gamut: Gamut,
        is_multicolour: bool,
    ) {
        let (pointer, takes_colour) =
            response.ctx.input(|input| (input.pointer.clone(), input.modifiers.alt));
        let position = response.interact_pointer_pos();
        let begin = || {
            let erases = pointer.secondary_down() || response.secondary_clicked();
            let paints = pointer.primary_down() || response.clicked();
            let start = position.map(|now| pointer.press_origin().unwrap_or(now));
            let place = placement.point(start.filter(|_| erases || paints)?)?;
            let (within, first) =
                arrangement.frame_at(place).zip(arrangement.picture_point(place))?;
            let tool = if takes_colour { Tool::Dropper } else { self.tool };
            let ink =
                if erases || tool == Tool::Eraser { drawing.eraser(gamut) } else { self.ink? };
            let is_wide = gamut == Gamut::Sixteen && self.is_wide.unwrap_or(is_multicolour);
            let [x, y] = [place[0] - (first[0] - within.x), place[1] - (first[1] - within.y)];
            let corner = vec2(x as f32, y as f32);
            Some(Stroke { brush: Brush { ink, is_wide, within }, tool, corner, first, last: None })
        };
        if self.stroke.is_none() {
            self.stroke = begin();
        }
        if let Some((stroke, position)) = self.stroke.as_mut().zip(position) {
            let point = nearest_in(stroke.brush.within, placement.place(position) - stroke.corner);
            if stroke.last != Some(point) {
                let Stroke { brush, first, last, .. } = *stroke;
                match stroke.tool {
                    Tool::Pencil | Tool::Eraser => {
                        drawing.paint(Shape::Line, last.unwrap_or(first), point, brush);
                    }
                    Tool::Shape(shape) => {
                        drawing.cancel_stroke();
                        drawing.paint(shape, first, point, brush);
                    }
                    Tool::Dropper => self.ink = Some(drawing.ink_at(point)),
                }
                stroke.last = Some(point);
                response.ctx.request_repaint();
            }
        }
        if !pointer.any_down() && self.stroke.take().is_some() {
            drawing.end_stroke();
        }
    }
}

/// The point of `area` that is nearest to a place which is measured from its corner.
fn nearest_in(area: Rect, place: Vec2) -> Point {
    [
        area.x + (place.x as usize).min(area.width - 1),
        area.y + (place.y as usize).min(area.height - 1),
    ]
}

pub fn describe(ink: Ink, drawing: &Drawing, gamut: Gamut) -> String {
    let colour = describe_colour(drawing.colour_of(ink), gamut);
    match ink {
        Ink::Index(index) => format!("Colour {index}: {colour}"),
        Ink::Colour(_) => colour,
    }
}

pub fn describe_colour(colour: trap15_assets::Rgba, gamut: Gamut) -> String {
    match colour::is_clear(colour) {
        true => "clear".into(),
        false => format!("{} ({})", gamut.describe(gamut.number(colour)), colour::to_hex(colour)),
    }
}
