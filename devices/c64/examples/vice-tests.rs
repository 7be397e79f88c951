//! Runs VICE's test programs, which include Wolfgang Lorenz's, and counts those that pass.
//!
//! `cargo run --release -p trap15-c64 --example vice-tests -- FOLDER [--rom FILE]... [WORD]...`
//!
//! `FOLDER` is a copy of VICE's `testprogs`. With words, only the tests whose lines in its list have
//! one of them are run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use trap15_asm::format::crt::{self, Cartridge};
use trap15_asm::format::d64::Disk;
use trap15_asm::format::picture::Picture;
use trap15_asm::format::prg::Prg;
use trap15_c64::{C64, Roms, Setup, SidModel, Standard};
use trap15_machine::{
    Access, Event, HostError, HostReply, HostRequest, Machine, Output, Probes, Stop, Until, Watch,
};

const LIST: &str = "testbench/c64-testlist.in";
/// A test ends by writing here: 0 if it has passed.
const EXIT_REGISTER: u32 = 0xD7FF;
/// The folders whose tests are about parts that Trap15 has, each under the name it is counted by.
const GROUPS: [(&str, &str); 9] = [
    ("../general/Lorenz", "Lorenz"),
    ("../general/", "General"),
    ("../C64/carts", "Cartridges"),
    ("../C64/", "General"),
    ("../CPU/", "CPU"),
    ("../CIA/", "CIA"),
    ("../interrupts/", "Interrupts"),
    ("../VICII/", "VIC-II"),
    ("../SID/", "SID 6581"),
];
/// The list's options that Trap15 can follow. A test with any other is left out.
const KNOWN_OPTIONS: [&str; 11] = [
    "cia-old",
    "sid-old",
    "sid-new",
    "vicii-pal",
    "vicii-ntsc",
    "vicii-old",
    "mountcrt",
    "mountd64",
    "expect",
    "comment",
    "warn",
];

struct Test<'a> {
    group: &'static str,
    folder: PathBuf,
    name: String,
    program: &'a str,
    compares_picture: bool,
    cycles: u64,
    options: BTreeMap<&'a str, &'a str>,
}

impl<'a> Test<'a> {
    /// `None` for a line that is no test with a verdict, or that needs other hardware.
    fn parse(line: &'a str, suite: &Path) -> Option<Self> {
        let line = line.split(",comment:").next()?;
        let [folder, program, kind, cycles, ref options @ ..] =
            line.split(',').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let options = options.iter().filter(|option| !option.is_empty());
        let options: BTreeMap<_, _> =
            options.map(|option| option.split_once(':').unwrap_or((option, ""))).collect();
        let (_, group) = GROUPS.into_iter().find(|(start, _)| folder.starts_with(start))?;
        let file = if program.is_empty() { options.get("mountcrt")? } else { program };
        let test = Self {
            group: if options.contains_key("sid-new") { "SID 8580" } else { group },
            folder: suite.join("testbench").join(folder),
            name: format!("{}/{file}", folder.trim_start_matches("../").trim_end_matches('/')),
            program,
            compares_picture: kind == "screenshot",
            cycles: cycles.parse().ok()?,
            options,
        };
        let has_hardware = test.options.keys().all(|option| KNOWN_OPTIONS.contains(option))
            && !test.cartridge().is_some_and(|it| {
                it.is_err_and(|why| matches!(why.downcast(), Ok(crt::Error::UnknownHardware(_))))
            });
        (has_hardware && ["exitcode", "screenshot"].contains(&kind)).then_some(test)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.folder.join(name)).with_context(|| format!("cannot read {name}"))
    }

    fn cartridge(&self) -> Option<Result<Cartridge>> {
        self.options.get("mountcrt").map(|name| Ok(Cartridge::read(&self.read(name)?)?))
    }

    fn boot(&self, roms: &Roms) -> Result<C64> {
        let mut setup = match self.cartridge() {
            Some(cartridge) => Setup::of_cartridge(cartridge?),
            None => Setup::new(Prg::read(&self.read(self.program)?)?),
        };
        setup.roms = roms.clone();
        if let Some(name) = self.options.get("mountd64") {
            setup.disk = Some(Disk::open(self.read(name)?)?);
        }
        if self.options.contains_key("vicii-ntsc") {
            setup.standard = Standard::Ntsc;
        }
        if self.options.contains_key("sid-new") {
            setup.sid = SidModel::Mos8580;
        }
        Ok(C64::new(setup)?)
    }

    /// Drive 8 can read the test's folder.
    fn reply(&self, request: &HostRequest) -> HostReply {
        let read =
            |name: &str| Path::new(name).file_name().and_then(|it| self.read(it.to_str()?).ok());
        let reply = match request {
            HostRequest::FindFile { name } => {
                read(name).map(|_| HostReply::Found { read_only: true })
            }
            HostRequest::ReadAt { name, .. } => read(name).map(|it| HostReply::Bytes(it.into())),
            _ => None,
        };
        reply.unwrap_or(HostReply::Failed(HostError::NotFound))
    }

    /// Gives the exit code, or `None` at the limit of time.
    fn run(&self, machine: &mut C64) -> Result<Option<u8>> {
        let watch =
            Watch::Memory { addresses: EXIT_REGISTER..=EXIT_REGISTER, access: Access::Write };
        machine.set_probes(&Probes { watches: vec![watch], ..Probes::default() });
        while machine.progress().clock < self.cycles {
            let second = machine.progress().clock + machine.ticks_per_second();
            match machine.run(Until::clock(second.min(self.cycles))) {
                Stop::Watch { .. } if sees_chips(machine) => {
                    return Ok(Some(byte(machine, EXIT_REGISTER)));
                }
                Stop::Host(request) => machine.apply(&Event::HostReply(self.reply(&request))),
                Stop::Halted => machine.apply(&Event::Resume),
                Stop::Fault(fault) if fault.title.contains("jammed") => return Ok(None),
                Stop::Fault(fault) => bail!("{}", fault.title),
                _ => machine.take_output(&mut Output::default()),
            }
        }
        Ok(None)
    }

    fn check(&self, roms: &Roms) -> Result<()> {
        let mut machine = self.boot(roms)?;
        let code = self.run(&mut machine)?;
        match (self.options.get("expect").copied(), code) {
            _ if self.compares_picture => self.compare_picture(&mut machine),
            (None, Some(0)) | (Some("timeout"), None) | (Some("error"), Some(1..)) => Ok(()),
            (_, Some(code)) => bail!("exit code ${code:02X}"),
            (_, None) => bail!("no exit code"),
        }
    }

    /// The references have other palettes, so each of their colours must stand for one of ours.
    fn compare_picture(&self, machine: &mut C64) -> Result<()> {
        let file = self.name.rsplit('/').next().unwrap_or_default();
        let own = format!("references/{file}-ntsc.png");
        let own = self.read(&own).ok().filter(|_| self.options.contains_key("vicii-ntsc"));
        let reference = own.map_or_else(|| self.read(&format!("references/{file}.png")), Ok)?;
        let reference = Picture::read(&reference)?;
        let (width, height, colours) = (reference.width, reference.height, reference.colours());
        let picture = machine.picture();
        if (width, height) != (picture.width as usize, picture.height as usize) {
            bail!("the reference has {width} by {height} pixels");
        }
        let (mut ours, mut theirs) = (BTreeMap::new(), BTreeMap::new());
        let differing = colours.iter().zip(picture.pixels).filter(|&(their, our)| {
            *ours.entry(their).or_insert(our) != our || *theirs.entry(our).or_insert(their) != their
        });
        match differing.count() {
            0 => Ok(()),
            count => bail!("{count} pixels differ"),
        }
    }
}

fn byte(machine: &mut C64, address: u32) -> u8 {
    let mut byte = [0];
    machine.peek(address, &mut byte);
    byte[0]
}

/// Whether the exit register is switched in, and not the RAM under it.
fn sees_chips(machine: &mut C64) -> bool {
    let port = byte(machine, 1);
    let is_ultimax = machine.banks().resolve(0xFFFF) != 0xFFFF;
    is_ultimax || (port & 4 != 0 && port & 3 != 0)
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let suite = PathBuf::from(arguments.next().context("give the folder of VICE's testprogs")?);
    let (mut roms, mut words) = (Roms::default(), Vec::new());
    while let Some(argument) = arguments.next() {
        if argument == "--rom" {
            let path = arguments.next().context("--rom needs a file")?;
            roms.add(&fs::read(&path).with_context(|| format!("cannot read {path}"))?)?;
        } else {
            words.push(argument);
        }
    }
    let list =
        fs::read(suite.join(LIST)).with_context(|| format!("{} has no {LIST}", suite.display()))?;
    let list = String::from_utf8_lossy(&list);
    let lines =
        list.lines().filter(|line| words.is_empty() || words.iter().any(|it| line.contains(it)));

    let mut counts = BTreeMap::<_, (u32, u32)>::new();
    for test in lines.filter_map(|line| Test::parse(line, &suite)) {
        let (passed, all) = counts.entry((test.group, test.compares_picture)).or_default();
        *all += 1;
        match test.check(&roms) {
            Ok(()) => *passed += 1,
            Err(why) => println!("{}: {}: {why:#}", test.group, test.name),
        }
    }
    println!();
    for ((group, compares_picture), (passed, all)) in counts {
        let kind = if compares_picture { "pictures" } else { "tests" };
        println!("{group}: {passed} of {all} {kind} pass");
    }
    Ok(())
}
