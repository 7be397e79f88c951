//! A picture or map: as the target will show it, or as its file has it, to be painted on.

use std::sync::Arc;
use std::time::Duration;

use egui::{Button, CursorIcon, Label, RichText, Ui};
use trap15_asm::format::picture::bmp;
use trap15_assets::{Art, Converted, Drawing, Gamut, Kind, Mark, Point, Preview, Recipe, Size};

use super::ViewContext;
use super::arrangement::Arrangement;
use super::canvas::{Canvas, Pixels, Scene};
use super::conversion::{Choice, Chooser, Conversion, Outcome};
use super::file::AssetFile;
use super::tools::{self, Tools};
use crate::ide::actions::{Action, FileAction};
use crate::ide::request::Request;
use crate::ide::theme::{self, icon};
use crate::ide::widgets;

const USUAL_FRAME_TIME: Duration = Duration::from_millis(120);
const CELL: Size = Size { width: 8, height: 8 };
/// The constants that say most about a result, with their words.
const FACTS: [(&str, &str); 5] = [
    ("PLANES", "plane"),
    ("TILES", "tile"),
    ("CHARACTERS", "character"),
    ("SPRITES", "sprite"),
    ("COLOURS", "colour"),
];

enum Source {
    Paintable(Drawing),
    /// With the reason why it cannot be painted on.
    Fixed(Arc<Art>, String),
}

pub struct ArtView {
    pub is_painting: bool,
    source: Source,
    /// `None` for painting that was recovered, while its file cannot be read.
    file: Option<AssetFile>,
    source_pixels: Option<(Arc<Art>, Pixels)>,
    chooser: Chooser,
    conversion: Conversion,
    outcome: Option<Outcome>,
    /// The outcome's picture, and the size of its frames.
    preview: Option<(Pixels, Size)>,
    /// The one frame that is shown.
    frame: Option<usize>,
    /// While it is animated, when the next frame is due.
    next_frame_time: Option<f64>,
    canvas: Canvas,
    tools: Tools,
    /// What the pointer was last on.
    pointed: Option<String>,
}

impl ArtView {
    pub fn new(file: AssetFile, art: Arc<Art>, choices: Vec<Choice>) -> Self {
        let source = match Drawing::new(&file.name, file.bytes.clone(), art.clone()) {
            Ok(drawing) => Source::Paintable(drawing),
            Err(why) => Source::Fixed(art, format!("It cannot be painted on here: {why:#}")),
        };
        Self { file: Some(file), chooser: Chooser::new(choices), ..Self::of(source) }
    }

    pub fn recovered(drawing: Drawing) -> Self {
        Self { is_painting: true, ..Self::of(Source::Paintable(drawing)) }
    }

    fn of(source: Source) -> Self {
        let (file, source_pixels, chooser, conversion, outcome, preview) = Default::default();
        let (frame, next_frame_time, canvas, tools, pointed) = Default::default();
        Self {
            is_painting: false,
            source,
            file,
            source_pixels,
            chooser,
            conversion,
            outcome,
            preview,
            frame,
            next_frame_time,
            canvas,
            tools,
            pointed,
        }
    }

    /// Takes over the file and its rules as they are now, and stays as the user has set it.
    pub fn update(&mut self, new: Self, keeps_drawing: bool) {
        if !keeps_drawing || self.drawing().is_none() {
            (self.source, self.tools) = (new.source, Tools::default());
            self.is_painting &= self.drawing().is_some();
        }
        self.file = new.file;
        self.chooser.update(new.chooser);
        self.conversion.repeat();
    }

    pub fn drawing(&self) -> Option<&Drawing> {
        if let Source::Paintable(drawing) = &self.source { Some(drawing) } else { None }
    }

    pub fn drawing_mut(&mut self) -> Option<&mut Drawing> {
        if let Source::Paintable(drawing) = &mut self.source { Some(drawing) } else { None }
    }

    fn art(&self) -> &Arc<Art> {
        match &self.source {
            Source::Paintable(drawing) => drawing.art(),
            Source::Fixed(art, _) => art,
        }
    }

    fn converted(&self) -> Option<&Converted> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut ViewContext) {
        ui.horizontal_wrapped(|ui| self.show_modes(ui, context));
        let (recipe, gamut) = (self.chooser.recipe(), self.chooser.gamut());
        let has_wide_pixels = recipe.as_ref().is_some_and(|it| self.has_wide_pixels(it));
        let is_multicolour =
            !has_wide_pixels && recipe.as_ref().is_some_and(|it| self.is_multicolour(it));
        if let (true, Source::Paintable(drawing)) = (self.is_painting, &mut self.source) {
            self.tools.show(ui, drawing, gamut, is_multicolour);
        }
        self.follow_conversion(context, recipe.clone());

        let preview = self.preview.clone().filter(|_| !self.is_painting);
        let is_preview = preview.is_some();
        let (pixels, all) = match preview {
            Some((pixels, frame)) => {
                // The tiles of a map lie as they do in it.
                let is_map = recipe.as_ref().is_some_and(|it| it.kind == Kind::AmigaTiles);
                let columns =
                    self.converted().filter(|_| is_map).and_then(|it| it.value("COLUMNS"));
                let all = Arrangement::new(pixels.size, Some(frame), columns.map(|it| it as usize));
                (pixels, all)
            }
            None => {
                let (frame, pixels) =
                    (self.art().frame_size(recipe.as_ref()), self.source_pixels());
                let all = Arrangement::new(pixels.size, frame, None);
                (pixels, all)
            }
        };
        egui::Panel::bottom(ui.scope_id().with("facts"))
            .frame(egui::Frame::NONE)
            .show_separator_line(false)
            .show(ui, |ui| {
                ui.add_space(4.0);
                ui.horizontal_wrapped(|ui| {
                    self.canvas.zoom_controls(ui);
                    self.show_frames(ui, &all, recipe.as_ref());
                });
                self.show_facts(ui);
            });

        let arrangement = self.frame.map_or(all, |frame| all.only(frame));
        let marks = match &self.outcome {
            Some(Err(failure)) => &failure.marks[..],
            _ => &[],
        };
        let pixel_width = if has_wide_pixels && !is_preview { 2.0 } else { 1.0 };
        let is_cells = self.is_painting && gamut == Gamut::Sixteen && all.count() == 1;
        let cell = Size { width: CELL.width >> usize::from(has_wide_pixels), ..CELL };
        let grid = self.is_painting.then_some(if is_cells { cell } else { all.frame });
        let scene = Scene { pixels: &pixels, arrangement, pixel_width, marks, grid };
        let (response, placement) = self.canvas.show(ui, &scene);

        let point =
            response.hover_pos().and_then(|it| arrangement.picture_point(placement.point(it)?));
        let pointed = point.map(|point| match is_preview {
            true => {
                let [x, y] = [point[0] % all.frame.width, point[1] % all.frame.height];
                format!("{x}, {y}   {}", tools::describe_colour(pixels.at(point), gamut))
            }
            false => self.describe_point(point, &pixels, marks, gamut),
        });
        if std::mem::replace(&mut self.pointed, pointed) != self.pointed {
            ui.ctx().request_repaint();
        }
        if let (true, Source::Paintable(drawing)) = (self.is_painting, &mut self.source) {
            let response = response.on_hover_cursor(CursorIcon::Crosshair);
            let canvas = (&response, placement);
            self.tools.follow_pointer(canvas, &arrangement, drawing, gamut, is_multicolour);
        }
    }

    fn show_modes(&mut self, ui: &mut Ui, context: &mut ViewContext) {
        ui.selectable_value(&mut self.is_painting, false, "View")
            .on_hover_text("As the machine will show it");
        match &self.source {
            Source::Paintable(_) => _ = ui.selectable_value(&mut self.is_painting, true, "Paint"),
            Source::Fixed(_, why) => {
                ui.add_enabled(false, Button::selectable(false, "Paint"))
                    .on_disabled_hover_text(why);
            }
        }
        if self.is_painting {
            let is_unsaved = self.drawing().is_some_and(Drawing::is_modified);
            let save = ui.add_enabled(is_unsaved, Button::new("Save"));
            if save.on_hover_text("The program has the picture as it was last saved").clicked() {
                context.requests.push(Request::Open(context.path.to_owned()));
                context.requests.push(Action::File(FileAction::Save).into());
            }
        }
        if let Some(file) = &self.file {
            ui.separator();
            self.chooser.show(ui, &file.name);
        }
    }

    fn follow_conversion(&mut self, context: &ViewContext, recipe: Option<Recipe>) {
        let (art, Some((file, recipe))) = (self.art().clone(), self.file.as_ref().zip(recipe))
        else {
            return;
        };
        if let Some(outcome) = self.conversion.poll(context.host, file, &art, recipe) {
            self.preview = match &outcome {
                Ok(Converted { preview: Preview::Frames(picture, frame), .. }) => {
                    Some((Pixels::of(picture), *frame))
                }
                _ => None,
            };
            self.outcome = Some(outcome);
        }
    }

    fn source_pixels(&mut self) -> Pixels {
        let art = self.art().clone();
        self.source_pixels.take_if(|(own, _)| !Arc::ptr_eq(own, &art));
        self.source_pixels.get_or_insert_with(|| (art.clone(), Pixels::of(&art.picture))).1.clone()
    }

    /// Whether each pixel of the file is a whole multicolour pixel.
    fn has_wide_pixels(&self, Recipe { kind, options }: &Recipe) -> bool {
        options.wide_pixels.unwrap_or(*kind == Kind::C64Koala && self.art().picture.width == 160)
    }

    fn is_multicolour(&self, Recipe { kind, options }: &Recipe) -> bool {
        let found = || self.converted().is_some_and(|it| it.value("MULTICOLOUR") == Some(1));
        *kind == Kind::C64Koala || options.multicolour.unwrap_or_else(found)
    }

    fn show_frames(&mut self, ui: &mut Ui, all: &Arrangement, recipe: Option<&Recipe>) {
        let (count, now) = (all.count(), ui.input(|input| input.time));
        if count == 1 {
            (self.frame, self.next_frame_time) = (None, None);
        } else {
            ui.separator();
            if ui.selectable_label(self.frame.is_none(), "All frames").clicked() {
                (self.frame, self.next_frame_time) = (None, None);
            }
            for (symbol, name, step) in
                [(icon::LEFT, "Previous frame", count - 1), (icon::RIGHT, "Next frame", 1)]
            {
                if widgets::icon_button(ui, symbol, name).clicked() {
                    self.frame = Some(self.frame.map_or(0, |frame| (frame + step) % count));
                    self.next_frame_time = None;
                }
            }
            let (symbol, name) = match self.next_frame_time {
                Some(_) => (icon::PAUSE, "Stop the animation"),
                None => (icon::RUN, "Animate"),
            };
            if widgets::icon_button(ui, symbol, name).clicked() {
                self.next_frame_time = self.next_frame_time.is_none().then_some(now);
            }
            self.animate(ui, count);
            ui.weak(match self.frame {
                Some(frame) => format!("Frame {} of {count}", frame % count + 1),
                None => format!("{count} frames of {}", all.frame),
            });
        }
        let frame = self.art().frame_size(recipe);
        let is_painting = self.is_painting;
        if let Some(drawing) = self.drawing_mut().filter(|it| is_painting && it.can_add_frame())
            && let Some(frame) = frame.or(drawing.own_frame())
            && widgets::icon_button(ui, icon::ADD, "Add a copy of the last frame").clicked()
        {
            self.pointed = drawing.add_frame(frame).err().map(|why| format!("{why:#}"));
        }
    }

    fn animate(&mut self, ui: &Ui, count: usize) {
        let (now, Some(mut due)) = (ui.input(|input| input.time), self.next_frame_time) else {
            return;
        };
        if now >= due {
            let frame = self.frame.map_or(0, |frame| (frame + 1) % count);
            let own = self.art().milliseconds.get(frame).filter(|&&time| time > 0);
            let time = own.map_or(USUAL_FRAME_TIME, |&time| Duration::from_millis(time.into()));
            due = now + time.as_secs_f64();
            (self.frame, self.next_frame_time) = (Some(frame), Some(due));
        }
        ui.ctx().request_repaint_after_secs((due - now) as f32);
    }

    /// Always two lines, so that the canvas does not move while it is painted on.
    fn show_facts(&self, ui: &mut Ui) {
        let (palette, picture) = (theme::palette(ui), &self.art().picture);
        let mut file = format!("{} × {}", picture.width, picture.height);
        if let Some(AssetFile { bytes, .. }) = &self.file {
            file.extend(
                bmp::Header::read(bytes).map(|it| format!(", {} bits a pixel", it.bits_per_pixel)),
            );
            file += &format!(", {}", widgets::count(bytes.len(), "byte"));
        }
        let (result, colour) = match &self.outcome {
            None => (String::new(), palette.muted),
            Some(Err(failure)) => {
                let help = failure.help.iter().map(|help| format!(" ({help})"));
                let cells = match failure.marks.len() {
                    0 => String::new(),
                    count => format!("{} marked: ", widgets::count(count, "cell")),
                };
                let rule = format!("{}  {cells}{}", icon::ERROR, failure.message);
                ([rule].into_iter().chain(help).collect(), palette.error)
            }
            Some(Ok(Converted { warnings, .. })) if !warnings.is_empty() => {
                (format!("{}  {}", icon::WARNING, warnings.join("; ")), palette.warning)
            }
            Some(Ok(converted)) => {
                let fact =
                    |&(name, noun)| Some(widgets::count(converted.value(name)? as usize, noun));
                let size = format!("Becomes {}", widgets::count(converted.bytes.len(), "byte"));
                let facts: Vec<_> =
                    [size].into_iter().chain(FACTS.iter().filter_map(fact)).collect();
                (facts.join(", "), palette.muted)
            }
        };
        ui.add(Label::new(RichText::new(self.pointed.as_ref().unwrap_or(&file)).weak()).truncate());
        let result = Label::new(RichText::new(result).color(colour));
        ui.add(if self.is_painting { result.truncate() } else { result.wrap() });
    }

    fn describe_point(
        &self,
        point: Point,
        pixels: &Pixels,
        marks: &[Mark],
        gamut: Gamut,
    ) -> String {
        let colour = match self.drawing().filter(|it| it.art().area().contains(point)) {
            Some(drawing) => tools::describe(drawing.ink_at(point), drawing, gamut),
            None => tools::describe_colour(pixels.at(point), gamut),
        };
        match marks.iter().find(|mark| mark.area.contains(point)) {
            Some(Mark { why, .. }) => format!("{}, {}   This cell {why}", point[0], point[1]),
            None => format!("{}, {}   {colour}", point[0], point[1]),
        }
    }
}
