//! Machines to run guests on, with a host that has no files, sockets or ports of the real one's.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddrV4};

use fastrand::Rng;
use trap15_amiga::{Amiga, Config, Media, Video};
use trap15_asm::format::prg::Prg;
use trap15_asm::format::{adf, d64};
use trap15_asm::{Program, Segment};
use trap15_c64::{C64, Setup, Standard};
use trap15_debugger::instruction_at;
use trap15_easy68k::Easy68k;
use trap15_machine::{
    Event, HintProbes, HostError, HostReply, HostRequest, Key, Machine, NetworkRequest, Output,
    Probes, SerialRequest, Snapshot, Stop, Until,
};
use trap15_project::Target;

use super::random_bytes;

/// Where a guest's code goes, on every machine.
pub const CODE: u32 = 0x2000;
/// Where its data goes.
pub const DATA: u32 = 0x8000;

/// A machine, and its state at a program's first instruction.
type Booted = (Box<dyn Machine>, Snapshot);

thread_local! {
    /// Booting takes longer than most runs, so each model is booted once.
    static BOOTED: RefCell<BTreeMap<(Target, bool), Booted>> = RefCell::default();
}

/// Lends a machine that stands at [`CODE`]. Its `other_model` is NTSC, and has no disk.
pub fn with_machine<T>(
    target: Target,
    other_model: bool,
    work: impl FnOnce(&mut dyn Machine) -> T,
) -> T {
    // Taken out, so that a machine that panics is not used again.
    let booted = BOOTED.with_borrow_mut(|booted| booted.remove(&(target, other_model)));
    let (mut machine, start) = booted.unwrap_or_else(|| {
        let mut machine = boot(target, other_model);
        let start = machine.snapshot(None);
        (machine, start)
    });
    let result = work(&mut *machine);
    machine.set_probes(&Probes::default());
    machine.restore(&start).unwrap();
    BOOTED.with_borrow_mut(|booted| booted.insert((target, other_model), (machine, start)));
    result
}

fn boot(target: Target, other_model: bool) -> Box<dyn Machine> {
    let (bytes, file) = (random_bytes(1, 0x8000), random_bytes(2, 2000));
    match target {
        Target::Easy68k => Box::new(Easy68k::new(
            &Program::absolute(vec![Segment { address: CODE, bytes }]),
            None,
            Default::default(),
        )),
        Target::Amiga => {
            let video = if other_model { Video::Ntsc } else { Video::Pal };
            let disk = trap15_amiga::Disk::from_adf(adf::bootable("data", &file).unwrap());
            let program =
                trap15_amiga::BootProgram::Absolute { segments: vec![(CODE, bytes)], start: CODE };
            let media = Media::Program { program, disk: disk.ok().filter(|_| !other_model) };
            Box::new(Amiga::new(Config { video, ..Config::default() }, media).unwrap())
        }
        Target::C64 => {
            let setup = Setup {
                standard: if other_model { Standard::Ntsc } else { Standard::Pal },
                disk: d64::Disk::with_program("data", &file).ok().filter(|_| !other_model),
                start: Some(CODE as u16),
                ..Setup::new(Prg { load_address: CODE as u16, data: bytes })
            };
            Box::new(C64::new(setup).unwrap())
        }
    }
}

/// A short WAV file.
pub fn sound() -> Vec<u8> {
    let header = b"RIFF\x64\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x40\x1F\0\0\0\x7D\0\0\x04\0\x10\0";
    [&header[..], b"data\x40\0\0\0", &random_bytes(3, 0x40)].concat()
}

/// Serves as a host on which every file holds `file`, and one request in eight fails.
fn reply(request: &HostRequest, file: &[u8], rng: &mut Rng) -> HostReply {
    let part = |length: usize| file[..length.min(file.len())].into();
    match request {
        _ if rng.u8(..8) == 0 => HostReply::Failed(HostError::NotFound),
        HostRequest::ReadFile { .. } => HostReply::Bytes(file.into()),
        HostRequest::ReadAt { position: 0, length, .. } => HostReply::Bytes(part(*length as usize)),
        HostRequest::ReadAt { .. } => HostReply::Bytes(part(0)),
        HostRequest::FindFile { .. } => HostReply::Found { read_only: rng.bool() },
        HostRequest::ChooseFile(_) => HostReply::Chosen(Some("chosen".into())),
        HostRequest::Serial { request: SerialRequest::Receive { length }, .. } => {
            HostReply::Bytes(part(usize::from(*length)))
        }
        HostRequest::Serial { request: SerialRequest::Send { bytes }, .. }
        | HostRequest::Network(NetworkRequest::Send { bytes, .. }) => {
            HostReply::Sent { length: bytes.len() as u32 }
        }
        HostRequest::Network(NetworkRequest::Receive { length }) => HostReply::Received {
            bytes: part(usize::from(*length)),
            from: SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1),
        },
        HostRequest::Network(NetworkRequest::Connect { .. } | NetworkRequest::LocalAddress) => {
            HostReply::Address(Ipv4Addr::LOCALHOST)
        }
        _ => HostReply::Done,
    }
}

/// Runs for about a frame, in slices with input between them. After a halt or a fault the program
/// is sent on two bytes later.
pub fn run(machine: &mut dyn Machine, file: &[u8], rng: &mut Rng) {
    const SLICES: u64 = 32;
    let pc = machine.processor().register_index("pc").unwrap();
    for _ in 0..SLICES {
        let now = machine.progress();
        let clock = now.clock + rng.u64(1..2 * machine.ticks_per_frame() / SLICES);
        match machine.run(Until { instructions: now.instructions + 1000, ..Until::clock(clock) }) {
            Stop::Host(request) => machine.apply(&Event::HostReply(reply(&request, file, rng))),
            Stop::Halted | Stop::Fault(_) => {
                machine.apply(&Event::Resume);
                machine.apply(&Event::SetRegister { index: pc, value: machine.pc() + 2 });
            }
            _ => {}
        }
        match rng.u8(..16) {
            0 => {
                machine.apply(&Event::Key { key: *rng.choice(Key::ALL).unwrap(), down: rng.bool() })
            }
            1 => machine.apply(&Event::Character(rng.char(..'\u{200}'))),
            2 => machine.apply(&Event::Character('\r')),
            3 => machine.apply(&Event::MouseMove { x: rng.i32(-9..999), y: rng.i32(-9..999) }),
            4 if rng.u8(..8) == 0 => machine.apply(&Event::Disk { drive: 0, disk: None }),
            _ => {}
        }
    }
    machine.take_output(&mut Output::default());
}

/// Runs the machine as [`run`] does, at times with the debugger's probes on and its panes open.
/// Whatever state that leaves, the machine must take it back: stepping back relies on that.
pub fn run_and_look(machine: &mut dyn Machine, rng: &mut Rng) {
    let panel = rng.choice(machine.panels()).filter(|_| rng.u8(..4) == 0);
    machine.set_probes(&Probes {
        hints: (rng.u8(..4) == 0).then(HintProbes::default),
        traces_chips: panel.is_some(),
        ..Probes::default()
    });
    run(machine, &sound(), rng);
    if let Some(panel) = panel {
        let controls: Vec<_> = panel.controls.iter().map(|control| control.initial).collect();
        machine.inspect(panel.id, &controls);
        machine.pixel_sources(rng.u32(..800), rng.u32(..600));
        machine.beam();
        let picture = machine.picture();
        assert_eq!(picture.pixels.len() as u32, picture.width * picture.height);
    }
    let pc = machine.pc();
    instruction_at(machine, pc, &|_| None);
    let snapshot = machine.snapshot(None);
    machine.restore(&snapshot).unwrap();
}
