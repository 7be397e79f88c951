//! The command line, as scripts outside use it.

mod amiga;
mod benchmarks;
mod build;
#[cfg(unix)]
mod docs;
mod files;
#[cfg(feature = "ide")]
mod pack;
mod run;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const HELLO: &str = " org $1000
start lea text,a1
 moveq #13,d0
 trap #15
 simhalt
text dc.b 'Hello',0
 end start
";

/// A working folder.
struct Folder(TempDir);

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn typing(&self, input: &str, arguments: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trap15"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        let mut child = command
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
