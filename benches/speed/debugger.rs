//! What the debugger costs, and how long its user waits.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::task::Poll;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use trap15_debugger::{
    Breakpoint, Command, Goal, HintSettings, Job, Keep, Notice, Place, Reason, ReloadContext,
    ReloadMode, Reloaded, SavedState, Session, Setting, Start, Travel, finish,
};
use trap15_host::{Permissions, Sandbox};
use trap15_machine::{Button, Until};
use trap15_project::{Build, BuildOptions, Example, Overlays, Project, Settings};

use crate::measure::{in_repository, own_seconds, shared_programs};
use crate::table::{Line, Table};
use trap15::native::disk;

fn build(main: &Path) -> Result<Arc<Build>> {
    Ok(Arc::new(
        Project::open(&disk(), main, &Settings::default())?.build(&BuildOptions::default())?,
    ))
}

fn host(build: &Build) -> Sandbox {
    Sandbox::new(disk(), build.project.folder(), Permissions::default())
}

/// As the IDE runs it: with history and hints, and a breakpoint and a watchpoint that are not hit.
fn debugged(build: &Arc<Build>) -> Result<Session> {
    let mut session =
        Session::new(build.clone(), host(build), Keep::Everything(trap15::native::clock()))?;
    session.set_hints(&HintSettings::default());
    let watch = Place::Memory { address: "$3F0".into(), length: 1, read: true, write: true };
    let breakpoints = [Place::Address { address: "$CFF0".into() }, watch].map(Breakpoint::at);
    session.set_breakpoints(&breakpoints, &Overlays::new());
    Ok(session)
}

fn run_to_frame(session: &mut Session, frames: u64) -> Result<()> {
    loop {
        let reason = session.run_slice(Until::frames(frames));
        session.take_output();
        match reason {
            Some(Reason::Reached | Reason::Halted) => return Ok(()),
            Some(Reason::Fault(fault)) => bail!("{}", fault.title),
            _ => {}
        }
    }
}

/// Each machine under the debugger, against its own bare speed.
pub fn overhead(table: &mut Table) -> Result<()> {
    let examples =
        ["bullseye/bullseye.X68", "bullseye/bullseye-amiga.s", "c64/scroller/scroller.a"];
    let mut programs: Vec<_> =
        examples.map(|name| in_repository(&format!("examples/{name}"))).into();
    programs.extend(disk().files_under(&in_repository("benches/programs"), 0)?);
    programs.extend(
        shared_programs()
            .map(|folder| disk().files_under(&folder, 0))
            .transpose()?
            .into_iter()
            .flatten(),
    );
    for main in
        programs.iter().filter(|path| trap15_files::has_extension(path, &["X68", "s", "a", "asm"]))
    {
        let build = build(main)?;
        let bare = own_seconds(|| {
            run_to_frame(&mut Session::new(build.clone(), host(&build), Keep::Nothing)?, 600)
        })?;
        let full = own_seconds(|| run_to_frame(&mut debugged(&build)?, 600))?;
        let work = format!(
            "With history, hints, breakpoints and the frame graph: {}",
            main.file_name().unwrap_or_default().display()
        );
        table.add(Line::against(
            &work,
            format!("{full:.3} s"),
            format!("bare {bare:.3} s"),
            bare / full,
            0.75,
        ));
    }
    Ok(())
}

pub fn milliseconds(table: &mut Table, work: &str, time: Duration, target: Option<u64>) {
    table.add(Line {
        work: work.to_owned(),
        ours: format!("{:.1} ms", time.as_secs_f64() * 1e3),
        target: target.map(|target| format!("under {target} ms")).unwrap_or_default(),
        is_met: target.is_none_or(|target| time < Duration::from_millis(target)),
        ..Line::default()
    });
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = cpu_time::ThreadTime::now();
    (work(), start.elapsed())
}

/// As the IDE's thread does it: on every core, and interrupted for reports.
fn travel_in(session: &mut Session, travel: &Travel) -> Option<Reason> {
    let job = Job::new(trap15::native::clock(), trap15::native::cores(), Arc::default());
    let mut work = std::pin::pin!(session.travel(travel, &job));
    loop {
        if let Poll::Ready(arrival) = job.resume(work.as_mut(), trap15::native::ENGINE_BUDGET) {
            return arrival.ok().flatten();
        }
    }
}

/// Plays with random keys, and gives the most memory that the history took.
fn play_ten_minutes(session: &mut Session) -> Result<usize> {
    let machine = session.machine();
    let frames = 600 * machine.ticks_per_second() / machine.ticks_per_frame();
    let (mut random, mut most_memory) = (fastrand::Rng::with_seed(15), 0);
    for frame in (0..frames).step_by(10) {
        let button: Button =
            random.choice(["enter", "space", "left", "right"]).context("no keys")?.parse()?;
        button.events(random.bool()).for_each(|event| session.apply(event));
        run_to_frame(session, frame + 10)?;
        most_memory = most_memory.max(session.recording.size());
    }
    Ok(most_memory)
}

/// Searches that have to go all the way back, jumps, charts and a replay, after ten minutes on each
/// machine.
pub fn searches(table: &mut Table) -> Result<()> {
    for (name, unwritten, replay_seconds) in [
        ("bullseye/bullseye.X68", "state-1", 8),
        ("bullseye/bullseye-amiga.s", "state-1", 4),
        ("bullseye/bullseye-c64.a", "$801", 2),
    ] {
        let main = in_repository(&format!("examples/{name}"));
        let mut session = debugged(&build(&main)?)?;
        session.run(Until { instructions: 2, ..Until::NEVER });
        let early = Place::Address { address: session.machine().pc().to_string() };
        play_ten_minutes(&mut session)?;
        session.set_breakpoints(&[Breakpoint::at(early)], &Overlays::new());
        let address = session.evaluate(unwritten)?.context("no address")? as u32;
        let (end, mut random) = (session.progress().clock, fastrand::Rng::with_seed(15));
        for (work, travel, is_found) in [
            ("a write, of a byte never written", Travel::LastWrite { address, length: 1 }, false),
            ("a breakpoint in start-up", Travel::RunBack, true),
        ] {
            let (work_start, start) = (cpu_time::ProcessTime::now(), Instant::now());
            let found = travel_in(&mut session, &travel);
            let [work_time, time] = [work_start.elapsed(), start.elapsed()];
            ensure!(found.is_some() == is_found, "{name}: {work} gave {found:?}");
            table.add(Line {
                work: format!("{name}: searching ten minutes for {work}"),
                ours: format!("{time:.2?} by the wall clock; {work_time:.2?} on all cores"),
                target: "under 300 ms".into(),
                is_met: time < Duration::from_millis(300),
                ..Line::default()
            });
        }
        let mut jump = || timed(|| travel_in(&mut session, &Travel::To(random.u64(..end)))).1;
        let slowest = (0..30).map(|_| jump()).max().unwrap_or_default();
        milliseconds(table, &format!("{name}: a timeline jump, slowest of 30"), slowest, None);
        let frames = session.recording.frame_loads().complete();
        let mut chart = || timed(|| session.frame_chart(random.u64(frames.clone()))).1;
        let slowest = (0..30).map(|_| chart()).max().unwrap_or_default();
        milliseconds(
            table,
            &format!("{name}: a past frame's chart, slowest of 30"),
            slowest,
            Some(50),
        );
        travel_in(&mut session, &Travel::To(end));
        let work = format!("{name}: replaying ten minutes on a new build");
        milliseconds(table, &work, replay(&mut session, &main)?, Some(1000 * replay_seconds));
        let (bytes, time) = timed(|| session.save_state().to_bytes());
        milliseconds(table, &format!("{name}: saving a state"), time, None);
        let (loaded, time) = timed(|| session.load_state(&SavedState::from_bytes(&bytes?)?));
        ensure!(loaded?, "the state is of another build");
        milliseconds(table, &format!("{name}: loading it"), time, None);
    }
    Ok(())
}

fn replay(session: &mut Session, main: &Path) -> Result<Duration> {
    let circumstances = ReloadContext { assets_changed: true, ..ReloadContext::default() };
    let again = build(main)?;
    let (outcome, time) = timed(|| {
        let (sandbox, job) = (host(&again), Job::unlimited());
        finish(session.reload(again.clone(), ReloadMode::Live, circumstances, sandbox, &job))
    });
    ensure!(matches!(outcome?, Reloaded::Replayed { stopped: None, .. }), "it did not replay");
    Ok(time)
}

/// Stepping back and a patch after ten minutes of Bullseye.
pub fn waits(table: &mut Table) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let main = Example::all()
        .first()
        .context("no examples")?
        .install(&*disk(), folder.path())?
        .canonicalize()?;
    let mut session = debugged(&build(&main)?)?;
    let most_memory = play_ten_minutes(&mut session)?;
    table.add(Line {
        work: "History of ten minutes of Bullseye".into(),
        ours: format!("{} MB", most_memory >> 20),
        target: "within 256 MB".into(),
        is_met: most_memory <= 256 << 20,
        ..Line::default()
    });

    let mut travel = |travel: Travel| timed(|| travel_in(&mut session, &travel)).1;
    let steps = (0..100)
        .map(|step| travel(if step % 2 == 0 { Travel::StepBack } else { Travel::FrameBack }));
    milliseconds(
        table,
        "Then a step back, slowest of 100",
        steps.max().unwrap_or_default(),
        Some(16),
    );

    let rules = main.with_file_name("rules.X68");
    let text = std::fs::read_to_string(&rules)?;
    let line =
        text.lines().find(|line| line.starts_with("TARGET_SPEED")).context("no TARGET_SPEED")?;
    let with_speed = |speed| text.replace(line, &format!("TARGET_SPEED equ {speed}")).into_bytes();
    let versions: Vec<_> = (101..106).map(with_speed).collect();
    milliseconds(
        table,
        "From a save to the patched game, by the wall clock",
        patch_delay(&main, &rules, &versions)?,
        Some(100),
    );
    Ok(())
}

/// The median over saving each version of a file while the game runs.
pub fn patch_delay(main: &Path, file: &Path, versions: &[Vec<u8>]) -> Result<Duration> {
    let (wake, woken) = mpsc::channel();
    let mut runner =
        trap15::native::threaded_runner(trap15::native::host(), move |_| _ = wake.send(()));
    let (project, permissions) =
        (Project::open(&disk(), main, &Settings::default())?, Permissions::default());
    runner.set(Setting::Muted(true));
    runner.start(Start { project, overlays: Overlays::new(), permissions, goal: Some(Goal::Run) });
    let enter: Button = "enter".parse()?;
    let mut delays = Vec::new();
    // A reload looks at the second after the start and the second after the first key: keep them apart.
    std::thread::sleep(Duration::from_millis(1500));
    for version in versions {
        [true, false]
            .into_iter()
            .flat_map(|down| enter.events(down))
            .for_each(|event| runner.send(Command::Input(event)));
        std::thread::sleep(Duration::from_millis(700));
        let saved = Instant::now();
        std::fs::write(file, version)?;
        let is_reload = |notice: &Notice| matches!(notice, Notice::Reloaded(_));
        let outcome = loop {
            woken.recv_timeout(Duration::from_secs(10))?;
            if let Some(notice) = runner.poll().1.into_iter().find(is_reload) {
                break notice;
            }
        };
        ensure!(matches!(outcome, Notice::Reloaded(Reloaded::Patched { .. })), "{outcome:?}");
        delays.push(saved.elapsed());
    }
    delays.sort();
    Ok(delays[delays.len() / 2])
}
