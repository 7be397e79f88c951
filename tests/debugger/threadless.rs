//! A runner with no thread, disk or real clock, polled as a window would poll it in each frame.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use trap15_asm::Text;
use trap15_debugger::{
    Command, Goal, HintSettings, Notice, OneCore, Pending, Platform, Reason, ReloadMode, Reloaded,
    RequestError, Runner, Setting, Start, Status, Travel, View,
};
use trap15_files::{MemoryFileSystem, SharedFiles};
use trap15_host::{Clock, Host, Permissions, Reply};
use trap15_machine::{Event, FileDialog, HintKind, Key, NoteKind};
use trap15_project::{Overlays, Project, Settings};

use crate::FACTORIALS;
use crate::reload::MOVER;

const FRAME_MICROSECONDS: u64 = 16_667;

/// Each reading takes a quarter of a millisecond, so that work uses up a budget.
#[derive(Default)]
struct TickingClock(AtomicU64);

impl Clock for TickingClock {
    fn now(&self) -> Duration {
        Duration::from_micros(self.0.fetch_add(250, Relaxed))
    }

    fn time_of_day(&self) -> Duration {
        Duration::ZERO
    }
}

/// Keeps the way to answer each file dialog.
#[derive(Default)]
struct Dialogs(Mutex<Vec<Sender<Option<PathBuf>>>>);

impl Host for Dialogs {
    fn choose_file(&self, _: &FileDialog, _: &Path) -> Option<Reply<Option<PathBuf>>> {
        let (sender, reply) = Reply::later();
        self.0.lock().unwrap().push(sender);
        Some(reply)
    }
}

struct Window {
    runner: Runner,
    files: SharedFiles,
    main: PathBuf,
    clock: Arc<TickingClock>,
    dialogs: Arc<Dialogs>,
    /// How soon the runner has asked to be polled, in microseconds.
    wanted_in: Arc<AtomicU64>,
    view: Arc<View>,
    notices: Vec<Notice>,
}

impl Window {
    fn new(name: &str, source: &str) -> Self {
        let (clock, dialogs) = (Arc::<TickingClock>::default(), Arc::<Dialogs>::default());
        let platform = Platform {
            clock: clock.clone(),
            cores: Arc::new(OneCore),
            host: dialogs.clone(),
            speaker: None,
        };
        let wanted_in = Arc::new(AtomicU64::new(u64::MAX));
        let wanted = wanted_in.clone();
        let wake = move |delay: Duration| _ = wanted.fetch_min(delay.as_micros() as u64, Relaxed);
        let (runner, files) = (Runner::threadless(platform, wake), MemoryFileSystem::shared());
        let main = Path::new("/project").join(name);
        files.create_folder(Path::new("/project")).unwrap();
        files.write(&main, source.as_bytes()).unwrap();
        let (view, notices) = Default::default();
        Self { runner, files, main, clock, dialogs, wanted_in, view, notices }
    }

    fn running(source: &str) -> Self {
        let window = Self::new("main.X68", source);
        window.start(Overlays::new());
        window
    }

    fn start(&self, overlays: Overlays) {
        let project = Project::open(&self.files, &self.main, &Settings::default()).unwrap();
        let (permissions, goal) = (Permissions::default(), Some(Goal::Run));
        self.runner.start(Start { project, overlays, permissions, goal });
    }

    /// Polls if the runner has asked for that, and says whether it had.
    fn frame(&mut self) -> bool {
        let delay = self.wanted_in.swap(u64::MAX, Relaxed);
        if delay == u64::MAX {
            return false;
        }
        self.clock.0.fetch_add(delay.max(FRAME_MICROSECONDS), Relaxed);
        let (view, notices) = self.runner.poll();
        self.view = view;
        self.notices.extend(notices);
        true
    }

    fn wait<T>(&mut self, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        for _ in 0..5000 {
            assert!(self.frame(), "the runner went idle at {:?}", self.view.status);
            if let Some(found) = look(self) {
                return found;
            }
        }
        panic!("it never happened");
    }

    fn until(&mut self, is_wanted: impl Fn(&View) -> bool) {
        self.wait(|window| is_wanted(&window.view).then_some(()));
    }

    fn answer<T>(&mut self, pending: Pending<T>) -> Result<T, RequestError> {
        self.wait(|_| pending.take())
    }

    fn until_idle(&mut self) {
        assert!((0..5000).any(|_| !self.frame()), "the runner never went idle");
    }

    fn read(&self, name: &str) -> Option<String> {
        String::from_utf8(self.files.read(&self.main.with_file_name(name)).ok()?).ok()
    }

    fn write(&self, name: &str, text: &str) {
        self.files.write(&self.main.with_file_name(name), text.as_bytes()).unwrap();
    }

    /// Saves a change to the source, and waits for its reload.
    fn edit(&mut self, from: &str, to: &str) -> Reloaded {
        let text = String::from_utf8(self.files.read(&self.main).unwrap()).unwrap();
        assert!(text.contains(from), "the source has no `{from}`");
        self.notices.clear();
        self.files.write(&self.main, text.replacen(from, to, 1).as_bytes()).unwrap();
        self.wait(|window| window.reloaded())
    }

    fn reloaded(&self) -> Option<Reloaded> {
        self.notices.iter().find_map(|notice| match notice {
            Notice::Reloaded(outcome) => Some(outcome.clone()),
            _ => None,
        })
    }
}

/// Does task 51 with `data.txt`, prints 11, and goes on with `ending`.
fn opener(ending: &str) -> String {
    format!(
        " org $1000\nstart lea name,a1\n moveq #51,d0\n trap #15\n moveq #11,d1\n moveq #3,d0\n trap #15\n{ending}\nname dc.b 'data.txt',0\n end start\n"
    )
}

#[test]
fn a_run_keeps_time_and_asks_for_no_polls_while_paused() {
    let mut window = Window::running(MOVER);
    window.until(|view| view.progress.frames >= 120);
    let seconds = window.clock.now().as_secs_f64();
    assert!((1.9..2.3).contains(&seconds), "{seconds}");
    window.runner.send(Command::Pause);
    window.until_idle();
    assert_eq!(window.view.status, Status::Paused(Reason::Reached));
}

#[test]
fn each_request_gets_its_own_answer_together_with_its_view() {
    let mut window = Window::new("main.X68", FACTORIALS);
    let early = window.runner.call(|_| Ok(()));
    assert_eq!(window.answer(early).unwrap_err().to_string(), "No program has been started");
    window.start(Overlays::new());
    window.until(View::has_ended);

    let total = window.runner.call(|session| Ok(session.evaluate("total.w")?));
    let [passed, last] = [100, 0].map(|clock| window.runner.travel(Travel::To(clock)));
    let further = window.runner.travel(Travel::StepBack);
    assert_eq!(window.answer(last).unwrap(), Some(Reason::Arrived));
    assert_eq!(window.view.progress.clock, 0);
    assert_eq!(total.take().unwrap().unwrap(), Some(33));
    assert!(matches!(passed.take(), Some(Err(RequestError::Cancelled))));
    assert_eq!(further.take().unwrap().unwrap(), None);
    assert!(further.take().is_none());

    window.notices.clear();
    window.runner.travel(Travel::StepBack);
    window.until_idle();
    assert!(matches!(&window.notices[..], [Notice::Message(text)] if text.contains("start of")));
}

#[test]
fn a_long_search_is_spread_over_polls_shows_progress_and_can_be_cancelled() {
    let mut window = Window::running(MOVER);
    window.until(|view| view.progress.frames >= 600);
    window.runner.send(Command::Pause);
    window.until_idle();
    let (present, never_changed) = (window.view.progress, Travel::LastChange { register: 6 });

    let search = window.runner.travel(never_changed.clone());
    window.until(|view| view.job.is_some_and(|job| job.fraction > 0.1 && job.fraction < 0.9));
    window.runner.cancel();
    assert!(matches!(window.answer(search), Err(RequestError::Cancelled)));
    assert_eq!((window.view.progress, window.view.job), (present, None));

    let search = window.runner.travel(never_changed);
    assert_eq!(window.answer(search).unwrap(), None);
    assert_eq!(window.view.progress, present);
}

#[test]
fn a_cancelled_replay_leaves_the_old_program_running() {
    let mut window = Window::running(MOVER);
    window.until(|view| view.progress.frames >= 600);
    let old = window.view.program.clone().unwrap();
    window.write("main.X68", &MOVER.replace(" tst.b d1", " nop\n tst.b d1"));
    window.until(|view| view.job.is_some());
    window.runner.cancel();
    assert_eq!(window.wait(|window| window.reloaded()), Reloaded::Cancelled);
    window.until(|view| view.progress.frames >= 620);
    assert!(Arc::ptr_eq(&old, window.view.program.as_ref().unwrap()));
}

#[test]
fn the_debugger_works_while_a_file_dialog_is_open_and_a_replay_shows_none() {
    let mut window = Window::running(
        " org $1000\nstart sub.l a1,a1\n sub.l a2,a2\n lea path,a3\n moveq #0,d1\n moveq #58,d0\n trap #15
 lea path,a1\n moveq #14,d0\n trap #15\n simhalt\npath dcb.b 256,0\n end start\n",
    );
    window.write("chosen.txt", "");
    window.wait(|window| (!window.dialogs.0.lock().unwrap().is_empty()).then_some(()));
    window.runner.send(Command::Input(Event::Key { key: Key::Space, down: true }));
    let log = window.runner.call(|session| Ok(session.trace(3).len()));
    assert_eq!(window.answer(log).unwrap(), 3);
    assert!(window.view.is_running());

    let dialog = window.dialogs.0.lock().unwrap().pop().unwrap();
    dialog.send(Some("/project/chosen.txt".into())).unwrap();
    window.until(View::has_ended);
    let end = window.view.clone();
    assert!(end.console.ends_with("chosen.txt"), "{}", end.console);

    window.runner.travel(Travel::To(0));
    window.until_idle();
    window.runner.send(Command::Go(Goal::Run));
    window.until(View::has_ended);
    assert_eq!((&window.view.console, window.view.progress), (&end.console, end.progress));
    assert!(window.dialogs.0.lock().unwrap().is_empty());
}

#[test]
fn a_replay_stops_before_the_new_build_changes_anything_outside() {
    for task in ["#52", "#57", "#58", "#10"] {
        for is_paused in [true, false] {
            let source = opener("wait moveq #9,d1\n moveq #23,d0\n trap #15\n bra wait");
            let mut window = Window::new("main.X68", &source);
            window.write("data.txt", "precious");
            window.start(Overlays::new());
            window.until(|view| view.progress.frames > 100);
            if is_paused {
                window.runner.send(Command::Pause);
            }
            let outcome = window.edit("#51", &format!("{task},d0\n moveq #0,d1\n moveq {task}"));
            window.until_idle();
            let stop = Reason::BeforeEffect;
            assert!(matches!(outcome, Reloaded::Replayed { stopped: Some(it), .. } if it == stop));
            assert_eq!(window.view.status, Status::Paused(stop), "{task}");
            assert_eq!(window.read("data.txt").as_deref(), Some("precious"), "{task}");
            assert_eq!(window.read("printout-1.txt"), None);
            assert!(window.dialogs.0.lock().unwrap().is_empty());
        }
    }
}

#[test]
fn a_save_reruns_a_finished_program_only_up_to_its_first_write() {
    for mode in [ReloadMode::Live, ReloadMode::Restart] {
        let mut window = Window::running(&opener(" simhalt").replace("#51", "#52"));
        window.runner.set(Setting::Reload(mode));
        window.until(View::has_ended);
        window.write("data.txt", "precious");
        assert!(matches!(window.edit("#11", "#12"), Reloaded::Restarted { .. }));
        window.until_idle();
        assert_eq!(window.view.status, Status::Paused(Reason::BeforeEffect));
        assert_eq!(window.read("data.txt").as_deref(), Some("precious"));

        window.runner.send(Command::Go(Goal::Run));
        window.until(View::has_ended);
        assert_eq!((&*window.view.console, window.read("data.txt").as_deref()), ("12", Some("")));
    }
}

#[test]
fn a_second_save_does_not_free_a_run_that_the_first_set_going() {
    let delay = " moveq #100,d1\n moveq #23,d0\n trap #15\n lea name,a1";
    let source = opener(" simhalt").replace("#51", "#52").replace(" lea name,a1", delay);
    let mut window = Window::running(&source);
    window.until(View::has_ended);
    window.write("data.txt", "precious");
    window.edit("#11", "#12");
    assert!(window.view.is_running());
    window.edit(" simhalt", " nop\n simhalt");
    window.until_idle();
    assert_eq!(window.view.status, Status::Paused(Reason::BeforeEffect));
    assert_eq!(window.read("data.txt").as_deref(), Some("precious"));
}

#[test]
fn a_draft_lasts_until_its_file_changes_or_the_user_saves() {
    let source = opener(" simhalt");
    for is_saved_unchanged in [false, true] {
        let mut window = Window::new("main.X68", &source);
        let draft = Text::utf8(source.replace("#11", "#77"));
        window.start([(window.main.clone(), draft)].into());
        window.until(View::has_ended);
        window.write("main.X68", &source);
        window.until_idle();
        assert_eq!((&*window.view.console, window.reloaded()), ("77", None));

        match is_saved_unchanged {
            true => window.runner.send(Command::Saved(window.main.clone())),
            false => window.write("main.X68", &format!("{source}* A comment\n")),
        }
        window.until_idle();
        assert_eq!(&*window.view.console, "11");
    }
}

#[test]
fn the_hints_of_a_replay_are_given_after_its_notice_and_can_stop_it() {
    for stop_on in [&[][..], &HintKind::ALL] {
        let mut window = Window::running(MOVER);
        let stop_on = stop_on.iter().copied().collect::<std::collections::BTreeSet<_>>();
        let stops = !stop_on.is_empty();
        window.runner.set(Setting::Hints(HintSettings { enabled: true, stop_on }));
        window.until(|view| view.progress.frames > 30);
        window.edit(" move.w origin,copy", " move.w copy,d5\n add.w d5,origin");
        let is_hint = |it: &Notice| matches!(it, Notice::Note(note, _) if matches!(note.kind, NoteKind::Hint(_)));
        let is_reload = |notice: &Notice| matches!(notice, Notice::Reloaded(_));
        let mut after_reload = window.notices.iter().skip_while(|notice| !is_reload(notice));
        assert!(after_reload.any(is_hint), "{:?}", window.notices);
        assert_eq!(matches!(window.view.status, Status::Paused(Reason::Hint { .. })), stops);
    }
}
