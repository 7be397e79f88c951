//! All that the IDE needs of the computer it runs on. No call waits for the user, a device or
//! another thread, so a host may have a single thread.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use trap15_checks::{Environment, Options, Report, Script};
use trap15_debugger::{Runner, Speaker};
use trap15_files::SharedFiles;
use trap15_host::{Host, Reply, SharedClock};
use trap15_machine::{DialogPurpose, FileDialog, JoystickInput};
use trap15_project::Project;
use trap15_workspace::CommandRunner;

use super::task::CancelFlag;

pub type SharedHost = Rc<dyn IdeHost>;

pub trait IdeHost {
    /// The user's projects and the IDE's stored data, with watching and the trash.
    fn files(&self) -> &SharedFiles;

    fn folders(&self) -> &Folders;

    /// Tidies up after saves into `folder` whose process was killed.
    fn remove_unfinished_saves(&self, folder: &Path);

    /// A name of letters and digits that no other window has or has had.
    fn window_name(&self) -> &str;

    /// Whether the window of that name, in this process or another, is still open.
    fn is_window_open(&self, name: &str) -> bool;

    /// Calls `job` between frames or on another thread until it is done, then draws a frame.
    fn spawn(&self, job: Job);

    fn clock(&self) -> &SharedClock;

    /// The local date and time, as the heading of a listing shows them.
    fn timestamp(&self) -> String;

    /// Has a frame drawn after `delay`, if none is drawn before.
    fn wake_after(&self, delay: Duration);

    /// Has a frame drawn when it is called, from any thread.
    fn waker(&self) -> Box<dyn Fn() + Send + Sync>;

    /// Something to run scripted checks with. It is called from a job, which has the stack for one.
    fn script_runner(&self) -> ScriptRunner;

    /// The web page that a packed game is written into.
    fn page_player(&self) -> Reply<anyhow::Result<Vec<u8>>>;

    /// Something to run programs in. The file dialogs that they ask for go to `dialogs`.
    fn new_runner(&self, dialogs: GuestDialogs) -> Runner;

    /// For sounds and tunes that are played outside a run.
    fn speaker(&self) -> Option<Box<dyn Speaker + Send>> {
        None
    }

    /// Whether [`Self::command_runner`] has any to give.
    fn runs_commands(&self) -> bool {
        false
    }

    /// Something to run a project's own build command with. Ask for it only after the user's yes.
    fn command_runner(&self, _: &Project) -> Option<Box<dyn CommandRunner>> {
        None
    }

    /// The joysticks of the two players: as they are now, and after each change.
    fn gamepads(&self) -> Receiver<[Joystick; 2]>;

    /// Opens the system's file dialog.
    fn choose_file(&self, request: &FileRequest) -> PendingChoice;

    /// If [`Self::files`] does not reach the user's computer, a dialog that copies a file from
    /// there into `request`'s folder. It opens when it is first polled.
    fn upload_file(&self, _request: &FileRequest) -> Option<PendingChoice> {
        None
    }

    /// Shows a file or folder in the program that the system has for it.
    fn open_externally(&self, path: &Path);

    /// Has the user pick files to copy into `folder`, if [`Self::choose_file`] cannot reach
    /// their computer. Returns whether it does.
    fn import_files(&self, _folder: &Path) -> bool {
        false
    }

    /// Whether a file that is dropped on the window arrives.
    fn accepts_dropped_files(&self) -> bool;
}

#[derive(Clone, Debug)]
pub struct Folders {
    /// For settings, layouts and unsaved text.
    pub data: PathBuf,
    /// For new projects and copies of the examples.
    pub projects: PathBuf,
}

impl Folders {
    pub fn under(home: &Path) -> Self {
        Self { data: home.join("data"), projects: home.join("projects") }
    }
}

/// Background work, of which each call does one step.
pub type Job = Box<dyn FnMut() -> NextStep + Send>;

pub enum NextStep {
    After(Duration),
    Done,
}

/// Starts a script. A host with one thread has it run elsewhere, and answers later.
pub type ScriptRunner = Box<dyn Fn(Script, &Options, &CancelFlag) -> Reply<Report> + Send>;

/// A runner that has done the whole script when it returns.
pub fn blocking_script_runner(environment: Environment) -> ScriptRunner {
    Box::new(move |script, options, cancel| {
        let environment = Environment { cancel: cancel.clone(), ..environment.clone() };
        Reply::ready(script.run(options, &environment))
    })
}

/// What a file dialog is to ask for.
#[derive(Clone, Debug)]
pub struct FileRequest {
    pub title: String,
    pub folder: PathBuf,
    /// The name to offer, if the file is to be written.
    pub save_as: Option<String>,
    /// Whether the file is made for use outside the project, so that a browser downloads it.
    pub is_export: bool,
    /// Whether the file is opened as a project of its own, so that a browser imports it as one.
    pub is_project: bool,
    /// Empty for every file.
    pub extensions: Vec<String>,
}

impl FileRequest {
    pub fn open(title: &str, folder: &Path) -> Self {
        Self {
            title: title.into(),
            folder: folder.into(),
            save_as: None,
            is_export: false,
            is_project: false,
            extensions: Vec::new(),
        }
    }

    pub fn only(self, extension: &str) -> Self {
        Self { extensions: vec![extension.into()], ..self }
    }

    pub fn save(title: &str, folder: &Path, name: String) -> Self {
        Self { save_as: Some(name), ..Self::open(title, folder) }
    }

    pub fn export(title: &str, folder: &Path, name: String) -> Self {
        Self { is_export: true, ..Self::save(title, folder, name) }
    }
}

/// A file dialog that the running program waits for.
pub struct GuestDialog {
    pub request: FileRequest,
    /// Dropping it tells the program that the user cancelled.
    pub answer: Sender<Option<PathBuf>>,
}

/// Carries a running program's file dialogs to the window.
pub struct GuestDialogs {
    sender: Sender<GuestDialog>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl GuestDialogs {
    /// Also gives the window's end.
    pub fn new(host: &dyn IdeHost) -> (Self, Receiver<GuestDialog>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, wake: host.waker() }, receiver)
    }

    pub fn ask(&self, dialog: &FileDialog, folder: &Path) -> Reply<Option<PathBuf>> {
        let request = FileRequest {
            save_as: (dialog.purpose == DialogPurpose::Save).then(|| dialog.initial_name.clone()),
            extensions: dialog.extensions.clone(),
            ..FileRequest::open(&dialog.title, folder)
        };
        let (answer, reply) = Reply::later();
        // If nobody listens, the dialog counts as cancelled.
        let _ = self.sender.send(GuestDialog { request, answer });
        (self.wake)();
        reply
    }
}

/// A host that has file dialogs, but no sockets or serial ports.
impl Host for GuestDialogs {
    fn choose_file(&self, dialog: &FileDialog, folder: &Path) -> Option<Reply<Option<PathBuf>>> {
        Some(self.ask(dialog, folder))
    }
}

pub type PendingChoice = Pin<Box<dyn Future<Output = FileChoice>>>;

pub enum FileChoice {
    Chosen(PathBuf),
    Cancelled,
    /// The system has no file dialog, so the IDE shows its own.
    NoDialog,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Joystick {
    /// Across and down: -1, 0 or 1.
    pub direction: [i8; 2],
    pub fire: bool,
    /// The pad's Start button, for the games that wait for a key to begin.
    pub start: bool,
}

impl Joystick {
    pub fn closed_switches(self) -> impl Iterator<Item = JoystickInput> {
        use JoystickInput::*;
        let Self { direction: [x, y], fire, .. } = self;
        let switches = [(Up, y < 0), (Down, y > 0), (Left, x < 0), (Right, x > 0), (Fire, fire)];
        switches.into_iter().filter_map(|(switch, is_closed)| is_closed.then_some(switch))
    }
}
