//! The IDE's own work for a keystroke and while idle, up to the triangles that it hands to the
//! graphics card.

use std::fmt::Write;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cpu_time::{ProcessTime, ThreadTime};
use egui::{Context, Event, Key, Modifiers, RawInput, Rect, vec2};
use trap15::ide::{Ide, Launch};

use crate::table::{Line, Table};

const LINES: usize = 100_000;
const TYPED: &str = "move.w  value_2500,d3 ; a remark\n";
const IDLE_TIME: Duration = Duration::from_secs(5);

/// The IDE on a 1920 x 1080 screen, drawn only when it asks to be, as a window is.
struct Window {
    context: Context,
    ide: Ide,
    wishes: Receiver<Instant>,
    opened: Instant,
    folder: tempfile::TempDir,
}

impl Window {
    fn open(source: &str) -> Result<Self> {
        let (folder, context) = (tempfile::tempdir()?, Context::default());
        let file = folder.path().join("main.X68");
        std::fs::write(&file, source)?;
        let (wish, wishes) = mpsc::channel();
        context.set_request_repaint_callback(move |asked| {
            let _ = Instant::now().checked_add(asked.delay).map(|when| wish.send(when));
        });
        let launch = Launch {
            file: Some(file),
            home: Some(folder.path().join(".home")),
            ..Launch::default()
        };
        let ide = Ide::new(&context, launch);
        let mut window = Self { context, ide, wishes, opened: Instant::now(), folder };
        window.draw(Vec::new());
        window.wait(Duration::from_secs(3));
        Ok(window)
    }

    fn draw(&mut self, events: Vec<Event>) {
        let screen_rect = Some(Rect::from_min_size(Default::default(), vec2(1920.0, 1080.0)));
        let time = Some(self.opened.elapsed().as_secs_f64());
        let input = RawInput { screen_rect, time, events, ..RawInput::default() };
        let mut output = self.context.run_ui(input, |ui| self.ide.show(ui));
        self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        output.drop_without_applying_deltas();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.draw(vec![event(true), event(false)]);
    }

    fn wait(&mut self, time: Duration) {
        let end = Instant::now() + time;
        let mut next = end;
        while Instant::now() < end {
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
    }
}

pub fn keystroke(table: &mut Table) -> Result<()> {
    let mut source = String::from("        ORG     $1000\nstart:\n");
    for n in 0..LINES / 10 {
        writeln!(source, "value_{n} equ {n}\n* Routine {n}\nroutine_{n}:")?;
        writeln!(source, "        move.w  #value_{n},d0     ; how many\n.next:  add.l   (a0)+,d1")?;
        writeln!(source, "        dbra    d0,.next\n        lea     4(a1,d1.w),a2")?;
        writeln!(source, "        cmp.b   #'x',(a2)\n        sne     d2\n        rts")?;
    }
    let mut window = Window::open(&(source + "        END     start\n"))?;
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
    window.press(Modifiers::COMMAND, Key::S);
    let saved = std::fs::read_to_string(window.folder.path().join("main.X68"))?;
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

pub fn idle(table: &mut Table) -> Result<()> {
    let mut window =
        Window::open(" ORG $1000\nstart moveq #5,d0\n trap #15\n bra start\n END start\n")?;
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
