//! A window over a scratch project, and the ways a test works it.

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;
use trap15::ide::Ide;
use trap15::ide::host::{Folders, SharedHost};
use trap15::native::desktop::DesktopHost;
use trap15::native::disk;
use trap15_project::Settings;

use crate::trash::DiskWithTrash;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub const CTRL: Modifiers = Modifiers::COMMAND.plus(Modifiers::CTRL);
pub const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);
pub const SHIFT: Modifiers = Modifiers::SHIFT;

/// Adds 1 to 5 in a subroutine, and prints 15.
pub const SUM: &str = "        ORG     $1000
start:  moveq   #0,d1
        moveq   #5,d2
loop:   bsr     add
        subq.w  #1,d2
        bne     loop
        moveq   #3,d0
        trap    #15
        SIMHALT
add:    add.l   d2,d1
        move.w  d1,total
        rts
total:  dc.w    0
        END     start
";

/// A project's folder and a user's own folders.
pub struct Computer(TempDir);

impl Computer {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let computer = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(computer.home().join("data")).unwrap();
        fs::create_dir_all(computer.path("")).unwrap();
        let preferences = r#"{"version": 1, "system_dialogs": false, "muted": true}"#;
        fs::write(computer.home().join("data/preferences.json"), preferences).unwrap();
        files.iter().for_each(|(name, text)| computer.write(name, text));
        computer
    }

    pub fn home(&self) -> PathBuf {
        disk().real_path(self.0.path()).join("home")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        disk().real_path(self.0.path()).join("project").join(name)
    }

    /// Saves by renaming, as many editors do.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        disk().save(&path, content.as_ref()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    /// Starts the IDE without naming a file.
    pub fn start(&self) -> Window {
        self.launch(None)
    }

    /// Starts the IDE on a file, and waits for its first build.
    pub fn open(&self, name: &str) -> Window {
        let mut window = self.launch(Some(self.path(name)));
        window.wait_until("the first build", |window| {
            window.has("Problems tab") && !window.has("Assembling…")
        });
        window
    }

    fn launch(&self, file: Option<PathBuf>) -> Window {
        let files = Arc::new(DiskWithTrash(self.home().join("trash")));
        let folders = Folders::under(&self.home());
        Window::new(|context| Rc::new(DesktopHost::new(context, files, folders)), file)
    }
}

/// Opens a project of one file, `main.X68`.
pub fn open(source: &str) -> (Computer, Window) {
    let computer = Computer::with(&[("main.X68", source)]);
    let window = computer.open("main.X68");
    (computer, window)
}

pub struct Window(pub Harness<'static, Ide>);

fn text_of(node: &Node) -> String {
    let node = node.accesskit_node();
    let text = if node.role() == Role::Label { node.value() } else { node.label() };
    text.unwrap_or_default()
}

impl Window {
    pub fn new(host: impl FnOnce(&Context) -> SharedHost, file: Option<PathBuf>) -> Self {
        let builder = Harness::builder().with_size(vec2(1366.0, 768.0)).with_step_dt(1.0 / 30.0);
        let builder = builder.with_os(egui::os::OperatingSystem::Nix).with_max_steps(3);
        // The docking library gives its splitters no names.
        let builder = builder.with_accessibility_check(false);
        let mut window = Window(builder.build_eframe(|creation| {
            Ide::new(&creation.egui_ctx, host(&creation.egui_ctx), file, Settings::default())
        }));
        window.settle();
        window
    }

    pub fn settle(&mut self) {
        self.0.run_steps(3);
    }

    fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.0.query_all_by(|node| node.role() != Role::TextRun)
    }

    /// Everything that a screen reader could read out.
    pub fn texts(&self) -> Vec<String> {
        self.nodes().map(|node| text_of(&node)).filter(|text| !text.is_empty()).collect()
    }

    pub fn has(&self, text: &str) -> bool {
        self.nodes().any(|node| text_of(&node).contains(text))
    }

    /// The topmost widget with this name, or else with it in its name.
    #[track_caller]
    pub fn find(&self, text: &str) -> Node<'_> {
        let exact = self.nodes().rfind(|node| text_of(node) == text);
        let found = exact.or_else(|| self.nodes().rfind(|node| text_of(node).contains(text)));
        found.unwrap_or_else(|| panic!("no `{text}` among {:#?}", self.texts()))
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}: {:#?}", self.texts());
            std::thread::sleep(Duration::from_millis(50));
            self.0.step();
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |window| window.has(text));
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) {
        self.wait_for(text);
        self.0.step();
        self.click_at(self.find(text).rect().center(), PointerButton::Primary);
    }

    /// Chooses from the menu of a right click.
    pub fn choose(&mut self, on: &str, item: &str) {
        self.wait_for(on);
        self.click_at(self.find(on).rect().center(), PointerButton::Secondary);
        self.click(item);
    }

    pub fn click_at(&mut self, pos: Pos2, button: PointerButton) {
        self.0.hover_at(pos);
        for pressed in [true, false] {
            self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.send([event(true), event(false)]);
    }

    pub fn type_text(&mut self, text: &str) {
        self.send(text.chars().map(|character| Event::Text(character.into())));
    }

    /// All in one frame, as a busy window gets them.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.0.input_mut().events.extend(events);
        self.settle();
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, title: &str) {
        self.press_with(CTRL_SHIFT, Key::P);
        self.type_text(title);
        self.press(Key::Enter);
    }

    pub fn go_to_line(&mut self, line: usize) {
        self.press_with(CTRL, Key::G);
        self.type_text(&line.to_string());
        self.press(Key::Enter);
    }

    /// Replaces the text of the field that has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.0.step();
        self.press_with(CTRL, Key::A);
        self.type_text(text);
        self.press(Key::Enter);
    }

    /// The text of the line that the caret is on.
    #[track_caller]
    pub fn caret_line(&self) -> String {
        self.find("Text of ").value().unwrap_or_default()
    }

    /// The first of the notes shown after the ends of lines.
    pub fn note(&self) -> String {
        self.find("Text of ").accesskit_node().data().placeholder().unwrap_or_default().to_owned()
    }

    /// Where a line and a column, counted from 1, are shown while the editor is not scrolled.
    pub fn place_of(&self, line: usize, column: usize) -> Pos2 {
        self.find("Text of ").rect().min + vec2(4.0 + 8.0 * column as f32, 19.0 * line as f32 - 5.0)
    }

    pub fn margin_of(&self, line: usize) -> Pos2 {
        egui::pos2(self.find("Gutter").rect().left() + 10.0, self.place_of(line, 1).y)
    }
}
