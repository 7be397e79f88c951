//! A program running in a folder of its own.

use std::sync::Arc;

use tempfile::TempDir;
use trap15::native::disk;
use trap15_debugger::{Keep, Reason, Session};
use trap15_host::{Permissions, Sandbox};
use trap15_machine::Until;
use trap15_project::{BuildOptions, Project, Settings};

pub struct Guest {
    pub session: Session,
    pub folder: TempDir,
}

impl Guest {
    /// `statements` are parted by `|` or new lines. `TASK n` calls a task.
    pub fn program(statements: &str, permissions: Permissions) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let main = folder.path().join("main.X68");
        let body = statements.replace('|', "\n");
        let task = "TASK MACRO\n MOVEQ #\\1,D0\n TRAP #15\n ENDM";
        std::fs::write(&main, format!("{task}\n ORG $1000\n {body}\n END $1000\n")).unwrap();
        let project = Project::open(&disk(), &main, &Settings::default()).unwrap();
        let build = project.build(&BuildOptions::default()).unwrap();
        assert_eq!(build.assembly.report(), "");
        let host =
            Sandbox::new(disk(), project.folder(), permissions).with_host(trap15::native::host());
        Self {
            session: Session::new(Arc::new(build), host, Keep::Everything(trap15::native::clock()))
                .unwrap(),
            folder,
        }
    }

    /// Runs this many sixtieths of a second more, and returns whether the program has halted.
    pub fn frames(&mut self, count: u64) -> bool {
        let reason = self.session.run(Until::frames(self.session.progress().frames + count));
        assert!(!matches!(reason, Reason::Fault(_)), "{reason:?}");
        matches!(reason, Reason::Halted)
    }

    /// Runs to the end, and returns all that was printed.
    #[track_caller]
    pub fn finish(&mut self) -> &str {
        assert!(self.frames(600), "the program has not halted");
        self.session.recording.console()
    }

    pub fn value(&mut self, expression: &str) -> i64 {
        self.session.evaluate(expression).unwrap().unwrap()
    }
}
