//! The adapter's state, its loop, and which request goes where.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use trap15_debugger::{
    Command, Goal, LoadedProgram, Pending, Platform, Runner, Session, Travel, View,
};
use trap15_workspace::CommandRunner;

use super::Options;
use super::breakpoints::Breakpoints;
use super::client::{Category, Client, Request};
use super::control::{PendingTravel, THREAD};
use super::launch::Launch;
use super::panel::Panel;
use super::sources::Sources;
use super::tree::Node;
use super::window::Window;
use crate::native;

/// The requests that end long work, and so cannot wait their turn behind it.
const INTERRUPTIONS: [&str; 4] = ["pause", "terminate", "disconnect", "restart"];

/// All that can wake the adapter.
pub enum Incoming {
    Request(Request),
    Unreadable(serde_json::Error),
    EditorLeft,
    /// The runner is to be polled by then.
    PollBy(Instant),
    Window(WindowEvent),
}

/// What the user has done in the program's window.
#[cfg_attr(not(feature = "ide"), expect(dead_code))]
pub enum WindowEvent {
    Command(Command),
    Travel(Travel),
    /// With an error if it could not be opened.
    Closed(Result<()>),
}

/// What the editor has last been told of the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// It may have been booted, but waits for the editor's breakpoints.
    NotBegun,
    Running,
    Stopped,
    Ended,
}

pub struct Adapter {
    pub options: Options,
    pub client: Client,
    pub runner: Runner,
    pub view: Arc<View>,
    pub stage: Stage,
    pub launch: Option<Launch>,
    /// The editor has sent its first breakpoints.
    pub is_configured: bool,
    pub has_told_of_thread: bool,
    /// Of the project's own build command, once the user has allowed that.
    pub command_runner: Option<Box<dyn CommandRunner>>,
    pub sources: Sources,
    pub breakpoints: Breakpoints,
    /// What each `variablesReference`, counted from 1, stands for. They last until the program moves.
    pub nodes: Vec<Node>,
    pub pending_travel: Option<PendingTravel>,
    /// How many bytes of the console's transcript the editor has been sent.
    pub printed: usize,
    /// The words of the latest hint.
    pub last_hint: String,
    pub panel: Panel,
    pub window: Window,
    /// A key or button went up while the program stood still.
    pub missed_release: bool,
    pub sender: Sender<Incoming>,
    inbox: Receiver<Incoming>,
    waiting: VecDeque<Request>,
    next_poll: Option<Instant>,
    is_over: bool,
}

/// A runner that works on the adapter's thread.
pub fn new_runner(platform: Platform, inbox: Sender<Incoming>) -> Runner {
    Runner::threadless(platform, move |delay| {
        _ = inbox.send(Incoming::PollBy(Instant::now() + delay))
    })
}

impl Adapter {
    pub fn new(
        options: Options,
        sender: Sender<Incoming>,
        inbox: Receiver<Incoming>,
        window: Window,
    ) -> Self {
        Self {
            options,
            client: Client::default(),
            runner: new_runner(native::platform(native::host()), sender.clone()),
            view: Arc::default(),
            stage: Stage::NotBegun,
            launch: None,
            is_configured: false,
            has_told_of_thread: false,
            command_runner: None,
            sources: Sources::default(),
            breakpoints: Breakpoints::default(),
            nodes: Vec::new(),
            pending_travel: None,
            printed: 0,
            last_hint: String::new(),
            panel: Panel::default(),
            window,
            missed_release: false,
            sender,
            inbox,
            waiting: VecDeque::new(),
            next_poll: None,
            is_over: false,
        }
    }

    pub fn serve(mut self) {
        loop {
            match self.waiting.pop_front() {
                Some(request) if request.command == "disconnect" => {
                    return self.client.respond(&request, Ok(Value::Null));
                }
                Some(request) => self.answer(&request),
                None if self.is_over => return,
                None => self.listen(),
            }
            self.poll();
        }
    }

    fn answer(&mut self, request: &Request) {
        let (was_stopped, earlier_pc) = (self.stage == Stage::Stopped, self.view.pc);
        let had_launched = self.launch.is_some();
        let answer = self.dispatch(&request.command, &request.arguments);
        let has_succeeded = answer.is_ok();
        self.client.respond(request, answer);
        // These events may not come before the response.
        match request.command.as_str() {
            "restart" if !has_succeeded && self.launch.is_none() && had_launched => self.end(None),
            _ if !has_succeeded => {}
            "goto" => self.tell_stopped(json!({ "reason": "goto" })),
            "initialize" => self.client.event("initialized", Value::Null),
            "restart" if was_stopped => {
                self.tell_continued();
                self.begin_when_ready();
            }
            "launch" | "restart" | "configurationDone" => self.begin_when_ready(),
            // An editor cannot know that these move the program, and must offer to pause a search.
            "trap15/nextFrame" | "trap15/frameBack" | "trap15/lastWrite" | "trap15/lastDraw" => {
                self.tell_continued();
            }
            "setVariable" | "setExpression" if was_stopped && self.view.pc != earlier_pc => {
                self.tell_invalidated(&["stacks", "variables"]);
            }
            "writeMemory" => self.tell_invalidated(&["variables"]),
            "terminate" => self.end(None),
            _ => {}
        }
    }

    fn dispatch(&mut self, command: &str, given: &Value) -> Result<Value> {
        match command {
            "initialize" => Ok(self.initialize(read(given)?)),
            "launch" => self.launch(read(given)?),
            "restart" => self.restart(read(given)?),
            "attach" => bail!("Trap15 runs the machine itself, so use a `launch` configuration"),
            "configurationDone" => {
                self.is_configured = true;
                Ok(Value::Null)
            }
            "terminate" => Ok(Value::Null),

            "setBreakpoints" => self.set_source_breakpoints(read(given)?),
            "setFunctionBreakpoints" => self.set_function_breakpoints(read(given)?),
            "setInstructionBreakpoints" => self.set_instruction_breakpoints(read(given)?),
            "setDataBreakpoints" => self.set_data_breakpoints(read(given)?),
            "dataBreakpointInfo" => self.data_breakpoint_info(read(given)?),
            "setExceptionBreakpoints" => self.set_exception_breakpoints(read(given)?),

            "continue" => self.go(Goal::Run).map(|_| json!({ "allThreadsContinued": true })),
            "next" => self.step_over(read(given)?),
            "stepIn" => self.step_into(read(given)?),
            "stepOut" => self.go(Goal::StepOut),
            "stepBack" => self.step_back(read(given)?),
            "reverseContinue" => self.run_back(),
            "pause" => self.pause(),
            "gotoTargets" => self.goto_targets(read(given)?),
            "goto" => self.goto(read(given)?),
            "trap15/nextFrame" => self.go(Goal::NextFrame),
            "trap15/frameBack" => self.travel(Travel::FrameBack),
            "trap15/lastWrite" => self.last_write(read(given)?),
            "trap15/lastDraw" => self.last_draw(read(given)?),

            "threads" => Ok(json!({ "threads": [{ "id": THREAD, "name": self.thread_name() }] })),
            "stackTrace" => self.stack_trace(read(given)?),
            "exceptionInfo" => self.exception_info(),
            "source" => self.source(read(given)?),
            "loadedSources" => self.loaded_sources(),
            "scopes" => self.scopes(read(given)?),
            "variables" => self.variables(read(given)?),
            "setVariable" | "setExpression" => self.assign(read(given)?),
            "evaluate" => self.evaluate(read(given)?),
            "readMemory" => self.read_memory(read(given)?),
            "writeMemory" => self.write_memory(read(given)?),
            "disassemble" => self.disassemble(read(given)?),

            "trap15/input" => self.take_input(read(given)?),
            "trap15/nextPicture" => Ok(self.panel.ask_for_picture(read(given)?)),
            _ => bail!("Trap15 does not know the request `{command}`"),
        }
    }

    fn thread_name(&self) -> &'static str {
        self.view.program.as_ref().map_or("Program", |it| it.build.project.target.title())
    }

    pub fn program(&self) -> Result<Arc<LoadedProgram>> {
        self.view.program.clone().context("No program has been launched")
    }

    /// Does something with the session, and waits for the result.
    pub fn call<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let pending = self.runner.call(work);
        self.wait_for(&pending)
    }

    /// The program runs on meanwhile, and further requests wait their turn.
    pub fn wait_for<T>(&mut self, pending: &Pending<T>) -> Result<T> {
        loop {
            self.poll();
            match pending.take() {
                Some(answer) => return Ok(answer?),
                None => self.listen(),
            }
        }
    }

    /// Waits for something other than the runner. `None` if the editor wants to be heard first.
    pub fn wait_until<T>(&mut self, mut outcome: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        loop {
            let interrupts = |request: &Request| INTERRUPTIONS.contains(&request.command.as_str());
            match outcome(self) {
                None if !self.is_over && !self.waiting.iter().any(interrupts) => self.listen(),
                outcome => return outcome,
            }
            self.next_poll = None;
        }
    }

    /// Takes a request out of its turn.
    pub fn take_waiting(&mut self, command: &str) -> Option<Request> {
        self.waiting.remove(self.waiting.iter().position(|it| it.command == command)?)
    }

    /// Lets the runner work, and tells the editor what has come of that.
    fn poll(&mut self) {
        self.next_poll = None;
        self.follow_build_command();
        let (view, notices) = self.runner.poll();
        let is_new = !Arc::ptr_eq(&view, &self.view);
        self.view = view;
        self.report(notices);
        self.panel.send_picture(&self.view, &self.client);
        if is_new {
            self.window.show(&self.view);
        }
    }

    /// Waits until something arrives or the runner is due, and takes in all that has arrived.
    fn listen(&mut self) {
        loop {
            let time_left = |due: Instant| due.saturating_duration_since(Instant::now());
            let patience = self.next_poll.map_or(Duration::MAX, time_left);
            let Ok(message) = self.inbox.recv_timeout(patience) else { return };
            let due = self.take_in(message);
            self.next_poll = Some(self.next_poll.map_or(due, |earlier| earlier.min(due)));
        }
    }

    /// Says when to poll next because of the message.
    fn take_in(&mut self, message: Incoming) -> Instant {
        match message {
            Incoming::PollBy(due) => return due,
            Incoming::Request(request) => {
                if INTERRUPTIONS.contains(&request.command.as_str()) {
                    self.runner.cancel();
                }
                self.waiting.push_back(request);
            }
            Incoming::Unreadable(error) => {
                self.client.say(Category::Stderr, &format!("A message is not a request: {error}"));
            }
            Incoming::EditorLeft => {
                self.runner.cancel();
                self.is_over = true;
            }
            Incoming::Window(event) => self.follow_window(event),
        }
        Instant::now()
    }
}

fn read<T: DeserializeOwned>(arguments: &Value) -> Result<T> {
    // Lua cannot tell an empty list from an empty object.
    let is_absent = arguments.is_null() || arguments.as_array().is_some_and(Vec::is_empty);
    let none = json!({});
    T::deserialize(if is_absent { &none } else { arguments })
        .context("The request's arguments are wrong")
}
