//! The manual's programs do what their comments say.

use std::collections::BTreeSet;

use trap15_analysis::reference::{self, ExampleProgram};
use trap15_asm::Dialect;
use trap15_debugger::{Goal, Reason};
use trap15_project::Target;

use crate::{Drive, Fixture};

const PAGES: [&str; 4] = [
    include_str!("../../docs/addressing-modes.md"),
    include_str!("../../docs/encodings.md"),
    include_str!("../../docs/flags.md"),
    include_str!("../../docs/stack.md"),
];

/// From a comment such as `; D0.W = 5, Z = 0: some words`.
fn claims(line: &str) -> impl Iterator<Item = &str> {
    let comment = line.split_once("; ").map_or("", |(_, comment)| comment);
    comment.split(": ").next().unwrap().split(", ").filter(|claim| claim.contains(" = "))
}

/// Steps to the end. A line's claims must hold once it has run for the first time.
fn problems(ExampleProgram { file_name, source }: &ExampleProgram) -> Vec<String> {
    let project = Fixture::named(file_name, source);
    let build = crate::build(&project.main);
    if build.assembly.has_errors() {
        return vec![build.assembly.report().to_string()];
    }
    let (mut session, lines) = (crate::start_build(build), Vec::from_iter(source.lines()));
    let mut unchecked: BTreeSet<_> =
        (0..lines.len()).filter(|&index| claims(lines[index]).next().is_some()).collect();
    let (mut problems, mut end) = (Vec::new(), Reason::Arrived);
    while end == Reason::Arrived && session.progress().instructions < 1000 {
        let pc = session.machine().pc();
        let Some(location) = session.program().locate(pc) else {
            end = session.go(Goal::Run);
            break;
        };
        end = session.go(Goal::StepInto);
        let index = location.line as usize - 1;
        let is_first_time = unchecked.remove(&index);
        for claim in claims(lines[index]).filter(|_| is_first_time) {
            if session.evaluate(claim) != Ok(Some(1)) {
                problems.push(format!("{file_name}: `{claim}` does not hold"));
            }
        }
    }
    problems.extend(unchecked.iter().map(|&it| format!("{file_name} never runs {}", lines[it])));
    let ends_well = match file_name.as_str() {
        "jam.a" => matches!(end, Reason::Fault(_)),
        _ => end == Reason::Halted,
    };
    problems.extend((!ends_well).then(|| format!("{file_name} ends with {end:?}")));
    problems
}

#[test]
fn every_instruction_has_a_program_that_uses_it_and_does_what_it_says() {
    let mut found = Vec::new();
    for (target, dialect) in [(Target::Easy68k, Dialect::Easy68k), (Target::C64, Dialect::Acme)] {
        let topics = reference::topics(target, dialect);
        for topic in topics.iter().filter(|it| it.group.to_lowercase().ends_with("instructions")) {
            let name = topic.title.split(':').next().unwrap();
            let uses_it = |program: &&ExampleProgram| {
                let code = program.source.lines().flat_map(|line| line.split(';').next());
                code.flat_map(|code| code.split([' ', '.'])).any(|it| it.eq_ignore_ascii_case(name))
            };
            match topic.example.as_ref().filter(uses_it) {
                Some(program) => found.extend(problems(program)),
                None => found.push(format!("{name} has no example")),
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_programs_for_beginners_do_what_they_say() {
    let fences = PAGES.iter().flat_map(|page| page.split("```asm ").skip(1));
    let programs = fences.map(|fence| {
        let (file_name, source) = fence.split("```").next().unwrap().split_once('\n').unwrap();
        ExampleProgram { file_name: file_name.into(), source: source.into() }
    });
    let programs: Vec<_> = programs.collect();
    let found: Vec<_> = programs.iter().flat_map(problems).collect();
    assert!(programs.len() > 10 && found.is_empty(), "{found:#?}");
}
