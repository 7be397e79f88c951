//! Loading, input, running and snapshots.

use std::rc::Rc;

use rhai::{Dynamic, Engine, FnPtr, INT, Map, NativeCallContext};
use trap15_machine::{Button, Event, NumberedSwitch, Progress, Until};

use super::{Returned, Shared, choices, count, define, evaluate, place};
use crate::Failure;
use crate::bench::Bench;
use crate::guest::{End, Guest, Moment};
use crate::report::Checked;
use trap15_debugger::Goal;
use trap15_project::read_disk;

/// Long enough for a program that looks once a frame to see a press, and then its end.
const PRESS_FRAMES: INT = 3;

pub fn register(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "load", |bench| bench.load(None, Default::default()));
    define!(engine, shared, "load", |bench, name: &str| bench.load(Some(name), Default::default()));
    define!(engine, shared, "load", |bench, map: Map| bench.load(None, choices(&map)?));
    define!(engine, shared, "load", |bench, name: &str, map: Map| bench
        .load(Some(name), choices(&map)?));
    define!(engine, shared, "limit", |bench, map: Map| choices(&map)
        .map(|new| bench.waits.change(new)));
    define!(engine, shared, "snapshot", |bench| bench.snapshot());
    define!(engine, shared, "restore", |bench, moment: Rc<Moment>| bench
        .guest()?
        .return_to(&moment));
    engine.register_type_with_name::<Rc<Moment>>("snapshot");
    register_input(engine, shared);
    register_running(engine, shared);
}

fn register_input(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "hold", |bench, name: &str| set_button(bench.guest()?, name, true));
    define!(engine, shared, "release", |bench, name: &str| set_button(bench.guest()?, name, false));
    define!(engine, shared, "release_all", |bench| send(bench, Event::ReleaseAll));
    define!(engine, shared, "press", |bench, name: &str| press(bench, name, PRESS_FRAMES));
    define!(engine, shared, "press", |bench, name: &str, frames: INT| press(bench, name, frames));
    define!(engine, shared, "type_text", |bench, text: &str| bench
        .guest()
        .map(|it| it.type_text(text)));
    define!(engine, shared, "move_mouse", |bench, x: INT, y: INT| {
        send(bench, Event::MouseMove { x: x as i32, y: y as i32 })
    });
    define!(engine, shared, "set_switch", |bench, control: INT, value: INT| {
        let switch = NumberedSwitch { control: control as u16, value: value as u32 }.try_into();
        switch.map_err(Failure::of_script).and_then(|it| send(bench, Event::Switch(it)))
    });
    define!(engine, shared, "insert_disk", |bench, drive: &str, name: &str| {
        change_disk(bench, drive, Some(name))
    });
    define!(engine, shared, "eject_disk", |bench, drive: &str| change_disk(bench, drive, None));
    define!(engine, shared, "send", |bench, json: &str| {
        send(bench, serde_json::from_str(json).map_err(Failure::of_script)?)
    });
}

fn register_running(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "run_frames", |bench, frames: INT| {
        run_for(bench, frames, |now, frames| Until::frames(now.frames + frames))
    });
    define!(engine, shared, "run_cycles", |bench, cycles: INT| {
        run_for(bench, cycles, |now, cycles| Until { cycles: now.cycles + cycles, ..Until::NEVER })
    });
    define!(engine, shared, "step", |bench, steps: INT| {
        run_for(bench, steps, |now, steps| Until {
            instructions: now.instructions + steps,
            ..Until::NEVER
        })
    });
    define!(engine, shared, "run_to_tick", |bench, tick: INT| run_for(bench, tick, |_, tick| {
        Until::clock(tick)
    }));
    define!(engine, shared, "run_to_end", |bench| {
        bench.drive(|guest| guest.wait(&Goal::Run, End::Halted, "ended"))
    });
    define!(engine, shared, "run_to_input", |bench| {
        bench.drive(|guest| guest.wait(&Goal::Run, End::WantsInput, "asked for input"))
    });
    define!(engine, shared, "run_to", |bench, target: Dynamic| {
        bench.drive(|guest| {
            let goal = Goal::ToAddress(place(guest, &target)? & guest.processor().last_address());
            guest.wait(&goal, End::Arrived, &format!("reached {target}"))
        })
    });
    define!(engine, shared, "call_routine", |bench, routine: Dynamic| {
        bench.drive(|guest| call(guest, &routine, &Map::new()))
    });
    define!(engine, shared, "call_routine", |bench, routine: Dynamic, registers: Map| {
        bench.drive(|guest| call(guest, &routine, &registers))
    });
    let bench = shared.clone();
    engine.register_fn("run_until", move |context: NativeCallContext, condition: FnPtr| {
        run_until(&bench, "met the condition", || condition.call_within_context(&context, ()))
    });
    let bench = shared.clone();
    engine.register_fn("run_until", move |condition: &str| {
        let holds = || Ok(evaluate(bench.borrow_mut().guest()?, condition)? != 0);
        run_until(&bench, &format!("had {condition}"), holds)
    });
    define!(engine, shared, "halted", |bench| Ok(bench.guest()?.is_halted));
    let totals: [(_, fn(Progress) -> _); 3] = [
        ("frames", |it| it.frames),
        ("cycles", |it| it.cycles),
        ("instructions", |it| it.instructions),
    ];
    for (name, total) in totals {
        define!(engine, shared, name, |bench| Ok(total(bench.guest()?.session.progress()) as INT));
    }
}

fn send(bench: &mut Bench, event: Event) -> Checked<()> {
    bench.guest().map(|guest| guest.send(event))
}

fn change_disk(bench: &mut Bench, drive: &str, name: Option<&str>) -> Checked<()> {
    let read = |name| {
        let folder = bench.script.folder();
        let path = bench
            .script
            .files
            .resolve(folder, name)
            .ok()
            .and_then(|path| bench.script.files.confine(folder, &path));
        let path = path.ok_or_else(|| format!("`{name}` is not under the script's folder"))?;
        read_disk(&*bench.script.files, &path).map_err(|error| format!("{error:#}"))
    };
    let disk = name.map(read).transpose().map_err(Failure::of_script)?;
    let drive =
        bench.guest()?.session.machine().find_drive(Some(drive)).map_err(Failure::of_script)?;
    send(bench, Event::Disk { drive, disk })
}

fn set_button(guest: &mut Guest, name: &str, down: bool) -> Checked<()> {
    let button: Button = name.parse().map_err(Failure::of_script)?;
    button.events(down).for_each(|event| guest.send(event));
    Ok(())
}

fn press(bench: &mut Bench, name: &str, frames: INT) -> Checked<()> {
    let frames = count(frames)?;
    bench.drive(|guest| {
        guest.begin(&Goal::Run);
        for (down, frames) in [(true, frames), (false, PRESS_FRAMES as u64)] {
            set_button(guest, name, down)?;
            guest.run(Until::frames(guest.session.progress().frames + frames), false)?;
        }
        Ok(())
    })
}

fn run_for(bench: &mut Bench, amount: INT, until: fn(Progress, u64) -> Until) -> Checked<()> {
    let amount = count(amount)?;
    bench.drive(|guest| guest.run_for(until(guest.session.progress(), amount)))
}

/// Gives all the registers after the return, and the cycles that the call took.
fn call(guest: &mut Guest, routine: &Dynamic, registers: &Map) -> Checked<Map> {
    for (name, value) in registers {
        let value = place(guest, value)?;
        guest.set_register(name, value)?;
    }
    let (routine, before) = (place(guest, routine)?, guest.session.progress().cycles);
    guest.call(routine)?;
    let names = guest.processor().registers().iter().map(|register| register.name);
    let values = names.zip(guest.session.registers().into_iter().map(INT::from));
    let cycles = ("cycles", (guest.session.progress().cycles - before) as INT);
    Ok(values.chain([cycles]).map(|(name, value)| (name.into(), value.into())).collect())
}

/// Looks at the condition now and after each frame, and gives the number of frames that passed.
fn run_until(shared: &Shared, what: &str, holds: impl Fn() -> Returned<bool>) -> Returned<INT> {
    // A busy game spends many cycles on few frames, and this wait is measured in frames.
    let begin = |guest: &mut Guest| {
        Ok((Until::frames(guest.begin(&Goal::Run).frames), guest.session.progress().frames))
    };
    let (limit, start) = shared.borrow_mut().drive(begin)?;
    let mut end = End::TimeUp;
    while !holds()? {
        end = shared.borrow_mut().drive(|guest| {
            let now = guest.session.progress();
            if end != End::TimeUp || limit.is_reached(&now) {
                return Err(guest.gave_up(end, limit, what));
            }
            // The condition may have run the program towards a goal of its own.
            guest.session.set_goal(&Goal::Run);
            guest.run(Until { frames: now.frames + 1, ..limit }, true)
        })?;
    }
    Ok((shared.borrow_mut().guest()?.session.progress().frames.saturating_sub(start)) as INT)
}
