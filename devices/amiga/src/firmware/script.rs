//! A disk's startup-sequence.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use trap15_asm::format::adf;
use trap15_asm::format::hunk::{self, Executable};

use super::dos::path_from;
use super::guest::{USE_A_ROM, from_latin1};

/// Commands that only prepare or tidy a system that is not there. The copies on a disk need the
/// real AmigaDOS, so they are not run.
const IGNORED: &[&str] = &[
    "addbuffers",
    "assign",
    "binddrivers",
    "cls",
    "endcli",
    "endshell",
    "failat",
    "fastmemfirst",
    "ff",
    "loadwb",
    "path",
    "prompt",
    "setclock",
    "setmap",
    "setpatch",
    "stack",
    "wait",
];

/// Commands that the shell can carry out by itself.
const BUILT_IN: &[&str] = &["else", "endif", "execute", "if", "type"];

pub const IS_BCPL: &str = "it is written in BCPL, for the inner workings of Kickstart 1.";

const NO_PROGRAM: &str = "its startup-sequence starts no program";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    Echo(String),
    ChangeFolder(String),
    Run { name: String, arguments: String },
}

pub fn read(image: &[u8]) -> Result<VecDeque<Command>, String> {
    let disk = adf::Disk::open(image).map_err(|error| error.to_string())?;
    let text = disk.read_path("s/startup-sequence").map_err(|error| error.to_string())?;
    let text = text.ok_or("it has no s/startup-sequence to say which program to start")?;
    let commands = commands(&text);
    if commands.iter().any(|command| matches!(command, Command::Run { .. })) {
        Ok(commands)
    } else {
        Err(NO_PROGRAM.into())
    }
}

pub fn commands(text: &[u8]) -> VecDeque<Command> {
    from_latin1(text).lines().filter_map(parse).collect()
}

/// A command's name in lower case, without the folder of the commands.
pub fn command_name(name: &str) -> String {
    let lower = name.to_lowercase();
    let path = lower.rsplit_once(':').map_or(&*lower, |(_, path)| path);
    path.trim_start_matches("c/").into()
}

/// Whether it begins with a call in BCPL's way: MOVE.L n(A2),A4, MOVEQ #n,D0 and JSR (A5).
pub fn is_bcpl(executable: &Executable) -> bool {
    let code = executable.sections.first().map_or(&[][..], |section| &section.bytes);
    matches!(code, [0x28, 0x6A, _, _, 0x70, _, 0x4E, 0x95, ..])
}

/// The program that a disk's startup-sequence runs first.
pub fn first_program(image: &[u8]) -> Result<Executable, String> {
    let mut folder = String::new();
    for command in read(image)? {
        match command {
            Command::Echo(_) => {}
            Command::ChangeFolder(name) => folder = path_from(&folder, &name).unwrap_or_default(),
            Command::Run { name, .. } if BUILT_IN.contains(&&*command_name(&name)) => {}
            Command::Run { name, .. } => {
                let read = |name: &str| match path_from(&folder, name) {
                    Some(path) => adf::Disk::open(image)?.read_path(&path),
                    None => Ok(None),
                };
                let program =
                    find_program(&name, read).map_err(|reason| cannot_run(&name, &reason))?;
                if !is_bcpl(&program) {
                    return Ok(program);
                }
            }
        }
    }
    Err(NO_PROGRAM.into())
}

/// Looks in the current folder, and then among the commands.
pub fn find_program(
    name: &str,
    read: impl Fn(&str) -> Result<Option<Vec<u8>>, adf::Error>,
) -> Result<Executable, String> {
    for name in [name, &format!("c:{name}")] {
        if let Some(bytes) = read(name).map_err(|error| error.to_string())? {
            return hunk::read(&bytes).map_err(|error| error.to_string());
        }
    }
    Err(format!("the disk has no such program. {USE_A_ROM}"))
}

pub fn cannot_run(name: &str, reason: &str) -> String {
    format!("its startup-sequence runs \"{name}\", but {reason}")
}

/// The first word, without its quotes, and what follows it.
pub fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
        None => text.split_once(char::is_whitespace).unwrap_or((text, "")),
    };
    (word, rest.trim_start())
}

fn without_comment(line: &str) -> &str {
    let mut quoted = false;
    let is_comment = |character| {
        quoted ^= character == '"';
        character == ';' && !quoted
    };
    line.split(is_comment).next().unwrap_or_default().trim()
}

fn parse(line: &str) -> Option<Command> {
    let mut rest = without_comment(line);
    loop {
        let name;
        (name, rest) = split_word(rest);
        while rest.starts_with(['<', '>']) {
            rest = split_word(rest.trim_start_matches(['<', '>', ' '])).1;
        }
        return match &*command_name(name) {
            "run" | "runback" => continue,
            "echo" => Some(Command::Echo(split_word(rest).0.into())),
            "cd" => Some(Command::ChangeFolder(split_word(rest).0.into())),
            command if command.is_empty() || IGNORED.contains(&command) => None,
            _ => Some(Command::Run { name: name.into(), arguments: rest.into() }),
        };
    }
}
