//! The command line, as scripts outside use it.

mod amiga;
mod assets;
mod benchmarks;
mod build;
#[cfg(unix)]
mod build_command;
mod c64;
mod cartridges;
mod dialects;
#[cfg(unix)]
mod docs;
mod elsewhere;
mod files;
mod fmt;
#[path = "../support/folder.rs"]
mod folder;
mod limits;
mod options;
#[cfg(feature = "ide")]
mod pack;
mod run;
mod run_profile;
mod run_state;
mod share;
mod ship;
#[path = "../support/spike.rs"]
mod spike;
mod templates;
mod toolchains;
mod tunes;

use std::fs;
use std::io::Write;

use std::process::Stdio;

use folder::Folder;

const HELLO: &str = " org $1000
start lea text,a1
 moveq #13,d0
 trap #15
 simhalt
text dc.b 'Hello',0
 end start
";

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn typing(&self, input: &str, arguments: &str) -> Outcome {
        let mut child = self
            .trap15(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A program that never reads may be gone already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), out, err }
    }

    /// Runs the command, which must succeed, and gives its standard output.
    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let outcome = self.typing("", arguments);
        assert_eq!(outcome.status, 0, "{arguments}: {}", outcome.err);
        outcome.out
    }

    /// Runs the command, which must end with `status` and say each of `words` on standard error.
    #[track_caller]
    fn fails(&self, arguments: &str, status: i32, words: &[&str]) -> Outcome {
        let outcome = self.typing("", arguments);
        assert!(
            outcome.status == status && words.iter().all(|w| outcome.err.contains(w)),
            "{arguments}: {outcome:#?}"
        );
        outcome
    }
}
