//! The IDE on a host with no disk and no threads, as a browser is.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use egui::Key;
use trap15::ide::host::{
    FileChoice, FileRequest, Folders, GuestDialogs, IdeHost, Job, Joystick, NextStep,
    PendingChoice, ScriptRunner, blocking_script_runner,
};
use trap15::native;
use trap15_checks::Environment;
use trap15_debugger::Runner;
use trap15_files::{MemoryFileSystem, SharedFiles};
use trap15_host::{Reply, SharedClock};

use crate::window::{CTRL, CTRL_SHIFT, SUM, Window};

struct OneThreadHost {
    files: SharedFiles,
    folders: Folders,
    clock: SharedClock,
    jobs: RefCell<Vec<Job>>,
}

impl OneThreadHost {
    fn new() -> Rc<Self> {
        let (files, folders) = (MemoryFileSystem::shared(), Folders::under(Path::new("/home")));
        Rc::new(Self { files, folders, clock: native::clock(), jobs: RefCell::default() })
    }

    /// Gives each job one step between two frames, until the window shows `text`.
    #[track_caller]
    fn work_until(&self, window: &mut Window, text: &str) {
        window.wait_until(text, |window| {
            self.jobs.borrow_mut().retain_mut(|job| matches!(job(), NextStep::After(_)));
            window.has(text)
        });
    }
}

impl IdeHost for OneThreadHost {
    fn files(&self) -> &SharedFiles {
        &self.files
    }

    fn folders(&self) -> &Folders {
        &self.folders
    }

    fn remove_unfinished_saves(&self, _: &Path) {}

    fn window_name(&self) -> &str {
        "only"
    }

    fn is_window_open(&self, name: &str) -> bool {
        name == self.window_name()
    }

    fn spawn(&self, job: Job) {
        self.jobs.borrow_mut().push(job);
    }

    fn clock(&self) -> &SharedClock {
        &self.clock
    }

    fn timestamp(&self) -> String {
        String::new()
    }

    fn wake_after(&self, _: Duration) {}

    fn waker(&self) -> Box<dyn Fn() + Send + Sync> {
        Box::new(|| ())
    }

    fn script_runner(&self) -> ScriptRunner {
        let files = self.files.clone();
        blocking_script_runner(Environment { files, ..native::scripts::environment() })
    }

    fn page_player(&self) -> Reply<anyhow::Result<Vec<u8>>> {
        Reply::ready(native::packed::page_player())
    }

    fn new_runner(&self, _: GuestDialogs) -> Runner {
        Runner::threadless(native::platform(native::host()), |_| ())
    }

    fn gamepads(&self) -> Receiver<[Joystick; 2]> {
        mpsc::channel().1
    }

    fn choose_file(&self, _: &FileRequest) -> PendingChoice {
        Box::pin(std::future::ready(FileChoice::NoDialog))
    }

    fn open_externally(&self, _: &Path) {}

    fn accepts_dropped_files(&self) -> bool {
        false
    }
}

#[test]
fn a_project_in_memory_is_edited_searched_run_and_exported() {
    let (host, main) = (OneThreadHost::new(), Path::new("/work/main.X68"));
    host.files.write_if_missing(main, SUM.as_bytes()).unwrap();
    let mut window = Window::new(|_| host.clone(), Some(main.to_owned()));
    host.work_until(&mut window, "Assembles");
    window.type_text("* kept");
    window.press(Key::Enter);
    window.press_with(CTRL, Key::S);
    assert!(host.files.read(main).unwrap().starts_with(b"* kept\n"));
    window.press(Key::F9);
    host.work_until(&mut window, "Finished");
    window.press_with(CTRL, Key::E);
    window.click("Motorola S-records");
    window.press(Key::Enter);
    host.work_until(&mut window, "Exported");
    assert!(host.files.read(&main.with_extension("S68")).unwrap().starts_with(b"S0"));
    window.press_with(CTRL_SHIFT, Key::F);
    window.type_text("total");
    host.work_until(&mut window, "2 places in 1 file");
}

#[test]
fn dropping_a_file_is_offered_only_where_it_works() {
    let window = Window::new(|_| OneThreadHost::new(), None);
    assert!(window.has("Open a file…") && !window.has("drop its main file"));
}
