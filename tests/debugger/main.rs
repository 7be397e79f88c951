//! The debugger through its own interface: stepping, breakpoints, time travel and reload.

mod banks;
mod breakpoints;
mod call_stack;
mod compiled;
mod console;
#[path = "../support/counter.rs"]
mod counter;
mod explanations;
mod expressions;
mod fast_replay;
mod frame_profile;
mod hints;
mod imported;
mod interrupts;
mod loading;
mod manual;
mod optimised;
mod panels;
mod pixels;
mod reload;
mod runner;
mod saved_states;
mod searches;
#[path = "../support/spike.rs"]
mod spike;
mod stepping;
mod threadless;
mod time_travel;
mod toolchains;
mod values;
mod watches;

use std::fs;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use tempfile::TempDir;
use trap15::native::disk;
use trap15_debugger::{Breakpoint, Goal, Job, Keep, Place, Reason, Session, Travel};
use trap15_host::{Permissions, Sandbox};
use trap15_machine::Until;
use trap15_project::{Build, BuildOptions, Overlays, Project, Settings};

/// Sums the factorials of 1 to 4 by recursion, then prints the sum.
const FACTORIALS: &str = "\
twice   macro
        addq.w  #1,d5           ;in the macro
        addq.w  #1,d5
        endm
        org     $1000
start   moveq   #1,d2
next    move.w  d2,d0
        bsr     fact            ;outer call
        add.w   d1,total        ;after the call
        twice                   ;first use
        addq.w  #1,d2           ;count
        cmp.w   #4,d2
        ble     next
        twice                   ;second use
        move.w  total,d1        ;report
        moveq   #3,d0
        trap    #15
        simhalt
fact    moveq   #1,d1           ;entry
        tst.w   d0
        beq     done
        move.w  d0,-(sp)
        subq.w  #1,d0
        bsr     fact            ;inner call
        mulu    (sp)+,d1        ;multiply
done    rts
total   dc.w    0
        end     start
";

/// A project in a folder of its own.
struct Fixture {
    folder: TempDir,
    main: PathBuf,
}

impl Fixture {
    fn new(source: &str) -> Self {
        Self::named("main.X68", source)
    }

    fn named(name: &str, source: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let main = disk().real_path(folder.path()).join(name);
        fs::write(&main, source).unwrap();
        Self { folder, main }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.main.with_file_name(name)
    }

    fn edit(&self, from: &str, to: &str) {
        let text = fs::read_to_string(&self.main).unwrap();
        assert!(text.contains(from), "the source has no `{from}`");
        fs::write(&self.main, text.replacen(from, to, 1)).unwrap();
    }

    fn host(&self) -> Sandbox {
        Sandbox::new(disk(), self.folder.path(), Permissions::default())
    }

    fn session(&self) -> Session {
        start(&self.main)
    }

    /// The number of the first line that holds `text`.
    fn line(&self, text: &str) -> u32 {
        let source = fs::read_to_string(&self.main).unwrap();
        source.lines().position(|line| line.contains(text)).unwrap() as u32 + 1
    }

    fn breakpoint(&self, text: &str) -> Breakpoint {
        Breakpoint::at(Place::Line { path: self.main.clone(), line: self.line(text) })
    }
}

fn build(main: &Path) -> Arc<Build> {
    let project = Project::open(&disk(), main, &Settings::default()).unwrap();
    Arc::new(project.build(&BuildOptions::default()).unwrap())
}

fn start(main: &Path) -> Session {
    start_build(build(main))
}

fn start_build(build: Arc<Build>) -> Session {
    assert!(!build.assembly.has_errors(), "{}", build.assembly.report());
    let host = Sandbox::new(disk(), build.project.folder(), Permissions::default());
    Session::new(build, host, Keep::Everything(trap15::native::clock())).unwrap()
}

fn cancelled_job() -> Job {
    let job = Job::unlimited();
    job.cancel();
    job
}

/// Shorthand that keeps the tests readable.
trait Drive {
    fn go(&mut self, goal: Goal) -> Reason;
    fn run_frames(&mut self, frames: u64);
    fn back(&mut self, travel: Travel) -> Option<Reason>;
    fn stop_at(&mut self, breakpoints: &[Breakpoint]);
    fn value(&mut self, expression: &str) -> i64;
    fn line(&mut self) -> u32;
}

impl Drive for Session {
    fn go(&mut self, goal: Goal) -> Reason {
        self.set_goal(&goal);
        self.run(Until::frames(self.progress().frames + 600))
    }

    fn run_frames(&mut self, frames: u64) {
        self.set_goal(&Goal::Run);
        assert_eq!(self.run(Until::frames(self.progress().frames + frames)), Reason::Reached);
    }

    fn back(&mut self, travel: Travel) -> Option<Reason> {
        // On every core, and interrupted often, since that must change nothing.
        let job = Job::new(trap15::native::clock(), trap15::native::cores(), Arc::default());
        let mut work = pin!(self.travel(&travel, &job));
        loop {
            if let Poll::Ready(arrival) = job.resume(work.as_mut(), Duration::from_millis(1)) {
                return arrival.unwrap();
            }
        }
    }

    fn stop_at(&mut self, breakpoints: &[Breakpoint]) {
        self.set_breakpoints(breakpoints, &Overlays::new());
    }

    fn value(&mut self, expression: &str) -> i64 {
        self.evaluate(expression).unwrap().unwrap()
    }

    fn line(&mut self) -> u32 {
        self.location().unwrap().line
    }
}
