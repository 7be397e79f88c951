//! A packed game in a page. The page draws the picture itself, so the player needs neither egui's
//! painting and fonts, which would be a third of its size, nor WebGL.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use egui::Modifiers;
use js_sys::Array;
use trap15_debugger::Frame;
use trap15_files::SharedFiles;
use trap15_host::FilesOnly;
use trap15_machine::{Event, MouseButton};
use wasm_bindgen::prelude::*;

use super::devices;
use super::files::{Change, TrackedFiles};
use super::host::DATA;
use super::page::{self, Page, page, to_js_error};
use super::runner::timed_runner;
use crate::ide::player::{GuestKeys, GuestPads, PackedRun};

/// In the order of their bits in a pointer event's `buttons`.
const MOUSE_BUTTONS: [MouseButton; 3] =
    [MouseButton::Left, MouseButton::Right, MouseButton::Middle];

#[wasm_bindgen]
pub struct Game {
    files: Arc<TrackedFiles>,
    run: Option<PackedRun>,
    keys: GuestKeys,
    pads: GuestPads,
    mouse_buttons: u8,
    shown: Arc<Frame>,
}

#[wasm_bindgen]
impl Game {
    #[wasm_bindgen(constructor)]
    pub fn new(own: Page) -> Self {
        page::attach(own);
        let files = Arc::new(TrackedFiles::new(|| page().files_changed()));
        let (run, keys, pads, mouse_buttons, shown) = Default::default();
        Self { files, run, keys, pads, mouse_buttons, shown }
    }

    /// `payload` is the text that `trap15 pack` wrote into the page.
    pub fn start(&mut self, payload: &str) -> Result<(), JsError> {
        let pack = trap15_share::read_payload(payload).context("this file is damaged");
        let files: SharedFiles = self.files.clone();
        let project = pack.and_then(|pack| pack.install(&files, &Path::new(DATA).join("games")));
        let project = project.map_err(to_js_error)?;
        page().set_title(&project.name());
        let wake = || page().request_frame();
        self.pads = GuestPads::listening_to(devices::gamepads(wake));
        self.run = Some(PackedRun::new(timed_runner(Arc::new(FilesOnly), wake), project));
        Ok(())
    }

    #[wasm_bindgen(js_name = playAgain)]
    pub fn play_again(&mut self) {
        self.run.iter_mut().for_each(PackedRun::start);
    }

    /// Takes in what is in the storage, or has changed there.
    pub fn receive(&self, changes: &Array) {
        self.files.receive(Change::all_from_js(changes));
    }

    #[wasm_bindgen(js_name = takeChanges)]
    pub fn take_changes(&self) -> Array {
        self.files.take_changes().iter().map(Change::to_js).collect()
    }

    pub fn draw(&mut self) {
        let Some(run) = &mut self.run else { return };
        let (view, ending) = run.poll();
        run.give(self.pads.events(view.is_running(), Some(run.wiring())));
        if !Arc::ptr_eq(&self.shown, &view.frame) && !view.frame.pixels.is_empty() {
            self.shown = view.frame.clone();
            let Frame { pixels, width, pixel_aspect, .. } = &*self.shown;
            page().show_picture(bytemuck::cast_slice(pixels), *width, *pixel_aspect);
        }
        page().show_ending(ending);
    }

    /// `name` and `code` are those of a keyboard event.
    pub fn key(&mut self, name: &str, code: &str, pressed: bool, ctrl: bool, alt: bool) {
        let physical_key = egui::Key::from_name(code);
        let Some(key) = egui::Key::from_name(name).or(physical_key) else { return };
        let modifiers = Modifiers { ctrl, alt, ..Modifiers::NONE };
        self.give_keys(egui::Event::Key { key, physical_key, pressed, repeat: false, modifiers });
    }

    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&mut self, text: &str) {
        self.give_keys(egui::Event::Text(text.replace("\r\n", "\n")));
    }

    /// In pixels of the picture.
    pub fn point(&mut self, x: i32, y: i32, buttons: u8) {
        let changed = buttons ^ std::mem::replace(&mut self.mouse_buttons, buttons);
        let clicks =
            MOUSE_BUTTONS.into_iter().enumerate().filter(|(bit, _)| changed >> bit & 1 != 0);
        let clicks = clicks
            .map(|(bit, button)| Event::MouseButton { button, down: buttons >> bit & 1 != 0 });
        self.give([Event::MouseMove { x, y }].into_iter().chain(clicks).collect());
    }

    /// For when the page loses the keyboard, and so will not hear of keys going up.
    #[wasm_bindgen(js_name = releaseKeys)]
    pub fn release_keys(&mut self) {
        self.keys = GuestKeys::default();
        self.give(vec![Event::ReleaseAll]);
    }
}

impl Game {
    fn give_keys(&mut self, event: egui::Event) {
        let events = self.keys.translate(vec![event], PackedRun::KEY_JOYSTICK);
        self.give(events);
    }

    fn give(&self, events: Vec<Event>) {
        if let Some(run) = &self.run {
            run.give(events);
        }
    }
}
