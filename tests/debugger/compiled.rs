//! C at source level, on a program that GCC built on another computer: `programs/list.c`.

use std::fs;

use trap15_debugger::{
    Breakpoint, Goal, Place, Reason, Session, Travel, VariableScope, c_expression_at,
};

use crate::{Drive, Fixture, start};

pub const SOURCE: &str = include_str!("programs/list.c");
pub const ELF: &[u8] = include_bytes!("programs/list.elf");

/// The fixture's main file is the source, so that its lines can be named.
fn project() -> Fixture {
    let project = Fixture::named("list.c", SOURCE);
    fs::write(project.path("list.elf"), ELF).unwrap();
    project
}

fn stopped_at(breakpoint: impl FnOnce(&Fixture) -> Breakpoint) -> (Fixture, Session) {
    let project = project();
    let mut session = start(&project.path("list.elf"));
    session.stop_at(&[breakpoint(&project)]);
    assert_eq!(session.go(Goal::Run), Reason::Breakpoint);
    session.stop_at(&[]);
    (project, session)
}

pub fn text(session: &mut Session, frame: usize, expression: &str) -> String {
    session.evaluate_in(frame, expression).map_or_else(|error| error.to_string(), |it| it.text)
}

#[test]
fn steps_go_by_line_into_over_and_out_of_calls() {
    let (project, mut session) = stopped_at(|it| it.breakpoint("total = weigh"));
    for (goal, line) in [
        (Goal::StepInto, "if (!item)"),
        (Goal::StepOver, "int rest"),
        (Goal::StepOver, "return item->weight"),
        (Goal::StepOut, "total = weigh"),
        (Goal::StepOver, "return read_at"),
    ] {
        assert_eq!(session.go(goal), Reason::Arrived);
        assert_eq!(session.line(), project.line(line), "{line}");
    }
    let before = session.progress().instructions;
    session.go(Goal::StepInstruction);
    assert_eq!(session.progress().instructions, before + 1);
    session.back(Travel::InstructionBack);
    assert_eq!(session.progress().instructions, before);
    session.back(Travel::StepBackOver);
    assert_eq!(session.line(), project.line("total = weigh"));
}

/// Steps at most so many times within compiled code, and then back through the same moments.
pub fn assert_steps_are_undone(session: &mut Session, goal: &Goal, back: &Travel, most: usize) {
    let moment = |session: &mut Session| (session.progress().clock, session.line());
    let mut stops = vec![moment(session)];
    while stops.len() <= most && session.go(goal.clone()) == Reason::Arrived {
        let pc = session.machine().pc();
        if !session.program().steps_by_line(pc) {
            break;
        }
        stops.push(moment(session));
    }
    assert!(stops.len() > 3, "{stops:?}");
    session.back(Travel::To(stops.pop().unwrap().0));
    for &stop in stops.iter().rev() {
        session.back(back.clone());
        assert_eq!(moment(session), stop, "{back:?} {stops:?}");
    }
}

#[test]
fn a_step_back_undoes_each_step() {
    for (goal, back) in [(Goal::StepInto, Travel::StepBack), (Goal::StepOver, Travel::StepBackOver)]
    {
        let (_project, mut session) = stopped_at(|it| it.breakpoint("for (int index"));
        assert_steps_are_undone(&mut session, &goal, &back, 100);
    }
}

#[test]
fn each_frame_of_a_recursion_has_its_own_variables() {
    let (_project, mut session) = stopped_at(|it| it.breakpoint("return item->weight"));
    let names: Vec<_> = session.frames().into_iter().map(|frame| frame.name).collect();
    assert_eq!(names[..4], ["weigh", "weigh", "weigh", "main"]);
    for (frame, weight) in ["7", "6", "5"].into_iter().enumerate() {
        assert_eq!(text(&mut session, frame, "item->weight"), weight);
    }
    let locals = session.variables(0, VariableScope::Locals);
    assert_eq!([&*locals[0].type_name, &*locals[1].text], ["struct Item *", "0"]);
    assert_eq!(text(&mut session, 1, "rest"), "<not available: not set yet>");
    assert_eq!(text(&mut session, 3, "item"), "there is no `item` here");
}

#[test]
fn values_are_shown_by_their_types() {
    let (_project, mut session) = stopped_at(|it| it.breakpoint("return read_at"));
    for (expression, shown) in [
        ("items[2]", "{weight = 7, colour = GREEN, is_heavy = 1, next = NULL}"),
        ("items[0].next->next - items", "2"),
        ("ratio * 3", "4.5"),
        ("ratio / 15 == 0.1f && ratio / 15 != 0.1", "1"),
        ("25e-1 + 0x1e-1", "31.5"),
        ("*title", "83 'S'"),
        ("(unsigned char)-total", "238"),
        ("sizeof items / sizeof(struct Item)", "3"),
        ("total > 17 && items[2].colour == GREEN ? -1 : 1", "-1"),
        ("total / 0", "it divides by zero"),
        ("items.size", "struct Item[3] has no `size`"),
        ("weigh(0)", "a function cannot be called from here"),
    ] {
        assert_eq!(text(&mut session, 0, expression), shown, "{expression}");
    }
    assert!(text(&mut session, 0, "title").ends_with(" \"Scales\""));
    let next = session.evaluate_in(0, "items[0].next").unwrap();
    let weight = &session.children(&next, 0..9)[0];
    assert_eq!([&*weight.expression, &*weight.text], ["items[0].next->weight", "6"]);
}

#[test]
fn a_member_leads_back_to_its_last_write() {
    let (project, mut session) = stopped_at(|it| it.breakpoint("return read_at"));
    let member = session.evaluate_in(0, "items[1].weight").unwrap();
    session.back(member.last_write().unwrap()).unwrap();
    assert_eq!(session.line(), project.line("weight = index + 5"));
    assert_eq!(text(&mut session, 0, "index"), "1");
}

#[test]
fn a_value_is_set_if_it_fits() {
    let (_project, mut session) = stopped_at(|it| it.breakpoint("total = weigh"));
    let mut set = |expression, typed| {
        let target = session.evaluate_in(0, expression).unwrap();
        session.set_value(&target, typed).map_or_else(|error| error.to_string(), |it| it.text)
    };
    assert_eq!(set("items[0].weight", "items[1].weight * -10"), "-60");
    assert_eq!(set("items[0].weight", "70000"), "70000 does not fit in short int");
    assert_eq!(set("items[2].is_heavy", "0"), "0");
    assert_eq!(set("items[0]", "1"), "items[0] cannot be changed here");
    session.go(Goal::StepOver);
    assert_eq!(text(&mut session, 0, "total"), "-47");
}

#[test]
fn a_function_breakpoint_has_a_condition_in_c() {
    let place = Place::Address { address: "weigh".into() };
    let condition = "item && item->weight == 7".into();
    let (project, mut session) = stopped_at(|_| Breakpoint { condition, ..Breakpoint::at(place) });
    assert_eq!(session.line(), project.line("if (!item)"));
    assert_eq!(text(&mut session, 0, "item - items"), "2");
}

#[test]
fn the_debuggers_own_language_stays_at_hand() {
    let program = start(&project().path("list.elf")).program().clone();
    for (text, is_c) in [
        ("total", true),
        ("items[1].weight", true),
        ("total = 5", true),
        ("total.l", false),
        ("(items+2).w", false),
        ("[items+2].w == 5", false),
        ("d0", false),
    ] {
        assert_eq!(program.reads_as_c(text), is_c, "{text}");
    }
}

#[test]
fn a_fault_has_its_frames_and_variables() {
    let project = project();
    let mut session = start(&project.path("list.elf"));
    assert!(matches!(session.go(Goal::Run), Reason::Fault(_)));
    let lines: Vec<_> = session.frames().iter().flat_map(|it| it.location.clone()).collect();
    let expected = ["return *where", "return read_at"].map(|text| project.line(text));
    assert_eq!([lines[0].line, lines[1].line], expected);
    assert_eq!(text(&mut session, 0, "where"), "0x001001");
    session.back(Travel::StepBack).unwrap();
    assert_eq!(session.line(), expected[0]);
}

#[test]
fn a_line_says_which_values_it_names() {
    let (_project, mut session) = stopped_at(|it| it.breakpoint("return item->weight"));
    let line = r#"f("total", item->weight /* total */ + rest, g(rest).total, rest); // total"#;
    let values = session.values_in_line(line).into_iter();
    let shown: Vec<_> = values.map(|it| format!("{} = {}", it.expression, it.text)).collect();
    assert_eq!(shown, ["item->weight = 7", "rest = 0"]);

    let line = "é = balls[a[i].n].x + 10u;";
    let at = |text: &str| c_expression_at(line, line.find(text).unwrap());
    assert_eq!(
        ["lls", "x", "i]", "n]", "u", "+"].map(at),
        [Some("balls"), Some("balls[a[i].n].x"), Some("i"), Some("a[i].n"), None, None]
    );
}
