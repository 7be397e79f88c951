//! Scripted checks and grading.

mod examples;
#[path = "../support/folder.rs"]
mod folder;

mod functions;
mod grading;
mod reports;

use std::fs;

use trap15_checks::{Options, Report, Script, output};

use folder::Folder;
use trap15::native::disk;

impl Folder {
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, script: &str, options: &Options) -> Report {
        self.write("main.rhai", script);
        Script::read(&disk(), &self.path("main.rhai")).unwrap().run(options)
    }

    #[track_caller]
    fn passes(&self, script: &str) -> Report {
        let report = self.run(script, &Options::default());
        assert!(report.passed(), "{}", output::summary(("main.rhai", &report)));
        report
    }

    /// The exit status and standard output of `trap15 test`.
    fn command(&self, arguments: &str) -> (i32, String) {
        let output = self.trap15(&format!("test {arguments}")).output().unwrap();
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
