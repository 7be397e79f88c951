//! The program's picture and sound, for an editor that shows them in a panel of its own.

use std::sync::Arc;
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_debugger::{Frame, Speaker, View};
use trap15_host::encode_png;
use trap15_machine::{Picture, SAMPLE_RATE};

use super::client::Client;

/// While the program runs, its pictures are given at most one part in this many of the time.
const PICTURE_SHARE: u32 = 3;

#[derive(Deserialize)]
pub struct NextPicture {
    /// The panel is new, and has no earlier picture.
    #[serde(default)]
    whole: bool,
}

/// The editor asks for each picture, so a slow one skips frames and never falls behind.
#[derive(Default)]
pub struct Panel {
    shown: Arc<Frame>,
    is_open: bool,
    is_waiting: bool,
    /// When a running program can spare the time for the next picture.
    affordable_at: Option<Instant>,
}

impl Panel {
    /// The first picture is sent unasked.
    pub fn open(&mut self) {
        *self = Self { is_open: true, is_waiting: true, ..Self::default() };
    }

    /// A short program has ended before the editor can ask, and its picture is its result.
    pub fn send_last_picture(&mut self, view: &View, client: &Client) {
        if self.is_open {
            self.open();
            self.send_picture(view, client);
        }
    }

    pub fn ask_for_picture(&mut self, NextPicture { whole }: NextPicture) -> Value {
        self.is_waiting = true;
        if whole {
            self.shown = Arc::default();
        }
        Value::Null
    }

    /// Sends the rows that have changed, if there are any and the editor is ready for them.
    pub fn send_picture(&mut self, view: &View, client: &Client) {
        if !self.is_waiting || Arc::ptr_eq(&self.shown, &view.frame) || view.frame.pixels.is_empty()
        {
            return;
        }
        let began = Instant::now();
        if view.is_running() && self.affordable_at.is_some_and(|at| began < at) {
            return;
        }
        let before = std::mem::replace(&mut self.shown, view.frame.clone());
        let Frame { width, height, pixel_aspect, ref pixels } = *view.frame;
        let row = |y: u32| (y * width) as usize..((y + 1) * width) as usize;
        let is_resized = (before.width, before.height) != (width, height);
        let has_changed = |&y: &u32| is_resized || before.pixels[row(y)] != pixels[row(y)];
        let mut changed = (0..height).filter(has_changed);
        let Some(top) = changed.next() else { return };
        let bottom = changed.next_back().unwrap_or(top);
        let pixels = &pixels[row(top).start..row(bottom).end];
        let rows = Picture { width, height: bottom - top + 1, pixel_aspect, pixels };
        let Ok(png) = encode_png(rows) else { return };
        self.is_waiting = false;
        let machine = view.program.as_ref().map(|it| it.build.project.target.description());
        let picture = json!({
            "width": width,
            "height": height,
            "pixelAspect": pixel_aspect,
            "top": top,
            "png": BASE64_STANDARD.encode(png),
            "hasJoysticks": machine.is_some_and(|machine| machine.has_joysticks),
        });
        client.event("trap15/picture", picture);
        self.affordable_at = Some(began + began.elapsed() * PICTURE_SHARE);
    }
}

/// For an editor on another computer than the adapter.
pub struct PanelSpeaker(pub Client);

impl Speaker for PanelSpeaker {
    fn play(&mut self, frames: &[[i16; 2]]) -> anyhow::Result<()> {
        let samples = frames.as_flattened();
        if samples.iter().any(|&sample| sample != 0) {
            let bytes: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
            let sound = json!({ "rate": SAMPLE_RATE, "samples": BASE64_STANDARD.encode(bytes) });
            self.0.event("trap15/sound", sound);
        }
        Ok(())
    }

    fn close(&mut self) {}
}
