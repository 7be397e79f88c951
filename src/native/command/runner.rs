//! A thread that runs a build command on request, and whenever one of its sources changes.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use trap15_files::Watcher;
use trap15_project::{BuildCommand, Project};
use trap15_workspace::{CommandOutcome, CommandRunner, CommandSources};

use super::process::Process;
use super::{failure, shell};

/// How often the thread looks whether the command has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A source that changes in this many runs in a row is taken to be written by the command itself.
const MOST_RUNS_IN_A_ROW: usize = 3;

enum Message {
    /// The requests are numbered from 1.
    Run(u64),
    Touched(BTreeSet<PathBuf>),
    Cancel,
    Close,
}

enum RunnerEvent {
    Started,
    /// With the latest request that it answers.
    Ended(CommandOutcome, u64),
}

/// `wake` is called, from another thread, whenever the runner has something new to say.
pub fn start_runner(
    project: &Project,
    command: &BuildCommand,
    wake: Box<dyn Fn() + Send + Sync>,
) -> Box<dyn CommandRunner> {
    let ((messages, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
    let touches = messages.clone();
    let on_change = Box::new(move |paths| drop(touches.send(Message::Touched(paths))));
    let (project, command) = (project.clone(), command.clone());
    let thread = thread::spawn(move || {
        Worker {
            sources: CommandSources::new(project.clone()),
            watcher: project.files.watch(on_change).ok(),
            project,
            command,
            inbox,
            tell: Box::new(move |event| drop(outbox.send(event).map(|()| wake()))),
            generated: HashSet::new(),
            latest_request: 0,
            is_closed: false,
        }
        .serve();
    });
    Box::new(Handle { messages, events, thread: Some(thread), requests: 0, is_busy: false })
}

struct Handle {
    messages: Sender<Message>,
    events: Receiver<RunnerEvent>,
    /// `None` only while it is dropped.
    thread: Option<JoinHandle<()>>,
    requests: u64,
    is_busy: bool,
}

impl CommandRunner for Handle {
    fn request(&mut self) {
        self.requests += 1;
        self.is_busy = true;
        self.messages.send(Message::Run(self.requests)).ok();
    }

    fn cancel(&mut self) {
        self.messages.send(Message::Cancel).ok();
    }

    fn is_busy(&self) -> bool {
        self.is_busy
    }

    fn take_outcome(&mut self) -> Option<CommandOutcome> {
        let mut latest = None;
        for event in self.events.try_iter() {
            latest = match event {
                RunnerEvent::Ended(outcome, request) if request == self.requests => Some(outcome),
                RunnerEvent::Ended(..) | RunnerEvent::Started => None,
            };
            self.is_busy = latest.is_none();
        }
        latest
    }
}

impl Drop for Handle {
    /// It waits, so that no command outlives the process.
    fn drop(&mut self) {
        self.messages.send(Message::Close).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

struct Worker {
    project: Project,
    command: BuildCommand,
    sources: CommandSources,
    /// `None` if the system allows no more watchers.
    watcher: Option<Box<dyn Watcher>>,
    inbox: Receiver<Message>,
    tell: Box<dyn Fn(RunnerEvent)>,
    /// The sources that the command writes afresh each time, such as one with the time in it.
    generated: HashSet<PathBuf>,
    latest_request: u64,
    is_closed: bool,
}

impl Worker {
    fn serve(mut self) {
        while !self.is_closed {
            self.watch();
            match self.inbox.recv() {
                Ok(Message::Run(request)) => {
                    self.latest_request = request;
                    self.sources.look_again();
                    self.build();
                }
                Ok(Message::Touched(paths)) if self.have_sources_changed(&paths) => self.build(),
                Ok(Message::Touched(_) | Message::Cancel) => {}
                Ok(Message::Close) | Err(_) => return,
            }
        }
    }

    fn watch(&mut self) {
        let project_file = self.project.project_file();
        let paths: Vec<&Path> = self.sources.paths().chain([&*project_file]).collect();
        self.watcher.iter_mut().for_each(|watcher| watcher.watch_files(&paths));
    }

    fn have_sources_changed(&mut self, touched: &BTreeSet<PathBuf>) -> bool {
        let counts =
            |path: &PathBuf| self.sources.may_include(path) || self.project.files.is_folder(path);
        touched.iter().any(counts) && {
            let changes = self.sources.look_again();
            changes.has_others || !changes.edited.is_empty()
        }
    }

    /// Runs the command until a run has seen the sources as they are.
    fn build(&mut self) {
        (self.tell)(RunnerEvent::Started);
        let mut unasked_runs = 0;
        loop {
            let request = self.latest_request;
            let (outcome, was_cancelled) = self.run();
            // Files that appear or go during a run are the command's own.
            let mut edited = self.sources.look_again().edited;
            edited.retain(|path| !self.generated.contains(path));
            let is_requested = request != self.latest_request;
            unasked_runs = if is_requested { 0 } else { unasked_runs + 1 };
            if unasked_runs == MOST_RUNS_IN_A_ROW {
                self.generated.extend(edited.drain(..));
            }
            if was_cancelled || (edited.is_empty() && !is_requested) {
                return (self.tell)(RunnerEvent::Ended(outcome, self.latest_request));
            }
        }
    }

    /// Also says whether the run was cancelled.
    fn run(&mut self) -> (CommandOutcome, bool) {
        let mut process = match Process::start(shell(&self.project, &self.command)) {
            Ok(process) => process,
            Err(why) => return (CommandOutcome::new(&self.project, "", failure(Err(why))), false),
        };
        let (failure, was_cancelled) = loop {
            if let Some(ending) = process.ending() {
                break (failure(ending), false);
            }
            match self.inbox.recv_timeout(POLL_INTERVAL) {
                Ok(Message::Run(request)) => self.latest_request = request,
                Ok(message @ (Message::Cancel | Message::Close)) => {
                    self.is_closed = matches!(message, Message::Close);
                    break (Some("was cancelled".into()), true);
                }
                Ok(Message::Touched(_)) | Err(_) => {}
            }
        };
        (CommandOutcome::new(&self.project, &process.into_transcript(), failure), was_cancelled)
    }
}
