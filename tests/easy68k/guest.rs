//! A program running in a folder of its own.

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;
use trap15::debugger::{Keep, Reason, Session};
use trap15::host::{Host, Permissions};
use trap15::project::{BuildOptions, Example, Project, Settings};
use trap15_machine::{Event, Output, Until};

pub struct Guest {
    pub session: Session,
    pub output: Output,
    pub folder: TempDir,
}

impl Guest {
    pub fn example(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let id = Path::new("easy68k").join(name);
        let example = Example::all().into_iter().find(|example| example.id() == id).unwrap();
        let main = example.install(folder.path()).unwrap();
        Self::open(&main, folder, Permissions::default())
    }

    /// `statements` are parted by `|` or new lines. `TASK n` calls a task.
    pub fn program(statements: &str, permissions: Permissions) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let main = folder.path().join("main.X68");
        let body = statements.replace('|', "\n");
        let task = "TASK MACRO\n MOVEQ #\\1,D0\n TRAP #15\n ENDM";
        std::fs::write(&main, format!("{task}\n ORG $1000\n {body}\n END $1000\n")).unwrap();
        Self::open(&main, folder, permissions)
    }

    fn open(main: &Path, folder: TempDir, permissions: Permissions) -> Self {
        let project = Project::open(main, &Settings::default()).unwrap();
        let build = project.build(&BuildOptions::default()).unwrap();
        assert_eq!(build.assembly.report(), "");
        let host = Host::new(project.folder(), permissions);
        let session = Session::new(Arc::new(build), host, Keep::Everything).unwrap();
        Self { session, output: Output::default(), folder }
    }

    /// Starts the same program again in the same folder.
    pub fn again(self, main: &str) -> Self {
        Self::open(&self.folder.path().join(main), self.folder, Permissions::default())
    }

    /// Runs this many sixtieths of a second more, and returns whether the program has halted.
    pub fn frames(&mut self, count: u64) -> bool {
        let reason = self.session.run(Until::frames(self.session.progress().frames + count));
        let output = self.session.take_output();
        self.output.console += &output.console;
        self.output.sound.extend(output.sound);
        assert!(!matches!(reason, Reason::Fault(_)), "{reason:?}");
        matches!(reason, Reason::Halted)
    }

    #[track_caller]
    pub fn finish(&mut self) -> &str {
        assert!(self.frames(600), "the program has not halted");
        &self.output.console
    }

    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|character| self.session.apply(Event::Character(character)));
    }

    pub fn value(&mut self, expression: &str) -> i64 {
        self.session.evaluate(expression).unwrap().unwrap()
    }

    pub fn pixel(&mut self, x: u32, y: u32) -> u32 {
        let picture = self.session.machine().picture();
        picture.pixels[(y * picture.width + x) as usize] & 0xFF_FFFF
    }
}
