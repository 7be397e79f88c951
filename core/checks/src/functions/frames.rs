//! What a game's frames cost.

use rhai::{Dynamic, Engine, FnPtr, INT, Map, NativeCallContext};
use trap15_debugger::FrameLoad;

use super::{Returned, Shared};
use crate::Failure;

struct Frames {
    heaviest: FrameLoad,
    percent: u64,
    /// The frame in which each overrun began.
    overruns: Vec<u64>,
}

pub fn register(engine: &mut Engine, shared: &Shared) {
    let harness = shared.clone();
    engine.register_fn(
        "frame_cost",
        move |context: NativeCallContext, body: FnPtr| -> Returned<Map> {
            let Frames { heaviest, percent, overruns } = run(&harness, &context, &body)?;
            let fields = [
                ("cycles", heaviest.cycles),
                ("percent", percent),
                ("frame", heaviest.frame),
                ("overruns", overruns.len() as u64),
            ];
            Ok(fields
                .into_iter()
                .map(|(name, value)| (name.into(), (value as INT).into()))
                .collect())
        },
    );
    let harness = shared.clone();
    engine.register_fn("expect_frame_cost", move |context: NativeCallContext, most: INT, body: FnPtr| -> Returned<()> {
        let Frames { heaviest: FrameLoad { frame, cycles, .. }, percent, overruns } = run(&harness, &context, &body)?;
        harness.borrow_mut().note_verdict()?;
        let text = match overruns.first() {
            _ if cycles as INT > most => {
                format!("frame {frame} took {cycles} cycles ({percent}% of its time), and the most allowed is {most}")
            }
            Some(frame) => format!("the work that began in frame {frame} took longer than a frame"),
            None => return Ok(()),
        };
        Err(Failure::of_program(text).into())
    });
}

/// Runs `body`, and looks at the frames that ended in it.
fn run(shared: &Shared, context: &NativeCallContext, body: &FnPtr) -> Returned<Frames> {
    let start = shared.borrow_mut().observe()?.session.progress();
    let _: Dynamic = body.call_within_context(context, ())?;
    let mut harness = shared.borrow_mut();
    let loads = harness.observe()?.session.recording.frame_loads();
    let heaviest = loads.heaviest(start.frames..loads.complete().end);
    let heaviest =
        heaviest.ok_or_else(|| Failure::of_slip("no frame ended, so none has a cost"))?;
    let overruns = loads.overruns(start.clock..u64::MAX).map(|it| loads.frame_at(it.start));
    Ok(Frames {
        percent: heaviest.work * 100 / loads.ticks_per_frame(),
        heaviest,
        overruns: overruns.collect(),
    })
}
