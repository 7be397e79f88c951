//! Loading, input, running and snapshots.

use std::rc::Rc;

use rhai::{Dynamic, Engine, FnPtr, INT, Map, NativeCallContext};
use trap15_debugger::Goal;
use trap15_machine::{Button, Event, NumberedSwitch, Progress, Until};
use trap15_project::read_disk;

use super::method::Preserved;
use super::places::{evaluate, place};
use super::{Returned, Shared, choices, count, define};
use crate::Failure;
use crate::guest::{End, Guest, SavedGuest};
use crate::harness::Harness;
use crate::report::Checked;

/// Long enough for a program that looks once a frame to see a press, and then its end.
const PRESS_FRAMES: INT = 3;

pub fn register(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "load", |harness| harness.load(None, Default::default()));
    define!(engine, shared, "load", |harness, name: &str| harness
        .load(Some(name), Default::default()));
    define!(engine, shared, "load", |harness, map: Map| harness.load(None, choices(&map)?));
    define!(engine, shared, "load", |harness, name: &str, map: Map| {
        harness.load(Some(name), choices(&map)?)
    });
    let harness = shared.clone();
    engine.register_fn("with_reference", move |context: NativeCallContext, name: &str, body| {
        with_reference(&harness, &context, Some(name), &Map::new(), &body)
    });
    let harness = shared.clone();
    engine.register_fn(
        "with_reference",
        move |context: NativeCallContext, name: &str, options: Map, body| {
            with_reference(&harness, &context, Some(name), &options, &body)
        },
    );
    let harness = shared.clone();
    engine.register_fn("with_solution", move |context: NativeCallContext, body| {
        with_reference(&harness, &context, None, &Map::new(), &body)
    });
    let harness = shared.clone();
    engine.register_fn("with_solution", move |context: NativeCallContext, options: Map, body| {
        with_reference(&harness, &context, None, &options, &body)
    });
    define!(engine, shared, "limit", |harness, map: Map| {
        choices(&map).map(|new| harness.timeouts.change(new))
    });
    define!(engine, shared, "snapshot", |harness| harness.snapshot());
    define!(engine, shared, "restore", |harness, saved: Rc<SavedGuest>| {
        harness.guest()?.restore(&saved)
    });
    engine.register_type_with_name::<Rc<SavedGuest>>("snapshot");
    register_input(engine, shared);
    register_running(engine, shared);
}

fn register_input(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "hold", |harness, name: &str| set_button(harness.guest()?, name, true));
    define!(engine, shared, "release", |harness, name: &str| set_button(
        harness.guest()?,
        name,
        false
    ));
    define!(engine, shared, "release_all", |harness| send(harness, Event::ReleaseAll));
    define!(engine, shared, "press", |harness, name: &str| press(harness, name, PRESS_FRAMES));
    define!(engine, shared, "press", |harness, name: &str, frames: INT| press(
        harness, name, frames
    ));
    define!(engine, shared, "type_text", |harness, text: &str| {
        harness.guest().map(|guest| guest.type_text(text))
    });
    define!(engine, shared, "move_mouse", |harness, x: INT, y: INT| {
        send(harness, Event::MouseMove { x: x as i32, y: y as i32 })
    });
    define!(engine, shared, "set_switch", |harness, control: INT, value: INT| {
        let switch = NumberedSwitch { control: control as u16, value: value as u32 }.try_into();
        switch.map_err(Failure::of_script).and_then(|it| send(harness, Event::Switch(it)))
    });
    define!(engine, shared, "insert_disk", |harness, drive: &str, name: &str| {
        change_disk(harness, drive, Some(name))
    });
    define!(engine, shared, "eject_disk", |harness, drive: &str| change_disk(harness, drive, None));
    define!(engine, shared, "send", |harness, json: &str| {
        send(harness, serde_json::from_str(json).map_err(Failure::of_script)?)
    });
}

fn register_running(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "run_frames", |harness, frames: INT| {
        run_for(harness, frames, |now, frames| Until::frames(now.frames + frames))
    });
    define!(engine, shared, "run_cycles", |harness, cycles: INT| {
        run_for(harness, cycles, |now, cycles| Until {
            cycles: now.cycles + cycles,
            ..Until::NEVER
        })
    });
    define!(engine, shared, "step", |harness, steps: INT| {
        run_for(harness, steps, |now, steps| Until {
            instructions: now.instructions + steps,
            ..Until::NEVER
        })
    });
    define!(engine, shared, "run_to_tick", |harness, tick: INT| run_for(
        harness,
        tick,
        |_, tick| { Until::clock(tick) }
    ));
    define!(engine, shared, "run_to_end", |harness| {
        harness.drive(|guest| guest.wait(&Goal::Run, End::Halted, "ended"))
    });
    define!(engine, shared, "run_to_input", |harness| {
        harness.drive(|guest| guest.wait(&Goal::Run, End::WantsInput, "asked for input"))
    });
    define!(engine, shared, "run_to", |harness, target: Dynamic| {
        harness.drive(|guest| {
            let goal = Goal::ToAddress(guest.processor().wrap(place(guest, &target)?));
            guest.wait(&goal, End::Arrived, &format!("reached {target}"))
        })
    });
    define!(engine, shared, "call_routine", |harness, routine: Dynamic| {
        harness.observe()?;
        harness.drive(|guest| call(guest, &routine, &Map::new(), None))
    });
    define!(engine, shared, "call_routine", |harness, routine: Dynamic, registers: Map| {
        harness.observe()?;
        harness.drive(|guest| call(guest, &routine, &registers, None))
    });
    define!(
        engine,
        shared,
        "call_routine",
        |harness, routine: Dynamic, registers: Map, kept: &str| {
            harness.observe()?;
            harness.drive(|guest| call(guest, &routine, &registers, Some(kept)))
        }
    );
    let harness = shared.clone();
    engine.register_fn("run_until", move |context: NativeCallContext, condition: FnPtr| {
        run_until(&harness, "met the condition", || condition.call_within_context(&context, ()))
    });
    let harness = shared.clone();
    engine.register_fn("run_until", move |condition: &str| {
        let holds = || Ok(evaluate(harness.borrow_mut().guest()?, condition)? != 0);
        run_until(&harness, &format!("had {condition}"), holds)
    });
    define!(engine, shared, "halted", |harness| Ok(harness.observe()?.is_halted));
    let totals: [(_, fn(Progress) -> _); 3] = [
        ("frames", |it| it.frames),
        ("cycles", |it| it.cycles),
        ("instructions", |it| it.instructions),
    ];
    for (name, total) in totals {
        define!(engine, shared, name, |harness| {
            Ok(total(harness.observe()?.session.progress()) as INT)
        });
    }
}

fn with_reference(
    shared: &Shared,
    context: &NativeCallContext,
    name: Option<&str>,
    options: &Map,
    body: &FnPtr,
) -> Returned<Dynamic> {
    shared.borrow_mut().begin_reference(name, choices(options)?)?;
    let result = body.call_within_context(context, ());
    Ok(shared.borrow_mut().end_reference(result)?)
}

fn send(harness: &mut Harness, event: Event) -> Checked<()> {
    harness.guest().map(|guest| guest.send(event))
}

fn change_disk(harness: &mut Harness, drive: &str, name: Option<&str>) -> Checked<()> {
    let machine = harness.guest()?.session.machine();
    let drive = machine.find_drive(Some(drive)).map_err(Failure::of_script)?;
    let description = machine.description();
    let read = |name| {
        let path = harness.loader.use_teacher_file(name)?;
        let disk = read_disk(&*harness.loader.environment.files, description, &path);
        disk.map_err(|error| Failure::of_script(format!("{error:#}")))
    };
    let disk = name.map(read).transpose()?;
    send(harness, Event::Disk { drive, disk })
}

fn set_button(guest: &mut Guest, name: &str, down: bool) -> Checked<()> {
    let button: Button = name.parse().map_err(Failure::of_script)?;
    button.events(down).for_each(|event| guest.send(event));
    Ok(())
}

fn press(harness: &mut Harness, name: &str, frames: INT) -> Checked<()> {
    let frames = count(frames)?;
    harness.drive(|guest| {
        guest.begin(&Goal::Run);
        for (down, frames) in [(true, frames), (false, PRESS_FRAMES as u64)] {
            set_button(guest, name, down)?;
            guest.run(Until::frames(guest.session.progress().frames + frames), false)?;
        }
        Ok(())
    })
}

fn run_for(harness: &mut Harness, amount: INT, until: fn(Progress, u64) -> Until) -> Checked<()> {
    let amount = count(amount)?;
    harness.drive(|guest| guest.run_for(until(guest.session.progress(), amount)))
}

/// Gives all the registers after the return, and the cycles that the call took. `kept` lists the
/// registers that the routine must preserve.
fn call(guest: &mut Guest, routine: &Dynamic, registers: &Map, kept: Option<&str>) -> Checked<Map> {
    for (name, value) in registers {
        let value = place(guest, value)?;
        guest.set_register(name, value)?;
    }
    let (routine, before) = (place(guest, routine)?, guest.session.progress().cycles);
    let kept = kept.map(|list| Preserved::prepare(guest, list, registers)).transpose()?;
    guest.call(routine)?;
    kept.map_or(Ok(()), |kept| kept.verify(guest, routine))?;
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
