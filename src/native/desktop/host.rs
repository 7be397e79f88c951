//! [`IdeHost`] on a desktop system, with a thread for each job.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use egui::Context;
use trap15_checks::{Environment, Script};
use trap15_debugger::{Runner, Speaker};
use trap15_files::SharedFiles;
use trap15_host::{Reply, SharedClock};
use trap15_project::Project;
use trap15_workspace::CommandRunner;

use super::window_lock::WindowLock;
use crate::ide::host::{
    FileRequest, Folders, GuestDialogs, IdeHost, Job, Joystick, NextStep, PendingChoice,
    ScriptRunner, blocking_script_runner,
};
use crate::native::{self, gamepad};

pub struct DesktopHost {
    context: Context,
    files: SharedFiles,
    folders: Folders,
    clock: SharedClock,
    lock: WindowLock,
}

impl DesktopHost {
    pub fn new(context: &Context, files: SharedFiles, folders: Folders) -> Self {
        let lock = WindowLock::new(&folders.data);
        Self { context: context.clone(), files, folders, clock: native::clock(), lock }
    }
}

impl IdeHost for DesktopHost {
    fn files(&self) -> &SharedFiles {
        &self.files
    }

    fn folders(&self) -> &Folders {
        &self.folders
    }

    fn remove_unfinished_saves(&self, folder: &Path) {
        native::remove_leftovers(folder);
    }

    fn window_name(&self) -> &str {
        self.lock.name()
    }

    fn is_window_open(&self, name: &str) -> bool {
        self.lock.is_open(name)
    }

    fn spawn(&self, mut job: Job) {
        let wake = self.waker();
        // If there can be no thread, the job is dropped, and its task reports that.
        let _ = thread::Builder::new().stack_size(Script::STACK_SIZE).spawn(move || {
            while let NextStep::After(delay) = job() {
                thread::sleep(delay);
            }
            drop(job);
            wake();
        });
    }

    fn clock(&self) -> &SharedClock {
        &self.clock
    }

    fn timestamp(&self) -> String {
        native::timestamp()
    }

    fn wake_after(&self, delay: Duration) {
        self.context.request_repaint_after(delay);
    }

    fn waker(&self) -> Box<dyn Fn() + Send + Sync> {
        let context = self.context.clone();
        Box::new(move || context.request_repaint())
    }

    fn script_runner(&self) -> ScriptRunner {
        let files = self.files.clone();
        blocking_script_runner(Environment { files, ..native::scripts::environment() })
    }

    fn page_player(&self) -> Reply<anyhow::Result<Vec<u8>>> {
        Reply::ready(native::packed::page_player())
    }

    fn new_runner(&self, dialogs: GuestDialogs) -> Runner {
        let host = native::host_with_dialogs(move |dialog, folder| dialogs.ask(dialog, folder));
        let context = self.context.clone();
        native::threaded_runner(host, move |delay| context.request_repaint_after(delay))
    }

    fn speaker(&self) -> Option<Box<dyn Speaker + Send>> {
        native::speaker()
    }

    fn runs_commands(&self) -> bool {
        true
    }

    fn command_runner(&self, project: &Project) -> Option<Box<dyn CommandRunner>> {
        Some(native::command::start_runner(project, project.command.as_ref()?, self.waker()))
    }

    fn gamepads(&self) -> Receiver<[Joystick; 2]> {
        let ((sender, changes), wake) = (mpsc::channel(), self.waker());
        gamepad::listen(move |joysticks| _ = sender.send(joysticks).map(|()| wake()));
        changes
    }

    fn choose_file(&self, request: &FileRequest) -> PendingChoice {
        Box::pin(super::dialog::choose_file(request.clone()))
    }

    fn open_externally(&self, path: &Path) {
        if let Ok(url) = url::Url::from_file_path(path) {
            self.context.open_url(egui::OpenUrl::new_tab(url));
        }
    }

    /// The window library prefers Wayland where these say that there is one, and has no drops there.
    fn accepts_dropped_files(&self) -> bool {
        let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        cfg!(any(windows, target_os = "macos"))
            || !["WAYLAND_DISPLAY", "WAYLAND_SOCKET"].iter().any(is_set)
    }
}
