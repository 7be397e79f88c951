//! The debugger, written once for every [`trap15_machine::Machine`].
//!
//! A [`Recording`] is a machine with its past. A [`Session`] adds the program's source, breakpoints
//! and stepping; the command line and scripts drive one directly. A [`Runner`] drives one on its own
//! thread, in step with the wall clock, for the IDE.

mod breakpoint;
mod code;
mod console;
mod expression;
mod goal;
mod hints;
mod history;
mod profile;
mod program;
mod recording;
mod reload;
mod runner;
mod saved_state;
mod session;
mod trace;
mod travel;

pub use breakpoint::{Breakpoint, BreakpointStatus, Place};
pub use code::{CallFrame, instruction_at, stack_top};
pub use expression::{Expression, ExpressionError, read_value, sign_extend};
pub use goal::Goal;
pub use hints::HintSettings;
pub use history::Stamped;
pub use profile::{Cost, ProfileReport, Routine};
pub use program::{Location, Program};
pub use recording::{Bookmark, Keep, Monitor, Recording};
pub use reload::{Circumstances, ReloadMode, Reloaded};
pub use runner::{Activity, Command, Frame, Notice, Runner, Speed, Status, View};
pub use saved_state::SavedState;
pub use session::{Reason, Session};
pub use trace::TraceRow;
pub use travel::Travel;
