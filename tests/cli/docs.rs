//! Runs the manual. Each page gets a folder that holds the examples. A fence that names a file
//! (`asm hello.X68`) is written there, and must build if it is a main source. In a `console` fence
//! each `$` line must succeed, and the lines under it must appear in its output.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use trap15_files::has_extension;
use trap15_project::Example;

use crate::Folder;
use trap15::native::disk;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| has_extension(path, &["md"])).chain([root.join("README.md")]).collect()
}

/// Each fence's info string and content.
fn fences(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|fence| fence.split_once('\n'))
}

fn run_transcript(folder: &Folder, transcript: &str, page: &Path) -> usize {
    let programs = Path::new(env!("CARGO_BIN_EXE_trap15")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let transcript = format!("\n{}", transcript.replace("\\\n", " "));
    let steps: Vec<_> = transcript.split("\n$ ").skip(1).collect();
    for step in &steps {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let mut shell = Command::new("sh");
        shell
            .args(["-c", command])
            .env("PATH", &path)
            .current_dir(folder.path(""))
            .stdin(Stdio::null());
        let output = shell.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_as_shown = expected.lines().all(|line| printed.contains(line.trim()));
        assert!(
            output.status.success() && is_as_shown,
            "{}: `{command}` printed\n{printed}",
            page.display()
        );
    }
    steps.len()
}

#[test]
fn the_commands_and_snippets_in_the_manual_work() {
    let mut commands = 0;
    for page in pages() {
        let folder = Folder::with(&[]);
        for example in Example::all() {
            example.install(&*disk(), &folder.path("examples")).unwrap();
        }
        let (text, mut sources) = (fs::read_to_string(&page).unwrap(), Vec::new());
        for (info, content) in fences(&text) {
            if info == "console" {
                commands += run_transcript(&folder, content, &page);
            } else if let Some((_, name)) = info.split_once(' ') {
                folder.write(name, format!("{content}\n"));
                sources.extend(has_extension(Path::new(name), &["X68", "s", "a"]).then_some(name));
            }
        }
        for name in sources {
            folder.ok(&format!("disasm {name}"));
        }
    }
    assert!(commands > 10);
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split('`').step_by(2).collect::<String>();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let is_found = target.contains("://") || page.with_file_name(target).exists();
            assert!(target.is_empty() || is_found, "{} links to {target}", page.display());
        }
    }
}
