//! What other toolchains print, as problems at their lines.

use std::process::Command;

use trap15::native::disk;
use trap15_project::{Project, Settings};
use trap15_workspace::CommandOutcome;

use crate::Folder;

const PROJECT_FILE: &str = "[build]\ncommand = \"make\"\n[main]\nc64 = \"game.prg\"\n";

/// Each as `severity file:line «marked text» message`.
fn problems(folder: &Folder, transcript: &str, has_failed: bool) -> Vec<String> {
    let project = Project::open(&disk(), &folder.path(""), &Settings::default()).unwrap();
    let failure = has_failed.then(|| "failed".into());
    let build = CommandOutcome::new(&project, transcript, failure).problems;
    let describe = |found: &trap15_asm::Diagnostic| {
        let (site, severity, message) = (found.site(), found.severity, &found.message);
        let name = build.source_file(site.file).path.strip_prefix(&project.root).unwrap().display();
        let marked = &build.line_text(found.span.line).unwrap_or_default()[found.span.columns()];
        format!("{severity:?} {name}:{} «{marked}» {message}", site.number)
    };
    build.diagnostics().iter().map(describe).collect()
}

fn project() -> Folder {
    let text = "one\n\ttwo é three\nfour\n";
    let names = ["a.c", "my game.s", "lib/a.c", "lib/deep/only.s", "Makefile", "game.prg"];
    let folder = Folder::with(&names.map(|name| (name, text)));
    folder.write("trap15.toml", PROJECT_FILE);
    folder
}

#[test]
fn each_tool_s_way_of_naming_a_line_is_understood() {
    let folder = project();
    let at_command = "Error trap15.toml:2 «command = \"make\"»";
    for (transcript, expected) in [
        ("a.c:2:15: error: no\n    2 | x", "Error a.c:2 «three» no"),
        ("\x1b[01ma.c:1:1:\x1b[m \x1b[31mfatal error: \x1b[mno\r\n", "Error a.c:1 «one» no"),
        ("my game.s:2:8: error: no 'é'", "Error my game.s:2 «three» no 'é'"),
        ("LIB\\A.C(3): Error: no", "Error lib/a.c:3 «four» no"),
        ("a.c:9: Error: at the end", "Error a.c:3 «four» at the end"),
        ("only.s(1): Error: no", "Error lib/deep/only.s:1 «one» no"),
        ("ld65: Error: a.c(3): no", "Error a.c:3 «four» no"),
        (
            "Unresolved external 'q' referenced in:\n  a.c(1)",
            "Error a.c:1 «one» Unresolved external 'q'",
        ),
        (
            "a.c:1: undefined reference to `q'\ncollect2: error: 1",
            "Error a.c:1 «one» undefined reference to `q'",
        ),
        ("m68k-ld: a.c:1: undefined reference", "Error a.c:1 «one» undefined reference"),
        ("error 2 in line 3 of \"a.c\": no <x>\n> x", "Error a.c:3 «four» no <x>"),
        (
            "error 2 in line 1 of \"m\": no\n\tcalled from line 3 of \"a.c\"",
            "Error a.c:3 «four» no",
        ),
        (
            "error 2 in line 9 of \"m\" (line 1 of \"a.c\"): no\n\tcalled from line 3 of \"a.c\"",
            "Error a.c:3 «one» no",
        ),
        ("  (a.c 2:2) Error: no\n\nError: no\nat line 2, column 2 in a.c", "Error a.c:2 «two» no"),
        (
            "Error: no\nat line 1, column 1 in a.c\ncalled at line 3, column 1 in a.c",
            "Error a.c:3 «one» no",
        ),
        ("Error - File a.c, line 3 (Zone <untitled>): no", "Error a.c:3 «four» no"),
        ("Makefile:3: *** missing separator.", "Error Makefile:3 «four» missing separator."),
        (
            "make[1]: Entering directory 'lib'\na.c:1: error: no\nmake: *** [Makefile:1: x] Error 1",
            "Error lib/a.c:1 «one» no",
        ),
        ("make: *** No rule", &format!("{at_command} No rule")),
        ("gone.c:4: error: no", &format!("{at_command} gone.c:4: no")),
        (
            "Error messages:    None\nsh: cl65: not found",
            &format!("{at_command} the build command failed"),
        ),
    ] {
        assert_eq!(problems(&folder, transcript, true), [expected], "{transcript}");
    }
}

#[test]
fn the_exit_status_decides_whether_the_build_failed() {
    let folder = project();
    assert_eq!(problems(&folder, "a.c:1: error: no", false), ["Warning a.c:1 «one» no"]);
    assert_eq!(problems(&folder, "a.c:1: warning: no", true).len(), 2);
    std::fs::remove_file(folder.path("game.prg")).unwrap();
    assert!(problems(&folder, "", false)[0].ends_with("has not made game.prg"));
}

#[test]
fn no_transcript_gives_a_place_outside_its_line() {
    let (folder, mut random) = (project(), fastrand::Rng::with_seed(18));
    folder.write("empty.c", "");
    let mut transcript = String::new();
    for _ in 0..300 {
        let file = random.choice(["a.c", "empty.c", "lib", "", "../x", "é"]).unwrap();
        let [line, column] = [(); 2].map(|()| random.choice([0, 2, 6, 7, 14, u64::MAX]).unwrap());
        let (kind, quote) =
            (random.choice(["error", "note"]).unwrap(), random.choice(["", " 1 | x\n"]).unwrap());
        transcript += &format!("{file}:{line}:{column}: {kind}: {}\n{quote}", random.u8(..));
    }
    assert!(problems(&folder, &transcript, true).len() > 20);
}

#[test]
#[ignore = "needs make, cc65, 64tass and gcc for the 68000"]
fn real_tools_errors_land_at_their_lines() {
    let folder = Folder::with(&[
        ("trap15.toml", PROJECT_FILE),
        ("src/bad.c", "int main(void) {\n\treturn nothing;\n}\n"),
        ("src/lacks.c", "int lost(void);\nint _start(void) { return lost(); }\n"),
        ("src/bad.s", " nop\n lda #300\n"),
        ("src/Makefile", "all:\n\t$(TOOL)\n"),
    ]);
    for (tool, expected) in [
        ("m68k-linux-gnu-gcc -c bad.c", "Error src/bad.c:2 «nothing»"),
        ("m68k-linux-gnu-gcc -g -nostdlib lacks.c", "Error src/lacks.c:2 "),
        ("m68k-linux-gnu-as bad.s", "Error src/bad.s:2 "),
        ("cc65 bad.c", "Error src/bad.c:2 "),
        ("ca65 bad.s", "Error src/bad.s:2 "),
        ("64tass bad.s", "Error src/bad.s:2 «300»"),
        ("make -f bad.s", "Error src/bad.s:1 "),
    ] {
        let mut shell = Command::new("sh");
        shell.args(["-c", "make -C src 2>&1"]).env("TOOL", tool).env("LANGUAGE", "en");
        let printed = shell.current_dir(folder.path("")).output().unwrap().stdout;
        let found = problems(&folder, &String::from_utf8_lossy(&printed), true);
        assert!(found.iter().any(|it| it.starts_with(expected)), "{tool}: {found:#?}");
    }
}
