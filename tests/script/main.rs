//! Scripted checks and grading.

mod examples;
mod functions;
mod grading;
mod reports;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use trap15::script::{Options, Report, Script, output};

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, script: &str, options: &Options) -> Report {
        self.write("main.rhai", script);
        Script::read(&self.path("main.rhai")).unwrap().run(options)
    }

    #[track_caller]
    fn passes(&self, script: &str) -> Report {
        let report = self.run(script, &Options::default());
        assert!(report.passed(), "{}", output::summary(("main.rhai", &report)));
        report
    }

    /// The exit status and standard output of `trap15 test`.
    fn command(&self, arguments: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trap15"));
        command.arg("test").args(arguments.split(' ')).current_dir(self.0.path());
        let output = command.output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }
}

/// An EASy68K program that begins at `body` on line 3.
fn easy68k(body: &str) -> String {
    format!(" ORG $1000\nstart\n{body}\n END start\n")
}

/// Reads a number and prints its double.
const DOUBLER: &str = " MOVEQ #4,D0
 TRAP #15
 BSR double
 MOVE.L D1,result
 MOVEQ #3,D0
 TRAP #15
 SIMHALT
FACTOR EQU 2
double MULS #FACTOR,D1
 RTS
crash MOVE.W 1,D0
spin BRA spin
result DC.L 0
name DC.B 'Ada',0
buffer DS.L 8";

/// Paints a red box of 20 by 10 pixels at (30, 40) while the space bar is held.
const PAINTER: &str = " MOVE.L #$0000FF,D1
 MOVEQ #80,D0
 TRAP #15
 MOVEQ #81,D0
 TRAP #15
poll MOVEQ #$20,D1
 MOVEQ #19,D0
 TRAP #15
 TST.B D1
 BEQ poll
left MOVEQ #30,D1
 MOVEQ #40,D2
 MOVEQ #49,D3
 MOVEQ #49,D4
 MOVEQ #87,D0
 TRAP #15
 BRA poll";
