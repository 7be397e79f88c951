//! A search of the past leaves stretches out and shares the rest among the cores. It must find just
//! what a run forwards does.

use trap15_debugger::{Breakpoint, Goal, Place, Reason, Session, Travel};
use trap15_machine::{Event, Probes, Stop, Ticks, Until, Watch};
use trap15_project::{Example, Target};

use crate::{Drive, Fixture, build, start};
use trap15::native::disk;

/// Works for long beside its variables, and now and then does something rare: a store that changes
/// nothing, one that is undone at once, a write by a task, a store into code and a large fill.
const RARE_EVENTS: &str = " org $1000
start moveq #0,d6
round move.l #900000,d7
spin addq.l #1,busy
 subq.l #1,d7
 bne spin
 addq.w #1,d6
 move.w d6,d5
 and.w #15,d5
 cmp.w #2,d5
 bne.s not_same
keep move.w same,same
not_same cmp.w #5,d5
 bne.s not_undone
flip not.b undone
 not.b undone
not_undone cmp.w #7,d5
 bne.s not_task
 moveq #2,d0
 lea typed,a1
ask trap #15
not_task cmp.w #9,d5
 bne.s not_code
 move.w d6,patched+2
patched move.w #0,d4
not_code cmp.w #12,d5
 bne.s onward
 lea $20000,a0
 move.w #19999,d0
fill clr.w (a0)+
 dbra d0,fill
onward cmp.w #36,d6
 bne round
 simhalt
never nop
busy dc.l 0
same dc.w 0
undone dc.b 0
unwritten dc.b 0
typed ds.b 82
 end start
";

fn write_to(address: &str) -> Breakpoint {
    Breakpoint::at(Place::Memory { address: address.into(), length: 1, read: false, write: true })
}

fn arrival_at(address: &str) -> Breakpoint {
    Breakpoint::at(Place::Address { address: address.into() })
}

fn run_to_the_end(session: &mut Session) {
    while session.run(Until::frames(session.progress().frames + 20)) != Reason::Halted {
        "x\r".chars().for_each(|character| session.apply(Event::Character(character)));
    }
}

/// The moments of the hits, met by replaying the whole history forwards.
fn hits_forwards(session: &mut Session) -> Vec<Ticks> {
    let (end, mut hits) = (session.recording.head().clock, Vec::new());
    session.back(Travel::To(0));
    session.set_goal(&Goal::Run);
    while !matches!(session.run(Until::clock(end)), Reason::Reached | Reason::Halted) {
        hits.push(session.progress().clock);
    }
    hits
}

fn hits_backwards(session: &mut Session) -> Vec<Ticks> {
    session.back(Travel::To(session.recording.head().clock));
    let back = || session.back(Travel::RunBack).map(|_| session.progress().clock);
    let mut hits: Vec<_> = std::iter::from_fn(back).collect();
    hits.reverse();
    hits
}

#[test]
fn running_backwards_meets_the_hits_that_running_forwards_does() {
    let mut session = Fixture::new(RARE_EVENTS).session();
    run_to_the_end(&mut session);
    // A second life, in which the rare things happen at other times.
    session.back(Travel::To(session.progress().clock / 2));
    session.apply(Event::SetRegister { index: 6, value: 13 });
    run_to_the_end(&mut session);
    for breakpoints in [
        &["same", "typed", "$29C3F", "unwritten"].map(write_to)[..],
        &["undone", "patched+3"].map(write_to),
        &["keep", "ask+2", "never"].map(arrival_at),
        &["patched", "flip"].map(arrival_at),
    ] {
        session.stop_at(breakpoints);
        let backwards = hits_backwards(&mut session);
        assert!(backwards.len() >= 4, "{breakpoints:?}");
        assert_eq!(backwards, hits_forwards(&mut session), "{breakpoints:?}");
    }
}

/// Stops a machine at random places, and checks each stop against the footprint of a machine that
/// ran the same stretch with no probes.
#[test]
fn a_footprint_holds_every_place_where_a_probe_could_stop() {
    let folder = tempfile::tempdir().unwrap();
    let examples = Example::all().into_iter().filter(|example| example.target == Target::Easy68k);
    let (mut random, mut stops) = (fastrand::Rng::with_seed(9), 0);
    for example in examples {
        let build = build(&example.install(&*disk(), folder.path()).unwrap());
        let [mut free, mut probed] = [(); 2].map(|()| build.boot().unwrap());
        let all_writes =
            Watch::Memory { addresses: 0..=0xFF_FFFF, access: trap15_machine::Access::Write };
        probed.set_probes(&Probes { watches: vec![all_writes], ..Probes::default() });
        assert!(free.take_footprint().is_none());
        for _ in 0..20 {
            let instructions = free.progress().instructions + random.u64(1..3000);
            let until = Until { instructions, frames: free.progress().frames + 2, ..Until::NEVER };
            let mut stop = free.run(until);
            let (footprint, end) = (free.take_footprint().unwrap(), free.progress());
            while probed.progress().clock < end.clock {
                let instructions = probed.progress().instructions + 1;
                let step = Until { instructions, ..Until::clock(end.clock) };
                if let Stop::Watch { address, .. } = probed.run(step) {
                    assert!(footprint.written.overlaps(&(address..=address)), "{address:X}");
                    stops += 1;
                }
                assert!(footprint.reached.overlaps(&(probed.pc()..=probed.pc())));
            }
            if let Stop::Host(_) = stop {
                let refusal =
                    trap15_machine::HostReply::Failed(trap15_machine::HostError::NotFound);
                free.apply(&Event::HostReply(refusal.clone()));
                probed.apply(&Event::HostReply(refusal));
                stop = Stop::Reached;
            }
            if stop != Stop::Reached {
                break;
            }
        }
    }
    assert!(stops > 1000);
}

/// These machines leave nothing out, so a search to the start takes the other cores too.
#[test]
fn the_amiga_and_the_c64_find_each_hit_far_back() {
    let amiga = "start moveq #3,d6
round move.l #200000,d7
spin subq.l #1,d7
 bne.s spin
rare dbra d6,round
forever bra.s forever
";
    let c64 = "* = $c000
start lda #4
round ldx #40
  stx $fb
spin dex
  bne spin
  dey
  bne spin
  dec $fb
  bne spin
rare sec
  sbc #1
  bne round
forever jmp forever
";
    for (name, source, frames) in [("main.s", amiga, 400), ("main.a", c64, 3000)] {
        let project = Fixture::named(name, source);
        let target = if name == "main.s" { "amiga" } else { "c64" };
        std::fs::write(project.path("trap15.toml"), format!("target = \"{target}\"\n")).unwrap();
        let mut session = start(&project.main);
        session.run_frames(frames);
        session.stop_at(&[arrival_at("rare")]);
        let backwards = hits_backwards(&mut session);
        assert_eq!((backwards.len(), &backwards), (4, &hits_forwards(&mut session)), "{name}");
    }
}
