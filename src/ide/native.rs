//! The system's window, which the IDE and a packed game's player both live in.

use egui::Context;

use super::logo;

pub fn open_window<A: eframe::App + 'static>(
    title: &str,
    viewport: egui::ViewportBuilder,
    create: impl FnOnce(&Context) -> A,
) -> anyhow::Result<()> {
    let viewport = viewport.with_app_id("trap15").with_icon(logo::window_icon());
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native(
        title,
        options,
        Box::new(|creation| Ok(Box::new(create(&creation.egui_ctx)))),
    )
    .map_err(|error| anyhow::anyhow!("cannot open a window: {error}"))
}

/// A way for another thread to have the window drawn.
pub fn waker(context: &Context) -> impl Fn() + Clone + Send + Sync + use<> {
    let context = context.clone();
    move || context.request_repaint()
}
