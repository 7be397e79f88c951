//! How the dock looks.

use egui::{Color32, Margin, Stroke, Ui};

use super::tab_bar;
use crate::ide::theme::Palette;

/// Beside the panes, in a floating window too.
pub(super) const PADDING: Margin = Margin::symmetric(4, 0);

pub fn dock_style(ui: &Ui, palette: &Palette) -> egui_dock::Style {
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.dock_area_padding = Some(PADDING);
    style.main_surface_border_stroke = Stroke::NONE;
    style.separator.width = 4.0;
    style.separator.extra = 60.0;
    style.separator.color_idle = palette.chrome;
    (style.separator.color_hovered, style.separator.color_dragged) =
        (palette.hover, palette.accent);
    (style.tab_bar.bg_fill, style.tab_bar.hline_color) = (palette.chrome, palette.surface);
    (style.tab_bar.height, style.tab_bar.show_scroll_bar_on_overflow) = (tab_bar::HEIGHT, false);
    style.tab_bar.inner_margin.right = tab_bar::BUTTONS_WIDTH;
    (style.buttons.close_tab_color, style.buttons.close_tab_bg_fill) =
        (palette.faint, Color32::TRANSPARENT);
    style.overlay.selection_color = palette.accent.gamma_multiply(0.35);
    let tab = &mut style.tab;
    (tab.tab_body.bg_fill, tab.tab_body.stroke) = (palette.surface, Stroke::NONE);
    (tab.tab_body.inner_margin, tab.tab_body.corner_radius) = (Margin::same(6), 0.into());
    for (look, fill, text) in [
        (&mut tab.active, palette.surface, palette.text),
        (&mut tab.focused, palette.surface, palette.text),
        (&mut tab.active_with_kb_focus, palette.surface, palette.accent),
        (&mut tab.focused_with_kb_focus, palette.surface, palette.accent),
        (&mut tab.inactive, palette.chrome, palette.muted),
        (&mut tab.inactive_with_kb_focus, palette.chrome, palette.accent),
        (&mut tab.hovered, palette.chrome, palette.text),
    ] {
        (look.bg_fill, look.text_color, look.outline_color) = (fill, text, Color32::TRANSPARENT);
        look.corner_radius = egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 };
    }
    style
}
