//! A reload's replay leaves out drawing and waiting, and must end as if it had not.

use std::path::Path;

use trap15_debugger::{Job, ReloadContext, ReloadMode, Reloaded, Session, Travel, finish};
use trap15_host::{Permissions, Sandbox};
use trap15_machine::{Button, Snapshot, Until};

use crate::{Drive, Fixture, spike, start};

fn replay_on_new_build(session: &mut Session, main: &Path) -> Reloaded {
    let build = crate::build(main);
    let sandbox =
        Sandbox::new(trap15::native::disk(), build.project.folder(), Permissions::default());
    let context = ReloadContext { assets_changed: true, ..ReloadContext::default() };
    finish(session.reload(build, ReloadMode::Live, context, sandbox, &Job::unlimited())).unwrap()
}

fn state(session: &mut Session) -> Snapshot {
    session.machine().snapshot(None)
}

#[test]
fn a_fast_replay_passes_through_the_states_of_a_full_one() {
    let mut random = fastrand::Rng::with_seed(20);
    for name in [
        "bullseye/bullseye.X68",
        "bullseye/bullseye-amiga.s",
        "amiga/collect/collect.s",
        "amiga/bobs/bobs.s",
        "c64/joystick/joystick.a",
        "bullseye/bullseye-c64.a",
    ] {
        let main = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name);
        let mut session = start(&main);
        let frame = session.machine().ticks_per_frame();
        let mut states = Vec::new();
        for _ in 0..12 {
            let buttons = ["enter", "space", "left", "right", "joy-fire", "joy-up", "joy-right"];
            let button: Button = random.choice(buttons).unwrap().parse().unwrap();
            button.events(random.u8(..4) > 0).for_each(|event| session.apply(event));
            session.run(Until::clock(session.progress().clock + random.u64(frame..30 * frame)));
            let moment = Until::clock(session.progress().clock + 100);
            states.push((session.progress().clock, state(&mut session)));
            session.run(moment);
        }
        let (end, loads) = (state(&mut session), session.recording.frame_loads().complete());

        let outcome = replay_on_new_build(&mut session, &main);
        assert!(matches!(outcome, Reloaded::Replayed { stopped: None, .. }), "{name}: {outcome:?}");
        assert!(state(&mut session) == end, "{name}");
        assert_eq!(session.recording.frame_loads().complete(), loads, "{name}");
        for (clock, full) in states {
            session.back(Travel::To(clock));
            assert!(state(&mut session) == full, "{name} at {clock}");
        }
    }
}

#[test]
fn a_replay_that_stops_early_shows_its_picture() {
    let [_, amiga, c64] = spike::games(20);
    for ((name, source), from, to) in [
        (amiga, "spike:  move.w", "spike:  illegal\n move.w"),
        (c64, "spike   ldy", "spike   !byte 2\n ldy"),
    ] {
        let fixture = Fixture::named(name, &source);
        let mut session = fixture.session();
        session.run_frames(200);
        fixture.edit(from, to);
        let outcome = replay_on_new_build(&mut session, &fixture.main);
        assert!(matches!(outcome, Reloaded::Replayed { stopped: Some(_), .. }), "{name}");

        let mut full = fixture.session();
        full.run(Until::frames(200));
        assert_eq!(session.progress(), full.progress(), "{name}");
        assert!(session.machine().picture().pixels == full.machine().picture().pixels, "{name}");
    }
}
