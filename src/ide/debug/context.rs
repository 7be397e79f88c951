//! What the debugger's panes share with each other and with the window around them.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::DebugPane;
use crate::ide::documents::Documents;
use crate::ide::host::IdeHost;
use trap15_debugger::{
    Breakpoint, LoadedProgram, Location, Place, Radix, Runner, Session, Travel, View, read_bytes,
};
use trap15_host::Permissions;
use trap15_project::{Assignment, Project};

pub struct DebugContext<'a> {
    pub host: &'a dyn IdeHost,
    pub runner: &'a mut Runner,
    pub view: &'a View,
    pub project: &'a Project,
    pub assignment: Option<&'a Assignment>,
    pub documents: &'a Documents,
    pub permissions: &'a Permissions,
    pub state: &'a mut DebugState,
    /// Every breakpoint, in the order last sent to the runner.
    pub breakpoints: &'a [Breakpoint],
    pub requests: &'a mut Vec<DebugRequest>,
}

/// What a pane asks of the window.
pub enum DebugRequest {
    GoToSource(Location),
    /// Brings forward a pane of this kind, opening this one if there is none.
    ShowPane(DebugPane),
    /// In the status bar.
    ShowError(String),
    /// Opens one more memory pane.
    AddMemoryPane,
    AddBreakpoint(Breakpoint),
    /// The index is into [`DebugContext::breakpoints`].
    ChangeBreakpoint(usize, Breakpoint),
    RemoveBreakpoint(usize),
    HandIn,
    /// Asks where to save something, offering this name.
    Save(&'static str, Content),
}

/// Makes the bytes of a file from the session, on the machine's thread.
pub type Content = Arc<dyn Fn(&mut Session) -> Result<Vec<u8>> + Send + Sync>;

/// Kept with each project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DebugState {
    pub(super) watches: Vec<String>,
    /// The C expressions that the Variables pane shows.
    pub(super) expressions: Vec<String>,
    pub(super) radix: Radix,
    /// The frame of the call stack that the user chose, and the moment at which that holds.
    #[serde(skip)]
    chosen_frame: (usize, u64),
    /// Where the next memory pane or disassembly pane that is drawn should go.
    #[serde(skip)]
    pub(super) memory_jump: Option<u32>,
    #[serde(skip)]
    pub(super) code_jump: Option<u32>,
}

impl DebugState {
    pub fn add_watch(&mut self, expression: String) {
        if !self.watches.contains(&expression) {
            self.watches.push(expression);
        }
    }

    pub fn add_expression(&mut self, expression: String) {
        if !self.expressions.contains(&expression) {
            self.expressions.push(expression);
        }
    }

    /// The next disassembly pane that is drawn goes to this address.
    pub fn jump_to_code(&mut self, address: u32) {
        self.code_jump = Some(address);
    }
}

/// Memory is fetched in blocks of this size, so that scrolling seldom has to wait for one.
const BLOCK: u32 = 4096;

impl DebugContext<'_> {
    pub fn show_memory(&mut self, address: u32) {
        self.state.memory_jump = Some(address);
        self.requests.push(DebugRequest::ShowPane(DebugPane::memory()));
    }

    pub fn show_disassembly(&mut self, address: u32) {
        self.state.code_jump = Some(address);
        self.requests.push(DebugRequest::ShowPane(DebugPane::Disassembly(Default::default())));
    }

    /// Shows an instruction in its source, or disassembled if it has none.
    pub fn show_code(&mut self, program: &LoadedProgram, address: u32) {
        match program.locate(address) {
            Some(location) => self.requests.push(DebugRequest::GoToSource(location)),
            None => self.show_disassembly(address),
        }
    }

    pub fn add_watch(&mut self, expression: String) {
        self.state.add_watch(expression);
        self.requests.push(DebugRequest::ShowPane(DebugPane::Watches(Default::default())));
    }

    /// The index of the frame whose variables show: the innermost, once the program has moved.
    pub(super) fn frame(&self) -> usize {
        let (frame, moment) = self.state.chosen_frame;
        if moment == self.view.progress.clock { frame } else { 0 }
    }

    pub(super) fn choose_frame(&mut self, frame: usize) {
        self.state.chosen_frame = (frame, self.view.progress.clock);
    }

    pub fn travel(&self, travel: Travel) {
        self.runner.travel(travel);
    }

    pub(super) fn has_breakpoint(&self, place: &Place) -> bool {
        self.breakpoints.iter().any(|breakpoint| breakpoint.place == *place)
    }

    pub(super) fn toggle_breakpoint(&mut self, place: Place) {
        let existing = self.breakpoints.iter().position(|breakpoint| breakpoint.place == place);
        self.requests.push(match existing {
            Some(index) => DebugRequest::RemoveBreakpoint(index),
            None => DebugRequest::AddBreakpoint(Breakpoint::at(place)),
        });
    }

    /// The bytes from `address` as they are now, once the machine's thread has sent them.
    pub(super) fn peek(&mut self, address: u32, length: usize) -> Option<Vec<u8>> {
        let mut block = |number: u32| {
            self.runner.ask(number, move |session| {
                read_bytes(session.machine(), number.wrapping_mul(BLOCK), BLOCK as usize)
            })
        };
        let (first, skip) = (address / BLOCK, (address % BLOCK) as usize);
        let count = (skip + length).div_ceil(BLOCK as usize) as u32;
        // The neighbours are asked for too, to be there when the user scrolls.
        block(first.wrapping_sub(1));
        block(first + count);
        let blocks: Vec<_> = (first..first + count).map(block).collect();
        let blocks: Vec<Arc<Vec<u8>>> = blocks.into_iter().collect::<Option<_>>()?;
        Some(
            blocks.iter().flat_map(|block| block.iter().copied()).skip(skip).take(length).collect(),
        )
    }

    /// The value of a typed address, or what is wrong with it. `None` until it is known.
    pub(super) fn address_of(&mut self, text: &str) -> Option<Result<u32, String>> {
        let owned = text.to_owned();
        let evaluate = move |session: &mut Session| {
            session.typed_address(&owned).map_err(|error| error.to_string())
        };
        self.runner.ask(text, evaluate).map(|answer| (*answer).clone())
    }

    /// Asks where to save what `content` makes of the session.
    pub(super) fn save_as(
        &mut self,
        name: &'static str,
        content: impl Fn(&mut Session) -> Result<Vec<u8>> + Send + Sync + 'static,
    ) {
        self.requests.push(DebugRequest::Save(name, Arc::new(content)));
    }

    /// Stores what the user typed in the register or memory that `target` names.
    pub(super) fn assign(&self, target: String, typed: String, radix: Radix) {
        self.runner.perform(move |session| {
            let value = session.assign(&target, &typed, radix)?;
            Ok(format!("Set {target} to ${value:X}"))
        });
    }
}
