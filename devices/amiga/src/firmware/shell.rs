//! Carries out a startup-sequence, up to each of its programs in turn.

use std::collections::VecDeque;

use trap15_asm::format::hunk::Executable;
use trap15_machine::{Note, NoteKind};

use super::dos::Dos;
use super::script::{self, Command, split_word};
use super::system::System;

/// How many commands may come before a program, so that a script that executes itself ends.
const MOST_COMMANDS: usize = 10_000;
/// How many of those may read a file.
const MOST_FILES: usize = 200;

pub struct Start {
    pub executable: Executable,
    pub name: String,
    pub arguments: String,
}

pub fn next_program(
    script: &mut VecDeque<Command>,
    dos: &mut Dos,
    system: &mut System,
) -> Result<Option<Start>, String> {
    let mut files = 0;
    while let Some(command) = script.pop_front() {
        let (name, arguments) = match command {
            Command::Run { name, arguments } => (name, arguments),
            Command::Echo(text) => {
                system.output.console.extend([&text, "\n"]);
                continue;
            }
            Command::ChangeFolder(name) => {
                dos.change_folder(&name, system);
                continue;
            }
        };
        files += 1;
        if files > MOST_FILES || script.len() > MOST_COMMANDS {
            return Err("its startup-sequence goes on and on without starting a program".into());
        }
        let file = || dos.read_from_disk(split_word(&arguments).0, system).ok().flatten();
        match &*script::command_name(&name) {
            "if" if holds(&arguments, dos, system) => {}
            "if" | "else" => skip_branch(script),
            "endif" => {}
            "execute" => {
                let text = file()
                    .ok_or_else(|| script::cannot_run(&arguments, "the disk has no such script"))?;
                script::commands(&text).into_iter().rev().for_each(|it| script.push_front(it));
            }
            command => match script::find_program(&name, |name| dos.read_from_disk(name, system)) {
                Ok(executable) if !script::is_bcpl(&executable) => {
                    return Ok(Some(Start { executable, name, arguments }));
                }
                _ if command == "type" => {
                    let text = file().unwrap_or_default();
                    dos.console.print(&text, &mut system.output.console);
                }
                Ok(_) => system.output.notes.push(Note {
                    kind: NoteKind::Warning,
                    pc: None,
                    text: format!(
                        "The startup-sequence's \"{name}\" was passed over: {}",
                        script::IS_BCPL
                    ),
                }),
                Err(reason) => return Err(script::cannot_run(&name, &reason)),
            },
        }
    }
    Ok(None)
}

/// Only EXISTS can be true. Commands leave no warnings or errors, and there are no variables.
fn holds(condition: &str, dos: &Dos, system: &System) -> bool {
    let (mut word, mut rest) = split_word(condition);
    let is_negated = word.eq_ignore_ascii_case("not");
    if is_negated {
        (word, rest) = split_word(rest);
    }
    is_negated
        != (word.eq_ignore_ascii_case("exists") && dos.is_on_disk(split_word(rest).0, system))
}

/// Drops the commands up to and including this branch's ELSE or ENDIF.
fn skip_branch(script: &mut VecDeque<Command>) {
    let mut depth = 0;
    while let Some(command) = script.pop_front() {
        let Command::Run { name, .. } = command else { continue };
        match &*script::command_name(&name) {
            "else" | "endif" if depth == 0 => break,
            "endif" => depth -= 1,
            "if" => depth += 1,
            _ => {}
        }
    }
}
