//! The packages with which Gradescope and Moodle grade by themselves.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use regex::bytes::Regex;
use trap15_checks::{Script, TeacherFiles};
use trap15_files::{SharedFiles, has_extension, slashed};
use trap15_share::{ZipFile, write_zip};

use crate::files_at;
use crate::handout::public_files;

/// The minor version of the C library in Gradescope's default image, Ubuntu 22.04.
const NEWEST_GLIBC: u32 = 35;
/// What is left beside a script by grading with it.
const RESULTS: [&str; 4] = ["zip", "csv", "html", "xml"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Gradescope,
    Vpl,
    CodeRunner,
}

impl Platform {
    pub const ALL: [Self; 3] = [Self::Gradescope, Self::Vpl, Self::CodeRunner];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gradescope => "gradescope",
            Self::Vpl => "vpl",
            Self::CodeRunner => "coderunner",
        }
    }
}

/// A script with the files that it grades with.
pub struct Autograder {
    /// By their paths in the package's folder of checks.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Of `trap15 test`, in that folder.
    arguments: Vec<String>,
    /// What an answer that is typed into a box is saved as.
    answer_file: String,
}

impl Autograder {
    /// `with` is as for [`trap15_checks::Grader::new`].
    pub fn gather(files: &SharedFiles, script: &Script, with: &[PathBuf]) -> Result<Self> {
        script.parts().try_for_each(Script::check_syntax)?;
        TeacherFiles::read(files, script, with, None)?;
        let home = script.home();
        let mut paths: BTreeSet<_> = files_at(files, home)?.into_iter().collect();
        paths.retain(|path| !has_extension(path, &RESULTS));
        let name = |path: &Path| slashed(path.strip_prefix(home).unwrap_or(path));
        let (mut contents, mut arguments) =
            (BTreeMap::new(), vec![format!("./{}", name(&script.path))]);
        for (given, number) in with.iter().zip(1..) {
            let (members, given) = (files_at(files, given)?, files.real_path(given));
            let above = given.parent().unwrap_or(&given);
            let inner = |path: &Path| match given.starts_with(home) {
                true => name(path),
                false => {
                    format!("with-{number}/{}", slashed(path.strip_prefix(above).unwrap_or(path)))
                }
            };
            for path in members {
                contents.insert(inner(&path), files.read_limited(&path)?);
            }
            arguments.extend(["--with".into(), format!("./{}", inner(&given))]);
        }
        let mut answer_file = script.path.with_extension("X68");
        if let Some(assignment) = &script.assignment {
            let public = public_files(files, assignment)?;
            answer_file = assignment.answer_file(files).unwrap_or(answer_file);
            paths.extend(public.into_iter().filter(|path| path.starts_with(home)));
        }
        for path in paths {
            contents.insert(name(&path), files.read_limited(&path)?);
        }
        let answer_file = answer_file.file_name().unwrap_or_default().display().to_string();
        Ok(Self { files: contents, arguments, answer_file })
    }

    /// `program` is Trap15 for the platform's server. Moodle's may have it installed instead.
    pub fn package(&self, platform: Platform, program: Option<&[u8]>) -> Result<Vec<u8>> {
        let checks = |folder: &'static str| {
            self.files.iter().map(move |(name, bytes)| ZipFile {
                name: format!("{folder}{name}"),
                bytes,
                is_executable: false,
            })
        };
        let arguments = |quoted: fn(&str) -> String, separator| {
            self.arguments.iter().map(|it| quoted(it)).collect::<Vec<_>>().join(separator)
        };
        let shell =
            |text: &str| text.replace("@ARGUMENTS@", &arguments(for_shell, " ")).into_bytes();
        let mut top = match platform {
            Platform::Gradescope => vec![
                ("setup.sh", shell(include_str!("setup.sh"))),
                ("run_autograder", shell(include_str!("run_autograder"))),
            ],
            Platform::Vpl => vec![("vpl_evaluate.sh", shell(include_str!("vpl_evaluate.sh")))],
            Platform::CodeRunner => {
                let template = include_str!("template.py")
                    .replace("@ANSWER_FILE@", &for_python(&self.answer_file))
                    .replace("@ARGUMENTS@", &arguments(for_python, ", "));
                vec![("template.py", template.into_bytes())]
            }
        };
        // A checkout on Windows may have given the scripts line ends that a shell cannot read.
        top.iter_mut().for_each(|(_, text)| text.retain(|&byte| byte != b'\r'));
        // Moodle takes files one by one, and keeps no folders.
        let has_folders = platform == Platform::Gradescope;
        if !has_folders {
            top.push(("checks.zip", write_zip(checks(""))?));
        }
        let top = top.iter().map(|(name, bytes)| (*name, &bytes[..]));
        let top = top.chain(program.map(|bytes| ("trap15", bytes))).map(|(name, bytes)| ZipFile {
            name: name.into(),
            bytes,
            is_executable: name != "checks.zip",
        });
        write_zip(top.chain(checks("checks/").filter(|_| has_folders)))
    }
}

/// Refuses a copy of Trap15 that would not start on Gradescope's default image. A script that
/// starts one is taken on trust.
pub fn check_program(program: &[u8]) -> Result<()> {
    const X86_64: [u8; 2] = [62, 0];
    if program.starts_with(b"#!") {
        return Ok(());
    }
    let is_for_linux = program.starts_with(b"\x7FELF") && program.get(18..20) == Some(&X86_64);
    ensure!(is_for_linux, "it is not a program for Linux on x86-64");
    let versions = Regex::new(r"(?-u)\x00GLIBC_2\.(\d{1,3})\b")?;
    let minor = |found: regex::bytes::Captures| str::from_utf8(&found[1]).ok()?.parse::<u32>().ok();
    let needed = versions.captures_iter(program).filter_map(minor).max().unwrap_or(0);
    ensure!(
        needed <= NEWEST_GLIBC,
        "it needs glibc 2.{needed}, and Ubuntu 22.04 has 2.{NEWEST_GLIBC}"
    );
    Ok(())
}

fn for_shell(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// All but letters and the like are spelt out, since CodeRunner expands braces in a template.
fn for_python(text: &str) -> String {
    let spelt = |it: char| match it.is_ascii_alphanumeric() || "./-_ ".contains(it) {
        true => it.to_string(),
        false => format!("\\U{:08X}", u32::from(it)),
    };
    format!("\"{}\"", text.chars().map(spelt).collect::<String>())
}
