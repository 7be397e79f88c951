//! The debugger, written once for every [`trap15_machine::Machine`].
//!
//! A [`Recording`] is a machine with its past. A [`Session`] adds the program's source, breakpoints
//! and stepping, and a [`Pump`] runs one with its input. The command line and scripts use those
//! directly. A [`Runner`] adds the wall clock, live reload and sound, for the IDE.
//!
//! Nothing here blocks or has a thread. Long work takes a [`Job`], and can be interrupted.

mod breakpoint;
mod by_line;
mod call_stack;
mod census;
mod changes;
mod code;
mod console;
mod debug_info;
mod event_log;
mod explain;
mod expression;
mod follower;
mod footprints;
mod frame_profile;
mod frames;
mod goal;
mod hints;
mod history;
mod job;
mod live_input;
mod memory;
mod memory_map;
mod migration;
mod number;
mod operand_values;
mod page_pool;
mod panels;
mod playhead;
mod profile;
mod profiler;
mod program;
mod pump;
mod reading;
mod recording;
mod reload;
mod runner;
mod saved_state;
mod search;
mod session;
mod shadow_cpu;
mod stack;
mod statement;
mod step;
mod structure;
mod trace;
mod travel;
mod values;
mod watch;

pub use breakpoint::{Breakpoint, BreakpointStatus, Place};
pub use call_stack::CallFrame;
pub use census::Census;
pub use code::{instruction_at, stack_extent, stack_top};
pub use debug_info::{
    DebugFile, DebugInfo, DebugSection, DebugSymbol, DebugSymbolKind, Statements, SymbolTable,
    Variable,
};
pub use event_log::{EventLog, StampedEvent};
pub use explain::{CodeField, Explanation, FlagEffect, MemoryRead, machine_code};
pub use expression::{Expression, ExpressionError, Names};
pub use frame_profile::{
    CallTrace, Cost, FrameChart, FrameLoad, FrameLoads, RoutineCost, Span, SpanKind,
};
pub use frames::StackFrame;
pub use goal::Goal;
pub use hints::HintSettings;
pub use job::{Cancelled, CoreTask, Cores, Job, OneCore, finish};
pub use memory::{read_bytes, read_value};
pub use number::{NumberType, Radix, printable, quoted, sign_extend, size_suffix};
pub use profile::{ProfileCost, ProfileReport, Routine};
pub use program::{LoadedProgram, Location};
pub use pump::{Budget, Polled, Pump};
pub use reading::{Reading, interpretations};
pub use recording::{Bookmark, Keep, Recording};
pub use reload::{ReloadContext, ReloadMode, Reloaded};
pub use runner::{
    Command, Engine, EngineLink, Frame, JobProgress, NextPoll, Notice, Pending, Platform,
    RequestError, Runner, Setting, Speaker, Speed, Start, Status, StopCause, View,
};
pub use saved_state::SavedState;
pub use session::{Reason, Session};
pub use stack::{SlotRole, StackSlot};
pub use trace::{Loop, TracePart, TraceRow, fold_loops};
pub use travel::Travel;
pub use values::{Shape, Storage, Value, VariableScope, c_expression_at};
pub use watch::{WatchContent, WatchRow};
