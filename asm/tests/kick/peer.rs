//! Compares our bytes with Kick Assembler's own.
//!
//! Set `TRAP15_KICK` to the command that runs it, such as `java -jar /opt/KickAss.jar`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{FILES, build, generated, hex, language, prg};

/// Programs for each start of the peer, which takes half a second to start.
const BATCH: u64 = 100;

/// Assembles `source`, and gives the folder that holds the files made.
fn run_peer(test: &str, source: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    for (name, bytes) in FILES.into_iter().chain([("main.asm", source.as_bytes())]) {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    let command = std::env::var("TRAP15_KICK").unwrap();
    let mut words = command.split_whitespace();
    let mut peer = Command::new(words.next().unwrap());
    let output = peer.args(words).arg("main.asm").current_dir(&folder).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "in {}: {said}", folder.display());
    folder
}

#[test]
#[ignore = "needs TRAP15_KICK"]
fn the_given_peer_agrees_with_the_table() {
    for (source, bytes) in language::cases() {
        let folder = run_peer("kick-table", &source.replace(" ¶ ", "\n"));
        assert_eq!(hex(&std::fs::read(folder.join("main.prg")).unwrap()), bytes, "{source}");
    }
}

#[test]
#[ignore = "needs TRAP15_KICK"]
fn the_given_peer_agrees_on_2000_generated_programs() {
    for first in (0..2000).step_by(BATCH as usize) {
        let programs: Vec<_> =
            (first..first + BATCH).map(|it| (it, generated::program(it))).collect();
        let part = |(seed, program): &(u64, String)| {
            format!(
                ".segment S{seed} [outPrg=\"{seed}.prg\"]\n.namespace n{seed} {{\n{program}}}\n"
            )
        };
        let folder = run_peer("kick-generated", &programs.iter().map(part).collect::<String>());
        for (seed, program) in programs {
            let theirs = std::fs::read(folder.join(format!("{seed}.prg"))).unwrap();
            assert_eq!(hex(&prg(&build(&program))), hex(&theirs), "seed {seed}:\n{program}");
        }
    }
}
