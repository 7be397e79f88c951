//! The debugger's panes. They know only the [`trap15_debugger::Runner`], so each works on every
//! machine, and all keep up with a running program.

mod bank_picker;
mod breakpoints;
mod calls;
mod checks;
mod context;
mod disassembly;
mod explanation;
mod frame;
mod links;
mod log;
mod memory;
mod panel;
mod picture;
mod profiler;
mod registers;
mod stack;
mod symbols;
mod table;
mod timeline;
mod value;
mod variables;
mod watches;

use egui::Ui;
use serde::{Deserialize, Serialize};

pub use breakpoints::breakpoint_settings;
pub use context::{Content, DebugContext, DebugRequest, DebugState};
pub use explanation::{next_instruction, show_code_fields};

use super::theme::icon;
use super::widgets;

/// A pane with its own settings. Layouts store it, so keep the names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum DebugPane {
    Registers,
    Explanation,
    Memory(Box<memory::MemoryPane>),
    Watches(watches::WatchesPane),
    Variables(variables::VariablesPane),
    Symbols(symbols::SymbolsPane),
    Stack(stack::StackPane),
    Calls,
    Disassembly(disassembly::DisassemblyPane),
    Breakpoints(breakpoints::BreakpointsPane),
    Profiler(profiler::ProfilerPane),
    Frame(frame::FramePane),
    Log,
    Timeline,
    Checks(checks::ChecksPane),
    /// One of the session's [`trap15_machine::Panel`]s.
    Panel(panel::PanelPane),
}

impl DebugPane {
    pub fn memory() -> Self {
        Self::Memory(Box::default())
    }

    pub fn panel(id: &str, title: &str) -> Self {
        Self::Panel(panel::PanelPane::new(id, title))
    }

    /// One of each pane that every machine has.
    pub fn common() -> Vec<Self> {
        vec![
            Self::Registers,
            Self::Explanation,
            Self::memory(),
            Self::Watches(Default::default()),
            Self::Variables(Default::default()),
            Self::Symbols(Default::default()),
            Self::Stack(Default::default()),
            Self::Calls,
            Self::Disassembly(Default::default()),
            Self::Breakpoints(Default::default()),
            Self::Profiler(Default::default()),
            Self::Frame(Default::default()),
            Self::Log,
            Self::Timeline,
            Self::Checks(Default::default()),
        ]
    }

    /// Panes of the same kind have the same title, which is how the dock recognises them.
    pub fn title(&self) -> &str {
        match self {
            Self::Registers => "Registers",
            Self::Explanation => "Explanation",
            Self::Memory(_) => "Memory",
            Self::Watches(_) => "Watches",
            Self::Variables(_) => "Variables",
            Self::Symbols(_) => "Symbols",
            Self::Stack(_) => "Stack",
            Self::Calls => "Calls",
            Self::Disassembly(_) => "Disassembly",
            Self::Breakpoints(_) => "Breakpoints",
            Self::Profiler(_) => "Profiler",
            Self::Frame(_) => "Frame",
            Self::Log => "Execution log",
            Self::Timeline => "Timeline",
            Self::Checks(_) => "Checks",
            Self::Panel(pane) => &pane.title,
        }
    }

    pub fn icon(&self) -> &'static str {
        match self {
            Self::Registers => icon::REGISTERS,
            Self::Explanation => icon::INFO,
            Self::Memory(_) => icon::MEMORY,
            Self::Watches(_) => icon::WATCH,
            Self::Variables(_) | Self::Symbols(_) => icon::SYMBOL,
            Self::Stack(_) | Self::Calls => icon::STACK,
            Self::Disassembly(_) => icon::CODE,
            Self::Breakpoints(_) => icon::BREAKPOINT,
            Self::Profiler(_) | Self::Frame(_) => icon::PROFILER,
            Self::Log => icon::OUTLINE,
            Self::Timeline => icon::HISTORY,
            Self::Checks(_) => icon::CHECKS,
            Self::Panel(_) => icon::HARDWARE,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        let program = context.view.program.clone();
        match (self, program) {
            (Self::Breakpoints(pane), _) => pane.show(ui, context),
            (Self::Watches(pane), _) => pane.show(ui, context),
            (Self::Checks(pane), _) => pane.show(ui, context),
            (Self::Timeline, _) => timeline::show(ui, context),
            (pane, None) => widgets::placeholder(ui, pane.icon(), "Run or step to see this"),
            (Self::Registers, Some(program)) => registers::show(ui, context, &program),
            (Self::Explanation, Some(program)) => explanation::show(ui, context, &program),
            (Self::Memory(pane), Some(program)) => pane.show(ui, context, &program),
            (Self::Variables(pane), Some(program)) => pane.show(ui, context, &program),
            (Self::Symbols(pane), Some(program)) => pane.show(ui, context, &program),
            (Self::Stack(pane), Some(program)) => pane.show(ui, context, &program),
            (Self::Calls, Some(program)) => calls::show(ui, context, &program),
            (Self::Disassembly(pane), Some(program)) => pane.show(ui, context, &program),
            (Self::Profiler(pane), Some(program)) => pane.show(ui, context, &program),
            (Self::Frame(pane), Some(program)) => pane.show(ui, context, &program),
            (Self::Log, Some(program)) => log::show(ui, context, &program),
            (Self::Panel(pane), Some(program)) => pane.show(ui, context, &program),
        }
    }
}
