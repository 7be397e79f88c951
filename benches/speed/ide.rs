//! The IDE's own work for a keystroke, for each thing that its user waits for and while idle, up to
//! the triangles that it hands to the graphics card.
//!
//! `TRAP15_PROJECTS` lists the main files of more projects to time, as `PATH` lists folders. Each
//! one's folder is copied first.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use cpu_time::{ProcessTime, ThreadTime};
use egui::{Context, Event, Key, Modifiers, RawInput, Rect, Shape, vec2};
use tempfile::TempDir;
use trap15::ide::Ide;
use trap15::ide::host::Folders;
use trap15::native::desktop::DesktopHost;
use trap15_asm::SymbolKind;
use trap15_project::{BuildOptions, Project, Settings};

use crate::table::{Line, Table};
use trap15::native::disk;

const LINES: usize = 100_000;
const TYPED: &str = "move.w  value_2500,d3 ; a remark\n";
const IDLE_TIME: Duration = Duration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(60);
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

/// The IDE on a 1920 x 1080 screen, drawn only when it asks to be, as a window is.
struct Window {
    context: Context,
    ide: Ide,
    wishes: Receiver<Instant>,
    opened: Instant,
    /// All the text of the last frame.
    text: String,
    longest_frame: Duration,
    _home: TempDir,
}

impl Window {
    fn open(main: &Path) -> Result<Self> {
        let (home, context) = (tempfile::tempdir()?, Context::default());
        let (wish, wishes) = mpsc::channel();
        context.set_request_repaint_callback(move |asked| {
            let _ = Instant::now().checked_add(asked.delay).map(|when| wish.send(when));
        });
        let host = Rc::new(DesktopHost::new(&context, disk(), Folders::under(home.path())));
        let start = ThreadTime::now();
        let ide = Ide::new(&context, host, Some(main.into()), Settings::default());
        let (opened, text, longest_frame) = (Instant::now(), String::new(), start.elapsed());
        let mut window = Self { context, ide, wishes, opened, text, longest_frame, _home: home };
        window.draw(Vec::new());
        window.wait_until(|text| text.contains("Problems") && !text.contains("Assembling…"))?;
        Ok(window)
    }

    fn draw(&mut self, events: Vec<Event>) {
        let screen_rect = Some(Rect::from_min_size(Default::default(), vec2(1920.0, 1080.0)));
        let time = Some(self.opened.elapsed().as_secs_f64());
        let input = RawInput { screen_rect, time, events, ..RawInput::default() };
        let start = ThreadTime::now();
        let mut output = self.context.run_ui(input, |ui| self.ide.show(ui));
        self.text.clear();
        for clipped in &output.shapes {
            if let Shape::Text(shape) = &clipped.shape {
                self.text.extend([shape.galley.text(), "\n"]);
            }
        }
        self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        output.drop_without_applying_deltas();
        self.longest_frame = self.longest_frame.max(start.elapsed());
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.draw(vec![event(true), event(false)]);
    }

    /// Presses the keys that open a field, and types into it.
    fn fill_in(&mut self, modifiers: Modifiers, key: Key, text: &str) {
        self.press(modifiers, key);
        (0..3).for_each(|_| self.draw(Vec::new()));
        self.draw(vec![Event::Text(text.into())]);
    }

    fn submit(&mut self, modifiers: Modifiers, key: Key, text: &str) {
        self.fill_in(modifiers, key, text);
        self.press(Modifiers::NONE, Key::Enter);
        (0..2).for_each(|_| self.draw(Vec::new()));
    }

    /// Says whether the text on show became what `is_done` wants.
    fn wait_at_most(&mut self, time: Duration, is_done: impl Fn(&str) -> bool) -> bool {
        let end = Instant::now() + time;
        let mut next = end;
        while Instant::now() < end && !is_done(&self.text) {
            match self.wishes.recv_timeout(next.saturating_duration_since(Instant::now())) {
                Ok(when) => next = next.min(when),
                Err(_) if next < end => {
                    self.draw(Vec::new());
                    std::thread::sleep(Duration::from_millis(16));
                    next = end;
                }
                Err(_) => {}
            }
        }
        is_done(&self.text)
    }

    fn wait(&mut self, time: Duration) {
        self.wait_at_most(time, |_| false);
    }

    fn wait_until(&mut self, is_done: impl Fn(&str) -> bool) -> Result<()> {
        ensure!(self.wait_at_most(PATIENCE, is_done), "waited in vain, with:\n{}", self.text);
        Ok(())
    }

    fn wait_for(&mut self, wanted: &str) -> Result<()> {
        self.wait_until(|text| text.contains(wanted))
    }
}

fn project_of(source: &str) -> Result<(TempDir, PathBuf)> {
    let folder = tempfile::tempdir()?;
    let main = folder.path().join("main.X68");
    fs::write(&main, source)?;
    Ok((folder, main))
}

fn routines(lines: usize) -> Result<String> {
    let mut source = String::from("        ORG     $1000\nstart:\n");
    for n in 0..lines / 10 {
        writeln!(source, "value_{n} equ {n}\n* Routine {n}\nroutine_{n}:")?;
        writeln!(source, "        move.w  #value_{n},d0     ; how many\n.next:  add.l   (a0)+,d1")?;
        writeln!(source, "        dbra    d0,.next\n        lea     4(a1,d1.w),a2")?;
        writeln!(source, "        cmp.b   #'x',(a2)\n        sne     d2\n        rts")?;
    }
    Ok(source + "        END     start\n")
}

/// A small project, a large file among many others, and the projects of `TRAP15_PROJECTS`.
pub fn waits(table: &mut Table) -> Result<()> {
    let (_folder, main) = project_of(&routines(1000)?)?;
    waits_in(table, "1,000 lines", &main)?;
    let (folder, main) = project_of(&routines(LINES)?)?;
    let other = routines(200)?;
    for number in 0..2000 {
        let part = folder.path().join(format!("part{}", number / 50));
        fs::create_dir_all(&part)?;
        fs::write(part.join(format!("{number}.X68")), &other)?;
    }
    waits_in(table, "100,000 lines among 2,000 files", &main)?;
    for main in std::env::var_os("TRAP15_PROJECTS").iter().flat_map(std::env::split_paths) {
        let (original, copy) = (main.parent().context("no folder")?, tempfile::tempdir()?);
        for file in disk().nearest_files(original) {
            let place = copy.path().join(file.strip_prefix(original)?);
            fs::create_dir_all(place.parent().context("no folder")?)?;
            fs::write(place, fs::read(file)?)?;
        }
        let name = main.strip_prefix(original)?;
        waits_in(table, &name.to_string_lossy(), &copy.path().join(name))?;
    }
    Ok(())
}

/// The name of the last global label of the main file.
fn last_label(main: &Path) -> Result<String> {
    let project = Project::open(&disk(), main, &Settings::default())?;
    let assembly = project.build(&BuildOptions::default())?.assembly;
    let file = assembly.file_id(&project.main);
    let labels = assembly.symbols.iter().filter(|s| s.kind == SymbolKind::Label && !s.is_local());
    let placed = labels.filter_map(|label| Some((label.definition?.line, label.name.clone())));
    Ok(placed.filter(|(line, _)| Some(line.file) == file).max().context("no label")?.1)
}

/// Whether the status bar has a count such as "2 errors".
fn counts_errors(text: &str) -> bool {
    text.lines().any(|line| match line.split(' ').collect::<Vec<_>>()[..] {
        [_icon, count, "error" | "errors"] => count.parse::<u32>().is_ok(),
        _ => false,
    })
}

/// Each figure is the work of all threads, and then the longest that the window did not answer.
fn waits_in(table: &mut Table, project: &str, main: &Path) -> Result<()> {
    let mut report = |work: &str, start: ProcessTime, window: &mut Window| {
        let [all, frame] = [start.elapsed(), window.longest_frame].map(|t| t.as_secs_f64() * 1e3);
        table.add(Line {
            work: format!("{project}: {work}"),
            ours: format!("{all:.0} ms; longest frame {frame:.1} ms"),
            target: "no frame over 50 ms".into(),
            is_met: frame < 50.0,
            ..Line::default()
        });
        window.wait(Duration::from_millis(500));
        window.longest_frame = Duration::ZERO;
    };
    let (label, start) = (last_label(main)?, ProcessTime::now());
    let mut window = Window::open(main)?;
    report("opening it, to the outline", start, &mut window);
    let mut time = |work: &str, steps: &dyn Fn(&mut Window) -> Result<()>| {
        let start = ProcessTime::now();
        steps(&mut window).with_context(|| format!("{project}: {work}"))?;
        report(work, start, &mut window);
        anyhow::Ok(())
    };
    time("an error as you type, and its undoing", &|window| {
        window.draw(vec![Event::Paste(" xyzzy 1\n".into())]);
        window.wait_until(counts_errors)?;
        window.press(CTRL, Key::Z);
        window.wait_until(|text| !counts_errors(text))
    })?;
    time("find", &|window| {
        window.fill_in(CTRL, Key::F, "e");
        window.wait_for("1 of ")?;
        window.press(Modifiers::NONE, Key::Escape);
        Ok(())
    })?;
    time("go to a line", &|window| {
        window.submit(CTRL, Key::G, "9");
        window.wait_for("Line 9,")
    })?;
    time("find in the project", &|window| {
        window.fill_in(CTRL_SHIFT, Key::F, &label);
        window.wait_until(|text| text.contains(" file") && !text.contains("0 places in 0"))
    })?;
    time("go to a symbol", &|window| {
        window.submit(CTRL, Key::T, &label);
        window.wait_until(|text| !text.contains("Line 9,"))
    })?;
    time("find uses", &|window| {
        window.press(Modifiers::SHIFT, Key::F12);
        window.wait_for("is written in")
    })?;
    time("rename", &|window| {
        window.submit(Modifiers::NONE, Key::F2, "renamed");
        window.wait_for("Renamed ")
    })?;
    time("save", &|window| {
        window.press(CTRL, Key::S);
        window.wait_for("Saved ")
    })?;
    time("build and start", &|window| {
        window.press(Modifiers::NONE, Key::F7);
        window.wait_for("Paused at")
    })?;
    for (pane, sign) in [("Memory", "·"), ("Disassembly", "PC"), ("Symbols", "Holds")] {
        time(&format!("the {pane} pane"), &|window| {
            window.submit(CTRL_SHIFT, Key::P, &format!("Show {pane}"));
            window.wait_for(sign)?;
            window.wait(Duration::from_millis(100));
            Ok(())
        })?;
    }
    Ok(())
}

pub fn keystroke(table: &mut Table) -> Result<()> {
    let (_folder, main) = project_of(&routines(LINES)?)?;
    let mut window = Window::open(&main)?;
    (0..LINES / 2 / 35).for_each(|_| window.press(Modifiers::NONE, Key::PageDown));
    window.press(Modifiers::NONE, Key::End);
    let mut times = Vec::new();
    for character in format!("\n{}", TYPED.repeat(4)).chars() {
        let start = ThreadTime::now();
        match character {
            '\n' => window.press(Modifiers::NONE, Key::Enter),
            _ => window.draw(vec![Event::Text(character.into())]),
        }
        times.push(start.elapsed().as_secs_f64() * 1e3);
        window.wait(Duration::from_millis(60));
    }
    window.press(CTRL, Key::S);
    let saved = fs::read_to_string(main)?;
    ensure!(saved.matches(TYPED).count() == 4, "the keys did not reach the text");
    times.sort_by(f64::total_cmp);
    let (median, slow) = (times[times.len() / 2], times[times.len() * 95 / 100]);
    table.add(Line {
        work: "A keystroke in a 100,000-line file".into(),
        ours: format!("{median:.2} ms; 95% within {slow:.2} ms"),
        target: "4 ms".into(),
        is_met: slow < 4.0,
        ..Line::default()
    });
    Ok(())
}

/// Typing above sources that keep the assembler busy, with pauses in which its results can arrive.
pub fn runaway(table: &mut Table) -> Result<()> {
    let nested =
        |count: u32, body: &str| format!(" rept {count}\n rept {count}\n{body}\n endr\n endr\n");
    for (kind, name, source) in [
        ("repeats without end", "main.s", nested(60_000, " nop")),
        ("a million repeats", "main.s", nested(1000, " nop")),
        ("repeated errors", "main.s", nested(500, " move.q d9")),
        (
            "repeated labels",
            "main.s",
            format!("mark macro\nlabel\\@ nop\n endm\n{}", nested(500, " mark")),
        ),
        ("an endless loop", "main.a", "* = $801\n!while 1 {\n}\n".into()),
    ] {
        let folder = tempfile::tempdir()?;
        let main = folder.path().join(name);
        fs::write(&main, format!("\n{source}"))?;
        if name == "main.s" {
            fs::write(folder.path().join("trap15.toml"), "target = \"amiga\"\n")?;
        }
        let mut window = Window::open(&main)?;
        for (character, pause) in "la ; typed".chars().zip([60, 60, 4000].into_iter().cycle()) {
            window.draw(vec![Event::Text(character.into())]);
            window.wait(Duration::from_millis(pause));
        }
        window.wait_for("la ; typed")?;
        let frame = window.longest_frame.as_secs_f64() * 1e3;
        table.add(Line {
            work: format!("Typing above {kind}: the longest frame"),
            ours: format!("{frame:.1} ms"),
            target: "50 ms".into(),
            is_met: frame < 50.0,
            ..Line::default()
        });
    }
    Ok(())
}

pub fn idle(table: &mut Table) -> Result<()> {
    let (_folder, main) =
        project_of(" ORG $1000\nstart moveq #5,d0\n trap #15\n bra start\n END start\n")?;
    let mut window = Window::open(&main)?;
    for (state, key) in
        [("editing", Key::End), ("paused", Key::F7), ("program waiting for a key", Key::F9)]
    {
        window.press(Modifiers::NONE, key);
        window.wait(Duration::from_secs(2));
        let start = ProcessTime::now();
        window.wait(IDLE_TIME);
        let percent = 100.0 * start.elapsed().as_secs_f64() / IDLE_TIME.as_secs_f64();
        table.add(Line {
            work: format!("The IDE idle: {state}"),
            ours: format!("{percent:.2}% of a core"),
            target: "1%".into(),
            is_met: percent < 1.0,
            ..Line::default()
        });
    }
    Ok(())
}
