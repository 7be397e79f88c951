use std::sync::Arc;

use trap15_debugger::{Goal, Reason, SavedState};
use trap15_machine::Pages;
use trap15_project::Example;

use crate::{Drive, FACTORIALS, Fixture, start};
use trap15::native::disk;

#[test]
fn a_saved_state_goes_on_as_the_run_would_have_on_every_machine() {
    let folder = tempfile::tempdir().unwrap();
    for id in ["bullseye", "amiga/game-loop", "c64/scroller"] {
        let example = Example::all().into_iter().find(|example| example.id() == id).expect(id);
        let main = example.install(&*disk(), folder.path()).unwrap();
        let (mut original, mut loaded) = (start(&main), start(&main));
        original.run_frames(10);
        let bytes = original.save_state().to_bytes().unwrap();
        loaded.load_state(&SavedState::from_bytes(&bytes).unwrap()).unwrap();
        original.run_frames(10);
        loaded.run_frames(10);
        assert!(original.machine().snapshot(None) == loaded.machine().snapshot(None), "{id}");
    }
}

#[test]
fn a_damaged_or_foreign_state_is_refused_and_the_run_is_kept() {
    let mut session = Fixture::new(FACTORIALS).session();
    let bytes = session.save_state().to_bytes().unwrap();
    let problem = |bytes: &[u8]| format!("{:#}", SavedState::from_bytes(bytes).err().unwrap());
    assert!(problem(b"hello").contains("not a Trap15 saved state"));
    assert!(problem(&bytes[..bytes.len() - 9]).contains("cut short"));
    assert!(problem(&[&bytes[..12], &[0, 99], &bytes[14..]].concat()).contains("later Trap15"));

    let foreign = Fixture::named("main.a", "* = $c000\n rts\n").session().save_state();
    assert!(session.load_state(&foreign).unwrap_err().to_string().contains("Commodore 64"));
    assert_eq!((session.go(Goal::Run), session.recording.console()), (Reason::Halted, "33"));
}

#[test]
fn a_state_that_would_swell_in_memory_is_refused() {
    let mut state = Fixture::new(FACTORIALS).session().save_state();
    state.snapshot.regions.push(Pages(vec![Arc::from([]); 1 << 18]));
    let problem = SavedState::from_bytes(&state.to_bytes().unwrap()).err().unwrap();
    assert!(format!("{problem:#}").contains("limit of 131072 items"));

    *state.snapshot.regions.last_mut().unwrap() = Pages(vec![vec![0; 1 << 20].into(); 400]);
    assert!(state.to_bytes().unwrap_err().to_string().contains("limit of 400 MB"));
}

/// Each file was saved by release 0.1.0, from the program of the same name after five frames.
/// Users have such files too: when this fails, add a migration and leave the files as they are.
#[test]
fn states_of_0_1_0_still_load_and_run() {
    for name in ["easy68k.X68", "amiga.s", "c64.a"] {
        let main = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/debugger/states/0.1.0")
            .join(name);
        let state =
            SavedState::from_bytes(&std::fs::read(main.with_extension("t15state")).unwrap());
        let (mut loaded, mut unbroken) = (start(&main), start(&main));
        assert!(loaded.load_state(&state.unwrap()).unwrap());
        loaded.run_frames(2);
        unbroken.run_frames(7);
        assert!(unbroken.value("count.w") > 0);
        assert_eq!(loaded.value("count.w"), unbroken.value("count.w"), "{name}");
    }
}

/// Release 0.2.0 saved each of these in the middle of a frame, with a sound playing and ten bytes
/// of an open file read. The Amiga's file is on a disk in DF1, and the C64's on the D64 that it was
/// started from. Both disks exist only in the states.
#[test]
fn states_of_0_2_0_go_on_with_their_sound_disk_and_open_file() {
    let folder =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/debugger/states/0.2.0");
    for name in ["easy68k.X68", "amiga.s", "c64.a"] {
        let main = folder.join(name);
        let state =
            SavedState::from_bytes(&std::fs::read(main.with_extension("t15state")).unwrap());
        let mut session = start(&main);
        session.load_state(&state.unwrap()).unwrap();
        assert_eq!(session.recording.console().to_lowercase(), "the quick ", "{name}");
        let picture = session.machine().picture().pixels.to_vec();
        session.run_frames(40);
        let console = session.recording.console().to_lowercase();
        assert!(console.starts_with("the quick brown fo"), "{name}: {console}");
        assert!(session.machine().picture().pixels != picture, "{name}");
        let output = session.take_output();
        let loud = output.sound.iter().filter(|[left, _]| left.unsigned_abs() > 500);
        assert!(loud.count() > 20_000, "{name}");
        assert_eq!(output.notes, [], "{name}");
    }
}
