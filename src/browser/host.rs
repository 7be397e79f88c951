//! [`IdeHost`] in a page, where jobs take turns with the frames.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Result;
use egui::Context;
use trap15_debugger::{OneCore, Platform, Runner, Speaker};
use trap15_files::SharedFiles;
use trap15_host::{Reply, SharedClock};
use trap15_machine::SAMPLE_RATE;
use trap15_share::PLAYER_FILE;
use wasm_bindgen_futures::spawn_local;

use super::files::TrackedFiles;
use super::page::{self, BrowserClock, page};
use super::runner::timed_runner;
use super::worker;
use crate::ide::gamepads::{Players, Reading};
use crate::ide::host::{
    FileChoice, FileRequest, Folders, GuestDialogs, IdeHost, Job, Joystick, NextStep, ScriptRunner,
};

// What users have stored is found by these paths, and `web/src/files.js` knows them too.
pub const PROJECTS: &str = "/projects";
pub const DATA: &str = "/data";
/// The page hands a file that is written here to the user, and does not store it.
const DOWNLOADS: &str = "/downloads";

pub struct BrowserHost {
    context: Context,
    tracked: Arc<TrackedFiles>,
    files: SharedFiles,
    folders: Folders,
    clock: SharedClock,
    tab_name: String,
}

impl BrowserHost {
    pub fn new(context: &Context, tracked: Arc<TrackedFiles>) -> Self {
        Self {
            context: context.clone(),
            files: tracked.clone(),
            tracked,
            folders: Folders { data: DATA.into(), projects: PROJECTS.into() },
            clock: Arc::new(BrowserClock),
            tab_name: page().tab_name(),
        }
    }
}

impl IdeHost for BrowserHost {
    fn files(&self) -> &SharedFiles {
        &self.files
    }

    fn folders(&self) -> &Folders {
        &self.folders
    }

    /// The storage takes each save whole or not at all.
    fn remove_unfinished_saves(&self, _folder: &Path) {}

    fn window_name(&self) -> &str {
        &self.tab_name
    }

    fn is_window_open(&self, name: &str) -> bool {
        page().is_tab_open(name)
    }

    fn spawn(&self, job: Job) {
        schedule(job, Duration::ZERO, self.context.clone());
    }

    fn clock(&self) -> &SharedClock {
        &self.clock
    }

    fn timestamp(&self) -> String {
        page::timestamp()
    }

    fn wake_after(&self, delay: Duration) {
        self.context.request_repaint_after(delay);
    }

    fn waker(&self) -> Box<dyn Fn() + Send + Sync> {
        let context = self.context.clone();
        Box::new(move || context.request_repaint())
    }

    fn script_runner(&self) -> ScriptRunner {
        let files = self.tracked.clone();
        Box::new(move |script, options, cancel| {
            later(worker::send_script(files.clone(), script, options.clone(), cancel.clone()))
        })
    }

    fn page_player(&self) -> Reply<Result<Vec<u8>>> {
        later(page::bytes_of(page().fetch_from_site(PLAYER_FILE)))
    }

    fn new_runner(&self, dialogs: GuestDialogs) -> Runner {
        let context = self.context.clone();
        let platform = Platform {
            clock: self.clock.clone(),
            cores: Arc::new(OneCore),
            host: Arc::new(dialogs),
            speaker: Some(Box::new(PageSpeaker)),
        };
        timed_runner(platform, move || context.request_repaint())
    }

    fn gamepads(&self) -> Receiver<[Joystick; 2]> {
        let ((sender, changes), wake) = (mpsc::channel(), self.waker());
        let mut players = Players::default();
        page().watch_gamepads(move |pad, reading| {
            let before = players.joysticks();
            match reading.map(|reading| reading.to_vec()).as_deref() {
                Some(&[x, y, across, down, fire, start]) => {
                    let (stick, d_pad) = ([x, y], [across as i8, down as i8]);
                    players.update(
                        pad,
                        Reading { stick, d_pad, fire: fire > 0.0, start: start > 0.0 },
                    );
                }
                _ => players.unplug(pad),
            }
            if players.joysticks() != before && sender.send(players.joysticks()).is_ok() {
                wake();
            }
        });
        changes
    }

    /// The browser's own dialogs cannot show its storage.
    fn choose_file(&self, request: &FileRequest) -> Pin<Box<dyn Future<Output = FileChoice>>> {
        let downloads = Path::new(DOWNLOADS);
        let choice = match &request.save_as {
            Some(name) if request.is_export && self.files.create_folder(downloads).is_ok() => {
                FileChoice::Chosen(downloads.join(name))
            }
            // With nothing stored yet, the file that the user means is on their computer.
            None if !self.files.exists(Path::new(PROJECTS)) => {
                page().import_files();
                FileChoice::Cancelled
            }
            _ => FileChoice::NoDialog,
        };
        Box::pin(std::future::ready(choice))
    }

    fn open_externally(&self, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = || trap15_share::Bundle::of_folder(&*self.files, path, &Default::default());
        if let Ok(bytes) = self.files.read(path) {
            page().download(&name, &bytes);
        } else if let Ok(zip) = folder().and_then(|bundle| bundle.to_zip()) {
            page().download(&format!("{name}.zip"), &zip);
        }
    }

    fn import_files(&self, folder: &Path) -> bool {
        page().add_files(Some(&folder.to_string_lossy()));
        true
    }

    fn accepts_dropped_files(&self) -> bool {
        true
    }
}

fn schedule(mut job: Job, delay: Duration, context: Context) {
    page::after(delay, move || match job() {
        NextStep::After(delay) => schedule(job, delay, context),
        NextStep::Done => context.request_repaint(),
    });
}

fn later<T: Send + 'static>(answer: impl Future<Output = T> + 'static) -> Reply<T> {
    let (sender, reply) = Reply::later();
    // The send fails only if the request has been abandoned.
    spawn_local(async move { _ = sender.send(answer.await) });
    reply
}

struct PageSpeaker;

impl Speaker for PageSpeaker {
    fn play(&mut self, frames: &[[i16; 2]]) -> Result<()> {
        page().play_sound(frames.as_flattened(), SAMPLE_RATE);
        Ok(())
    }

    fn close(&mut self) {
        page().stop_sound();
    }
}
