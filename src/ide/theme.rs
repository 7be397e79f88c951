//! Colours, type and icons. Panes take every colour from [`Palette`], so both themes stay whole.

use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin,
    RichText, Shadow, Stroke, Style, TextFormat, TextStyle, Theme, Ui, Vec2, vec2,
};
use trap15_asm::TokenKind;

/// The usual size of source text, in points.
pub const CODE_SIZE: f32 = 13.0;
/// The width of a character of the code font, over its size.
pub const CODE_ADVANCE: f32 = 0.6;

/// From a floating window's outside to its content: its margin and its border.
pub const WINDOW_EDGE: f32 = WINDOW_MARGIN as f32 + 1.0;
const WINDOW_MARGIN: i8 = 12;

#[derive(Clone, Copy, Debug)]
pub struct Palette {
    /// Menus, toolbar, tab bars and status bar.
    pub chrome: Color32,
    /// The background of a pane.
    pub surface: Color32,
    /// Cards, popups and dialogs.
    pub raised: Color32,
    /// Text fields, and the surround of a picture.
    pub sunken: Color32,
    /// A button at rest.
    pub control: Color32,
    /// A button or row under the pointer.
    pub hover: Color32,
    pub border: Color32,
    pub text: Color32,
    /// Labels, addresses and other text that supports the main text.
    pub muted: Color32,
    /// Line numbers, zero bytes and disabled things.
    pub faint: Color32,
    pub accent: Color32,
    /// Text on a fill of `accent`, `success` or `error`.
    pub on_accent: Color32,
    pub selection: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub success: Color32,
    /// A value that changed since the last stop.
    pub changed: Color32,
    pub breakpoint: Color32,
    /// The marker of the next instruction. Its row is filled with a [`tint`] of it.
    pub current: Color32,
    /// Where the profiler finds time going.
    pub heat: Color32,
    pub syntax: Syntax,
}

#[derive(Clone, Copy, Debug)]
pub struct Syntax {
    pub comment: Color32,
    pub label: Color32,
    pub instruction: Color32,
    pub directive: Color32,
    pub macro_call: Color32,
    pub register: Color32,
    pub number: Color32,
    pub string: Color32,
}

impl Palette {
    pub fn colour_of(&self, kind: TokenKind) -> Color32 {
        match kind {
            TokenKind::Label => self.syntax.label,
            TokenKind::Instruction => self.syntax.instruction,
            TokenKind::Directive => self.syntax.directive,
            TokenKind::MacroCall => self.syntax.macro_call,
            TokenKind::Register => self.syntax.register,
            TokenKind::Symbol => self.text,
            TokenKind::Number => self.syntax.number,
            TokenKind::String => self.syntax.string,
            TokenKind::Comment => self.syntax.comment,
        }
    }
}

const fn hex(value: u32) -> Color32 {
    let [_, red, green, blue] = value.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Palette = Palette {
    chrome: hex(0x15171C),
    surface: hex(0x1C1F26),
    raised: hex(0x252932),
    sunken: hex(0x101216),
    control: hex(0x2E333E),
    hover: hex(0x373D4A),
    border: hex(0x323743),
    text: hex(0xDADFE8),
    muted: hex(0x98A1B2),
    faint: hex(0x677083),
    accent: hex(0x62A8FF),
    on_accent: hex(0x0C1422),
    selection: hex(0x2B4770),
    error: hex(0xFF7575),
    warning: hex(0xEDBB5C),
    success: hex(0x5FD08C),
    changed: hex(0xFF9E64),
    breakpoint: hex(0xF0525A),
    current: hex(0xF5CF52),
    heat: hex(0xFF7A3D),
    syntax: Syntax {
        comment: hex(0x7F8B9C),
        label: hex(0xF0CE84),
        instruction: hex(0x78B7FF),
        directive: hex(0xC79BF5),
        macro_call: hex(0x66D6CF),
        register: hex(0xF592A8),
        number: hex(0xF5AC78),
        string: hex(0x9DD68A),
    },
};

const LIGHT: Palette = Palette {
    chrome: hex(0xECEEF2),
    surface: hex(0xFDFDFE),
    raised: hex(0xFFFFFF),
    sunken: hex(0xF3F4F7),
    control: hex(0xE2E5EB),
    hover: hex(0xD8DDE6),
    border: hex(0xD3D7DF),
    text: hex(0x1E232C),
    muted: hex(0x586173),
    faint: hex(0x8B93A3),
    accent: hex(0x1663CF),
    on_accent: hex(0xFFFFFF),
    selection: hex(0xC6DDFC),
    error: hex(0xC92A32),
    warning: hex(0x9A6400),
    success: hex(0x17803F),
    changed: hex(0xC8490A),
    breakpoint: hex(0xDF3540),
    current: hex(0xD9A000),
    heat: hex(0xF0601A),
    syntax: Syntax {
        comment: hex(0x697485),
        label: hex(0x855500),
        instruction: hex(0x0B57C2),
        directive: hex(0x7D36C7),
        macro_call: hex(0x06777A),
        register: hex(0xB5245E),
        number: hex(0xB34A08),
        string: hex(0x24772B),
    },
};

/// The colours of the theme that `ui` is drawn in.
pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// A wash of `colour` that leaves the text over it readable.
pub fn tint(colour: Color32) -> Color32 {
    colour.gamma_multiply(0.17)
}

/// A guest's `0xFFBBGGRR` pixel, in which 0 is transparent.
pub fn guest_colour(pixel: u32) -> Color32 {
    let [red, green, blue, alpha] = pixel.to_le_bytes();
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

/// Black or white, whichever reads better on `fill`.
pub fn ink_on(fill: Color32) -> Color32 {
    if fill.intensity() > 0.55 { Color32::BLACK } else { Color32::WHITE }
}

pub fn code_font() -> FontId {
    FontId::monospace(CODE_SIZE)
}

/// Source text whose characters are a whole number of pixels apart, so that each is drawn as sharp
/// as the first.
#[derive(Clone, Copy, Debug)]
pub struct CodeFont {
    pub size: f32,
    spacing: f32,
    /// The width of a character and the height of a line.
    pub cell: Vec2,
}

impl CodeFont {
    pub fn new(ui: &Ui, size: f32) -> Self {
        let on_pixels = |points: f32| points.round_to_pixels(ui.pixels_per_point());
        let own_width = ui.fonts_mut(|fonts| fonts.glyph_width(&FontId::monospace(size), '0'));
        let cell = vec2(on_pixels(own_width), on_pixels(size * 1.45));
        Self { size, spacing: cell.x - own_width, cell }
    }

    pub fn format(self, colour: Color32) -> TextFormat {
        let plain = TextFormat::simple(FontId::monospace(self.size), colour);
        TextFormat { extra_letter_spacing: self.spacing, ..plain }
    }
}

pub fn bold_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Text in the heavier weight, for titles within a pane.
pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold_font(13.0))
}

/// Loads the fonts and both styles. The fonts take effect from the next frame.
pub fn install(context: &Context) {
    context.set_fonts(fonts());
    context.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    context.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let bundled: [(&str, &[u8]); 4] = [
        ("Inter", include_bytes!("fonts/Inter-Regular.otf")),
        ("Inter-SemiBold", include_bytes!("fonts/Inter-SemiBold.otf")),
        ("JetBrains Mono", include_bytes!("fonts/JetBrainsMono-Regular.ttf")),
        ("Phosphor", include_bytes!("fonts/Phosphor.ttf")),
    ];
    for (name, bytes) in bundled {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    let families = [
        (FontFamily::Proportional, ["Inter", "Phosphor", "Hack"]),
        (bold_font(0.0).family, ["Inter-SemiBold", "Phosphor", "Hack"]),
        (FontFamily::Monospace, ["JetBrains Mono", "Phosphor", "Hack"]),
    ];
    for (family, names) in families {
        let names = names.into_iter().chain(["egui-icons"]).map(String::from);
        fonts.families.insert(family, names.collect());
    }
    fonts
}

fn apply(style: &mut Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, bold_font(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(7.0, 3.0);
    spacing.interact_size.y = 20.0;
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(WINDOW_MARGIN);
    spacing.tooltip_width = 520.0;
    spacing.scroll = egui::style::ScrollStyle::thin();
    spacing.scroll.floating_allocated_width = 0.0;
    spacing.scroll.floating_width = 4.0;
    spacing.scroll.dormant_background_opacity = 0.0;
    spacing.scroll.active_background_opacity = 0.0;
    spacing.scroll.fade.strength = 0.0;

    let visuals = &mut style.visuals;
    let darkness = if visuals.dark_mode { 110 } else { 36 };
    let shadow =
        Shadow { offset: [0, 5], blur: 18, spread: 0, color: Color32::from_black_alpha(darkness) };
    visuals.panel_fill = palette.chrome;
    visuals.window_fill = palette.raised;
    visuals.window_stroke = Stroke::new(1.0, palette.border);
    visuals.window_corner_radius = CornerRadius::same(9);
    visuals.menu_corner_radius = CornerRadius::same(7);
    visuals.window_shadow = shadow;
    visuals.popup_shadow = shadow;
    visuals.extreme_bg_color = palette.sunken;
    visuals.code_bg_color = palette.sunken;
    visuals.faint_bg_color = palette.text.gamma_multiply(0.03);
    visuals.weak_text_color = Some(palette.muted);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.selection.bg_fill = palette.selection;
    visuals.selection.stroke = Stroke::new(1.0, palette.text);
    visuals.slider_trailing_fill = true;
    visuals.indent_has_left_vline = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, palette.accent);
    // A blinking caret would redraw an idle window twice a second.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    for (widget, fill, outline) in [
        (&mut widgets.noninteractive, palette.surface, palette.border),
        (&mut widgets.inactive, palette.control, Color32::TRANSPARENT),
        (&mut widgets.hovered, palette.hover, Color32::TRANSPARENT),
        (&mut widgets.active, palette.selection, palette.accent),
        (&mut widgets.open, palette.hover, Color32::TRANSPARENT),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, outline);
        widget.fg_stroke = Stroke::new(1.2, palette.text);
        widget.corner_radius = CornerRadius::same(5);
        widget.expansion = 0.0;
    }
    // Tick boxes and scroll bars are small, and need more contrast than buttons.
    widgets.inactive.bg_fill = palette.control.lerp_to_gamma(palette.faint, 0.25);
    widgets.hovered.bg_fill = palette.control.lerp_to_gamma(palette.faint, 0.5);
}

/// Glyphs of the Phosphor icon font, which any text may hold.
pub mod icon {
    pub const RUN: &str = "\u{E3D0}";
    pub const PAUSE: &str = "\u{E39E}";
    pub const STOP: &str = "\u{E46C}";
    pub const RESTART: &str = "\u{E038}";
    pub const BUILD: &str = "\u{E80E}";
    pub const STEP_INTO: &str = "\u{E05C}";
    pub const STEP_OVER: &str = "\u{E016}";
    pub const STEP_OUT: &str = "\u{E066}";
    pub const STEP_BACK: &str = "\u{E08A}";
    pub const RUN_BACK: &str = "\u{E6A8}";
    pub const FRAME_BACK: &str = "\u{E5A4}";
    pub const FRAME_FORWARD: &str = "\u{E5A6}";
    pub const RUN_TO_CURSOR: &str = "\u{E064}";
    pub const AUTO_TRACE: &str = "\u{EA88}";
    pub const SPEED: &str = "\u{E628}";
    pub const RELOAD: &str = "\u{E094}";
    pub const HISTORY: &str = "\u{E1A0}";
    pub const RECORD: &str = "\u{E3EE}";
    pub const BREAKPOINT: &str = "\u{E18A}";
    pub const WATCH: &str = "\u{E220}";
    pub const MEMORY: &str = "\u{E9C4}";
    pub const REGISTERS: &str = "\u{E610}";
    pub const STACK: &str = "\u{E466}";
    pub const SYMBOL: &str = "\u{E478}";
    pub const CODE: &str = "\u{E1BC}";
    pub const PROFILER: &str = "\u{E624}";
    pub const CHECKS: &str = "\u{EADC}";
    pub const HINT: &str = "\u{E2DC}";
    pub const ERROR: &str = "\u{E4F8}";
    pub const WARNING: &str = "\u{E4E0}";
    pub const INFO: &str = "\u{E2CE}";
    pub const SUCCESS: &str = "\u{E184}";
    pub const ADD: &str = "\u{E3D4}";
    pub const REMOVE: &str = "\u{E4A6}";
    pub const CLOSE: &str = "\u{E4F6}";
    pub const EDIT: &str = "\u{E3B4}";
    pub const COPY: &str = "\u{E1CA}";
    pub const SEARCH: &str = "\u{E30C}";
    pub const UP: &str = "\u{E13C}";
    pub const DOWN: &str = "\u{E136}";
    pub const RIGHT: &str = "\u{E13A}";
    pub const GO: &str = "\u{E06C}";
    pub const FILE: &str = "\u{E230}";
    pub const FILE_CODE: &str = "\u{E914}";
    pub const NEW_FILE: &str = "\u{E236}";
    pub const FOLDER: &str = "\u{E24A}";
    pub const FOLDER_OPEN: &str = "\u{E256}";
    pub const SAVE: &str = "\u{E248}";
    pub const EXPORT: &str = "\u{EAF0}";
    pub const IMAGE: &str = "\u{E2CA}";
    pub const SOUND: &str = "\u{E44A}";
    pub const MUSIC: &str = "\u{E340}";
    pub const ERASER: &str = "\u{E21E}";
    pub const FILL: &str = "\u{E392}";
    pub const LINE: &str = "\u{E6D2}";
    pub const RECTANGLE: &str = "\u{E3F0}";
    pub const DROPPER: &str = "\u{E568}";
    pub const PALETTE: &str = "\u{E6C8}";
    pub const ZOOM_IN: &str = "\u{E310}";
    pub const ZOOM_OUT: &str = "\u{E30E}";
    pub const FIT: &str = "\u{E626}";
    pub const MAXIMISE: &str = "\u{E0A6}";
    pub const RESTORE: &str = "\u{E09E}";
    pub const LAYERS: &str = "\u{E468}";
    pub const HEADPHONES: &str = "\u{E2A6}";
    pub const NEXT_LINE: &str = "\u{E044}";
    pub const LEFT: &str = "\u{E138}";
    pub const REDO: &str = "\u{E08C}";
    pub const MUTED: &str = "\u{E45A}";
    pub const HOME: &str = "\u{E2C2}";
    pub const SCREEN: &str = "\u{E32E}";
    pub const FULL_SCREEN: &str = "\u{E1D0}";
    pub const CONSOLE: &str = "\u{EAE8}";
    pub const HARDWARE: &str = "\u{E9C2}";
    pub const KEYBOARD: &str = "\u{E2D8}";
    pub const JOYSTICK: &str = "\u{EA5E}";
    pub const REFERENCE: &str = "\u{E0E6}";
    pub const OUTLINE: &str = "\u{E2F2}";
    pub const SETTINGS: &str = "\u{E270}";
    pub const PERMISSION: &str = "\u{E412}";
    pub const COMMAND: &str = "\u{E1C4}";
    pub const MAIN_FILE: &str = "\u{E46A}";
    pub const CONSTANT: &str = "\u{E2A2}";
    pub const TICK: &str = "\u{E182}";
    pub const BACK_OVER: &str = "\u{E014}";
}
