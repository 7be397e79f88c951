//! A run that someone played, written out as a script.

use std::fmt::Write;
use std::path::Path;

use serde_json::json;
use trap15_debugger::{Session, StampedEvent};
use trap15_machine::{Button, Drive, Event, NumberedSwitch};

use super::picture;
use super::provenance::script_options;

/// How much of the console's end the script looks for.
const CONSOLE_TAIL: usize = 200;

/// A script, to be saved beside the main file, that gives the program the same input at the same
/// moments as `session` has had, and expects the screen and console that it has now.
pub fn write_play(session: &mut Session, name: &str) -> String {
    let project = &session.program().build.project;
    let main = project.main.file_name().unwrap_or_default().to_string_lossy();
    let mut choices = vec![format!("target: {}", json!(project.target))];
    choices.push(format!("dialect: {}", json!(project.dialect)));
    let settings = &project.settings;
    let optional = script_options(project).chain([("start", json!(settings.start))]);
    let pairs = [("define", &settings.defines), ("set", &settings.overrides)];
    let pairs = pairs.into_iter().filter(|(_, pairs)| !pairs.is_empty());
    let pairs = pairs.map(|(key, pairs)| (key, pairs.iter().cloned().collect()));
    for (key, value) in optional.chain(pairs).filter(|(_, value)| !value.is_null()) {
        // Rhai writes a map as JSON does, with a mark before it.
        choices.push(format!("{key}: {}{value}", if value.is_object() { "#" } else { "" }));
    }
    let mut script = format!("load({}, #{{ {} }});\n\n", literal(&main), choices.join(", "));
    _ = writeln!(script, "check({}, || {{", literal(name));

    let now = session.progress();
    // An hour's play is more than a check is usually allowed.
    _ = writeln!(script, "    limit(#{{ frames: {} }});", now.frames + 1);
    let (folder, drives) =
        (session.program().build.project.folder().to_owned(), session.machine().drives());
    let events: Vec<_> = session.recording.events().iter().cloned().collect();
    let mut events = &events[..];
    let mut clock = 0;
    while let [first, ..] = events {
        let (statement, count) = statement(first, events, &folder, &drives);
        if let Some(statement) = statement {
            if std::mem::replace(&mut clock, first.clock) != first.clock {
                _ = writeln!(script, "    run_to_tick({clock});");
            }
            _ = writeln!(script, "    {statement};");
        }
        events = &events[count..];
    }
    _ = writeln!(script, "    run_to_tick({});", now.clock);
    let console = session.recording.console();
    let tail = &console[console.ceil_char_boundary(console.len().saturating_sub(CONSOLE_TAIL))..];
    if !tail.is_empty() {
        _ = writeln!(script, "    expect_contains(console(), {});", literal(tail));
    }
    let fingerprint = picture::fingerprint(session.machine().picture());
    _ = writeln!(script, "    expect_equal(picture_hash(), \"{fingerprint}\", \"the screen\");");
    script + "});\n"
}

/// The statement for the start of `events`, and how many of them it stands for.
fn statement(
    first: &StampedEvent,
    events: &[StampedEvent],
    folder: &Path,
    drives: &[Drive],
) -> (Option<String>, usize) {
    if let Some((button, down)) = Button::of(&first.event)
        && let Some((name, _)) = Button::all().find(|&(_, other)| other == button)
    {
        let usual: Vec<_> =
            button.events(down).map(|event| StampedEvent { event, ..*first }).collect();
        if events.starts_with(&usual) {
            let verb = if down { "hold" } else { "release" };
            return (Some(format!("{verb}({})", literal(&name))), usual.len());
        }
    }
    let statement = match &first.event {
        // The host answers for itself.
        Event::HostReply(_) => None,
        Event::ReleaseAll => Some("release_all()".into()),
        Event::MouseMove { x, y } => Some(format!("move_mouse({x}, {y})")),
        Event::Switch(switch) => {
            let NumberedSwitch { control, value } = (*switch).into();
            Some(format!("set_switch({control}, {value})"))
        }
        Event::Disk { drive, disk } => drives.get(usize::from(*drive)).map(|drive| match disk {
            Some(disk) => {
                let path = Path::new(&disk.path);
                let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
                format!("insert_disk({}, {})", literal(drive.name), literal(&name))
            }
            None => format!("eject_disk({})", literal(drive.name)),
        }),
        other => Some(format!("send({})", literal(&json!(other).to_string()))),
    };
    (statement, 1)
}

/// A Rhai string.
fn literal(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' | '\n' | '\r' | '\t' => character.escape_default().to_string(),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
