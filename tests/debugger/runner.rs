//! A runner with a thread of its own, with real files changing under it.

use std::fs;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use trap15_debugger::{
    Command, Goal, Notice, Pending, Reason, Reloaded, Runner, Start, Travel, View,
};
use trap15_host::Permissions;
use trap15_machine::{Event, Key};
use trap15_project::{Build, Overlays, Project, Settings};

use crate::reload::MOVER;
use crate::{FACTORIALS, Fixture};
use trap15::native::disk;

/// Only a hung test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Window {
    runner: Runner,
    started: Option<Pending<Arc<Build>>>,
    woken: mpsc::Receiver<()>,
}

impl Window {
    fn running(project: &Fixture) -> Self {
        let (wake, woken) = mpsc::channel();
        let runner =
            trap15::native::threaded_runner(trap15::native::host(), move |_| _ = wake.send(()));
        let started = runner.start(Start {
            project: Project::open(&disk(), &project.main, &Settings::default()).unwrap(),
            overlays: Overlays::new(),
            permissions: Permissions::default(),
            goal: Some(Goal::Run),
        });
        Self { runner, woken, started: Some(started) }
    }

    fn wait<T>(
        &mut self,
        mut look: impl FnMut(&mut Runner, Arc<View>, Vec<Notice>) -> Option<T>,
    ) -> T {
        let deadline = std::time::Instant::now() + PATIENCE;
        loop {
            let (view, notices) = self.runner.poll();
            if let Some(found) = look(&mut self.runner, view, notices) {
                return found;
            }
            assert!(std::time::Instant::now() < deadline, "it never happened");
            self.woken.recv_timeout(PATIENCE).unwrap();
        }
    }

    fn wait_for_view(&mut self, is_wanted: impl Fn(&View) -> bool) -> Arc<View> {
        self.wait(|_, view, _| Some(view).filter(|view| is_wanted(view)))
    }

    fn wait_for_reload(&mut self) -> Reloaded {
        self.wait(|_, _, notices| {
            notices.into_iter().find_map(|notice| {
                if let Notice::Reloaded(how) = notice { Some(how) } else { None }
            })
        })
    }
}

#[test]
fn a_save_by_rename_is_patched_into_the_running_program() {
    let project = Fixture::new(MOVER);
    let mut window = Window::running(&project);
    window.wait_for_view(|view| view.progress.frames > 3);
    fs::write(project.path("main.tmp"), MOVER.replace("STEP equ 1", "STEP equ 2")).unwrap();
    fs::rename(project.path("main.tmp"), &project.main).unwrap();
    assert_eq!(window.wait_for_reload(), Reloaded::Patched { bytes: 1 });
    assert!(window.runner.poll().0.is_running());
}

#[test]
fn a_save_during_a_replay_takes_its_place() {
    let source =
        " org $1000\nstart addq.l #1,d0\n move.l d0,count\n bra start\ncount ds.l 1\n end start\n";
    let project = Fixture::new(source);
    let mut window = Window::running(&project);
    window.wait_for_view(|view| view.progress.instructions > 400_000_000);
    project.edit("start addq", "start nop\n addq");
    window.wait_for_view(|view| view.job.is_some());
    project.edit("start nop", "start oops");
    assert_eq!(window.wait_for_reload(), Reloaded::Failed);
}

#[test]
fn a_missing_asset_starts_the_program_when_it_arrives() {
    let project = Fixture::new(
        " org $1000\nstart lea text,a1\n moveq #14,d0\n trap #15\n simhalt\ntext incbin 'art\\text.bin'\n end start\n",
    );
    let mut window = Window::running(&project);
    let started = window.started.take().unwrap();
    assert!(window.wait(|_, _, _| started.take()).unwrap().assembly.has_errors());
    fs::create_dir(project.path("new")).unwrap();
    fs::write(project.path("new/TEXT.BIN"), "found\0").unwrap();
    fs::rename(project.path("new"), project.path("Art")).unwrap();
    window.wait_for_view(|view| &*view.console == "found");
}

#[test]
fn a_file_read_at_run_time_is_read_afresh_when_it_changes() {
    let project = Fixture::new(
        " org $1000
start lea name,a1
 moveq #51,d0
 trap #15
 moveq #3,d2
 moveq #53,d0
 trap #15
 moveq #3,d1
 moveq #1,d0
 trap #15
 simhalt
name dc.b 'word.txt',0
 end start
",
    );
    fs::write(project.path("word.txt"), "one").unwrap();
    let mut window = Window::running(&project);
    window.wait_for_view(|view| view.has_ended() && &*view.console == "one");
    fs::write(project.path("word.txt"), "two").unwrap();
    window.wait_for_view(|view| view.has_ended() && &*view.console == "two");
}

#[test]
fn a_press_and_release_that_arrive_together_are_seen() {
    let project = Fixture::new(MOVER);
    let mut window = Window::running(&project);
    for down in [true, false] {
        window.runner.send(Command::Input(Event::Key { key: Key::Space, down }));
    }
    window.wait(|runner, _, _| {
        runner.ask((), |session| session.evaluate("presses.w") != Ok(Some(0))).filter(|seen| **seen)
    });
}

#[test]
fn a_pasted_line_reaches_a_program_whole() {
    let project = Fixture::new(
        " org $1000\nstart moveq #4,d0\n trap #15\n addq.l #1,d1\n moveq #3,d0\n trap #15\n simhalt\n end start\n",
    );
    let mut window = Window::running(&project);
    "1234\r"
        .chars()
        .for_each(|character| window.runner.send(Command::Input(Event::Character(character))));
    assert_eq!(&*window.wait_for_view(View::has_ended).console, "1234\n1235");
}

#[test]
fn the_end_of_a_run_is_still_the_end_after_going_back_and_forth() {
    let project = Fixture::new(FACTORIALS);
    let mut window = Window::running(&project);
    let end = window.wait_for_view(View::has_ended);
    assert_eq!(end.location.as_ref().unwrap().line, project.line("simhalt"));
    window.runner.travel(Travel::To(0));
    assert_eq!(&*window.wait_for_view(|view| view.progress.clock == 0).console, "");
    window.runner.send(Command::Go(Goal::Run));
    let again = window.wait_for_view(View::has_ended);
    assert_eq!(
        (again.progress, &again.status),
        (end.progress, &trap15_debugger::Status::Paused(Reason::Halted))
    );
}

#[test]
fn a_fault_can_be_mended_by_hand_and_the_run_goes_on() {
    let project = Fixture::new(
        " org $1000\nstart lea $1001,a0\n move.w (a0),d1\n moveq #3,d0\n trap #15\n simhalt\nn dc.w 7\n end start\n",
    );
    let mut window = Window::running(&project);
    let address = window
        .wait_for_view(View::has_ended)
        .program
        .as_ref()
        .unwrap()
        .build
        .assembly
        .symbol("n")
        .unwrap()
        .value;
    window.runner.send(Command::Edit(Event::SetRegister { index: 8, value: address }));
    window.wait_for_view(|view| !view.has_ended());
    window.runner.send(Command::Go(Goal::Run));
    assert_eq!(&*window.wait_for_view(View::has_ended).console, "7");
}
