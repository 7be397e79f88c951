//! [`IdeHost`] in a page, where jobs take turns with the frames.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::Result;
use egui::Context;
use trap15_debugger::{Runner, Speaker};
use trap15_files::SharedFiles;
use trap15_host::{Reply, SharedClock};
use trap15_share::PLAYER_FILE;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::devices::{self, PageSpeaker};
use super::files::TrackedFiles;
use super::page::{self, BrowserClock, page};
use super::runner::timed_runner;
use super::scripts::send_script;
use super::turns::{self, Turn};
use crate::ide::host::{
    FileChoice, FileRequest, Folders, GuestDialogs, IdeHost, Job, Joystick, NextStep,
    PendingChoice, ScriptRunner,
};

// What users have stored is found by these paths, and `web/src/files.js` knows them too.
pub const PROJECTS: &str = "/projects";
pub const DATA: &str = "/data";
/// The page hands a file that is written here to the user, and does not store it.
const DOWNLOADS: &str = "/downloads";

/// A job whose steps are this quick may only be waiting for a worker or a download, so it rests.
const STEPS_IN_A_TURN: usize = 64;
const REST: Duration = Duration::from_millis(4);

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
            later(send_script(files.clone(), script, options.clone(), cancel.clone()))
        })
    }

    fn page_player(&self) -> Reply<Result<Vec<u8>>> {
        later(page::bytes_of(page().fetch_from_site(PLAYER_FILE)))
    }

    fn new_runner(&self, dialogs: GuestDialogs) -> Runner {
        let context = self.context.clone();
        timed_runner(Arc::new(dialogs), move || context.request_repaint())
    }

    fn speaker(&self) -> Option<Box<dyn Speaker + Send>> {
        Some(Box::new(PageSpeaker))
    }

    fn gamepads(&self) -> Receiver<[Joystick; 2]> {
        devices::gamepads(self.waker())
    }

    /// The browser's own dialogs cannot show its storage.
    fn choose_file(&self, request: &FileRequest) -> PendingChoice {
        let downloads = Path::new(DOWNLOADS);
        let choice = match &request.save_as {
            Some(name) if request.is_export && self.files.create_folder(downloads).is_ok() => {
                FileChoice::Chosen(downloads.join(name))
            }
            // With nothing stored yet, the file that the user means is on their computer.
            None if request.is_project && !self.files.exists(Path::new(PROJECTS)) => {
                page().import_files();
                FileChoice::Cancelled
            }
            _ => FileChoice::NoDialog,
        };
        Box::pin(std::future::ready(choice))
    }

    fn upload_file(&self, request: &FileRequest) -> Option<PendingChoice> {
        let FileRequest { folder, save_as: None, is_project, .. } = request.clone() else {
            return None;
        };
        Some(Box::pin(async move {
            if is_project {
                page().import_files();
                return FileChoice::Cancelled;
            }
            let path = JsFuture::from(page().upload_file(&folder.to_string_lossy())).await;
            let path = path.ok().and_then(|path| path.as_string());
            path.map_or(FileChoice::NoDialog, |path| FileChoice::Chosen(path.into()))
        }))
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
    let turn = Turn::new(move || {
        for _ in 0..STEPS_IN_A_TURN {
            match job() {
                NextStep::After(Duration::ZERO) if !turns::is_overdue() => {}
                NextStep::After(delay) => return schedule(job, delay, context),
                NextStep::Done => return context.request_repaint(),
            }
        }
        schedule(job, REST, context);
    });
    turn.take_after(delay);
}

fn later<T: Send + 'static>(answer: impl Future<Output = T> + 'static) -> Reply<T> {
    let (sender, reply) = Reply::later();
    // The send fails only if the request has been abandoned.
    spawn_local(async move { _ = sender.send(answer.await) });
    reply
}
