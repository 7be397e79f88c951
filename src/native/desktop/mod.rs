//! The desktop as the IDE's host, and the system's window for the IDE and for a packed game.

mod dialog;
mod host;
mod window_lock;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use egui::{Context, ViewportBuilder};
pub use host::DesktopHost;
use trap15_project::{Pack, Settings};

use super::disk;
use crate::ide::host::{Folders, SharedHost};
use crate::ide::{Ide, Player, Preferences, RunRemote, ScreenFeed, ScreenWindow, window_icon};

/// Opens the IDE, and returns when its window is closed. See [`Ide::new`].
pub fn run_ide(file: Option<PathBuf>, settings: Settings, allows_build: bool) -> Result<()> {
    let preferences = Preferences::load(&*disk(), &user_folders().data);
    let viewport = ViewportBuilder::default()
        .with_inner_size(preferences.window_size.unwrap_or([1600.0, 960.0]))
        .with_maximized(preferences.maximized)
        .with_min_inner_size([720.0, 460.0]);
    open_window("Trap15", viewport, |context, host| {
        let mut ide = Ide::new(context, host, file, settings);
        if allows_build {
            ide.allow_build_command();
        }
        ide
    })
}

/// Unpacks a game into the user's data folder, where it can keep its scores, and plays it.
pub fn play(pack: &Pack) -> Result<()> {
    let project = pack.install(&disk(), &user_folders().data.join("games"))?;
    let viewport = ViewportBuilder::default().with_inner_size([964.0, 750.0]);
    open_window(&project.name(), viewport, |context, host| Player::new(context, host, project))
}

/// Shows the screen of a program that another editor debugs, and returns when that is closed.
pub fn show_screen(title: &str, feed: Arc<ScreenFeed>, run: Box<dyn RunRemote>) -> Result<()> {
    let viewport = ViewportBuilder::default().with_inner_size([780.0, 610.0]);
    open_window(title, viewport, |context, host| ScreenWindow::new(context, host, feed, run))
}

fn open_window<A: eframe::App + 'static>(
    title: &str,
    viewport: ViewportBuilder,
    create: impl FnOnce(&Context, SharedHost) -> A,
) -> Result<()> {
    let viewport = viewport.with_app_id("trap15").with_icon(window_icon());
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|creation| {
        let host = DesktopHost::new(&creation.egui_ctx, disk(), user_folders());
        Ok(Box::new(create(&creation.egui_ctx, Rc::new(host))))
    });
    eframe::run_native(title, options, create)
        .map_err(|error| anyhow::anyhow!("cannot open a window: {error}"))
}

fn user_folders() -> Folders {
    Folders { data: super::data_folder(), projects: super::projects_folder() }
}
