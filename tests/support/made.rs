//! A project with a build command of its own. Its toolchain is the program under test.

/// The script notes each of its runs with a line in `runs`.
pub const PROJECT_FILE: &str =
    "[build]\ncommand = \"sh build.sh\"\n[main]\neasy68k = \"out/game.S68\"\n";
pub const SCRIPT: &str = concat!(
    "echo run >>runs\necho building for $TRAP15_TARGET\nmkdir -p out\ntouch out/.gitignore\n'",
    env!("CARGO_BIN_EXE_trap15"),
    "' build main.X68 -o out/game.S68\n"
);
/// Prints its letter, in line 2, once.
pub const SOURCE: &str =
    " ORG $1000\nstart moveq #'a',d1\n moveq #6,d0\n trap #15\n SIMHALT\n END start\n";
pub const FILES: [(&str, &str); 3] =
    [("trap15.toml", PROJECT_FILE), ("build.sh", SCRIPT), ("main.X68", SOURCE)];
