//! Runs small programs.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use trap15_asm::{Assembly, Dialect, MemoryFiles};
use trap15_easy68k::{Easy68k, Options};
use trap15_machine::{
    Event, Fault, HostError, HostReply, HostRequest, Key, Machine, NoteKind, Output, RequestedPane,
    Stop, Until,
};

pub const WHITE: u32 = 0xFF_FFFF;

const PRELUDE: &str = "TASK MACRO\n MOVE.B #\\1,D0\n TRAP #15\n ENDM\n ORG $1000\nSTART\n";

pub fn assemble(source: &str) -> Assembly {
    let files = MemoryFiles::new().with("test.X68", source);
    let assembly = trap15_asm::assemble(
        Path::new("test.X68"),
        &trap15_asm::Options::new(Dialect::Easy68k),
        &files,
    );
    assert!(!assembly.has_errors(), "{}", assembly.report());
    assembly
}

pub struct Rig {
    pub machine: Easy68k,
    pub assembly: Assembly,
    pub output: Output,
    pub files: HashMap<String, Vec<u8>>,
    /// Answers that come before the files are looked at.
    pub replies: VecDeque<HostReply>,
    pub requests: Vec<HostRequest>,
}

impl Rig {
    /// `statements` are parted by `|` or new lines, and labels end in a colon. `TASK n` calls a task.
    pub fn new(statements: &str) -> Self {
        let line = |statement: &str| {
            let is_label = statement.split_whitespace().next().is_some_and(|it| it.ends_with(':'));
            format!("{}{}\n", if is_label { "" } else { " " }, statement.trim())
        };
        let body: String = statements.split(['|', '\n']).map(line).collect();
        Self::from_source(&format!("{PRELUDE}{body} END START\n"))
    }

    pub fn from_source(source: &str) -> Self {
        let assembly = assemble(source);
        Self {
            machine: Easy68k::new(&assembly.program, Some(&assembly.map), Options::default()),
            assembly,
            output: Output::default(),
            files: HashMap::new(),
            replies: VecDeque::new(),
            requests: Vec::new(),
        }
    }

    /// Before anything else is done to it.
    pub fn with_options(self, options: Options) -> Self {
        Self {
            machine: Easy68k::new(&self.assembly.program, Some(&self.assembly.map), options),
            ..self
        }
    }

    pub fn run(&mut self, until: Until) -> Stop {
        loop {
            let stop = self.machine.run(until);
            self.machine.take_output(&mut self.output);
            let Stop::Host(request) = stop else { return stop };
            let reply = self.replies.pop_front().unwrap_or_else(|| self.serve(&request));
            self.requests.push(request);
            self.machine.apply(&Event::HostReply(reply));
        }
    }

    fn serve(&mut self, request: &HostRequest) -> HostReply {
        let reply = match request {
            HostRequest::ReadFile { name } => {
                self.files.get(name).map(|file| HostReply::Bytes(file[..].into()))
            }
            HostRequest::FindFile { name } => {
                self.files.get(name).map(|_| HostReply::Found { read_only: false })
            }
            HostRequest::ReadAt { name, position, length } => self.files.get(name).map(|file| {
                let rest = file.iter().skip(*position as usize);
                HostReply::Bytes(rest.take(*length as usize).copied().collect())
            }),
            HostRequest::WriteFile { name, bytes } => {
                self.files.insert(name.clone(), bytes.clone());
                Some(HostReply::Done)
            }
            HostRequest::WriteAt { name, position: position @ ..0x10_0000, bytes } => {
                self.files.get_mut(name).map(|file| {
                    let place = *position as usize..*position as usize + bytes.len();
                    file.resize(file.len().max(place.end), 0);
                    file[place].copy_from_slice(bytes);
                    HostReply::Done
                })
            }
            HostRequest::DeleteFile { name } => self.files.remove(name).map(|_| HostReply::Done),
            _ => Some(HostReply::Failed(HostError::Other)),
        };
        reply.unwrap_or(HostReply::Failed(HostError::NotFound))
    }

    /// Runs this many sixtieths of a second more.
    pub fn frames(&mut self, count: u64) -> Stop {
        self.run(Until::frames(self.machine.progress().frames + count))
    }

    #[track_caller]
    pub fn finish(mut self) -> Self {
        assert_eq!(self.frames(600), Stop::Halted);
        self
    }

    /// Goes on past a SIMHALT to the next.
    #[track_caller]
    pub fn resume(self) -> Self {
        self.with(&[Event::Resume]).finish()
    }

    #[track_caller]
    pub fn fault(&mut self) -> Fault {
        match self.frames(60) {
            Stop::Fault(fault) => fault,
            other => panic!("no fault, but {other:?}"),
        }
    }

    pub fn with(mut self, events: &[Event]) -> Self {
        self.apply(events);
        self
    }

    pub fn apply(&mut self, events: &[Event]) {
        events.iter().for_each(|event| self.machine.apply(event));
    }

    pub fn typed(self, text: &str) -> Self {
        self.with(&text.chars().map(Event::Character).collect::<Vec<_>>())
    }

    pub fn file(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(name.to_owned(), bytes.into());
        self
    }

    pub fn replying(mut self, replies: impl IntoIterator<Item = HostReply>) -> Self {
        self.replies.extend(replies);
        self
    }

    pub fn d(&self, number: usize) -> u32 {
        self.machine.register(number)
    }

    pub fn address(&self, label: &str) -> u32 {
        self.assembly.symbol(label).expect("the label exists").value
    }

    pub fn bytes(&mut self, label: &str, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.machine.peek(self.address(label), &mut bytes);
        bytes
    }

    /// As the guest writes colours.
    pub fn pixel(&mut self, x: u32, y: u32) -> u32 {
        let picture = self.machine.picture();
        picture.pixels[(y * picture.width + x) as usize] & WHITE
    }

    /// The places of the pixels of this colour.
    pub fn pixels_of(&mut self, colour: u32) -> Vec<(u32, u32)> {
        let picture = self.machine.picture();
        let matching = (0..).zip(picture.pixels).filter(|(_, pixel)| *pixel & WHITE == colour);
        matching.map(|(index, _)| (index % picture.width, index / picture.width)).collect()
    }

    /// The left, top, right and bottom of the pixels of this colour.
    pub fn bounds_of(&mut self, colour: u32) -> [u32; 4] {
        let grow = |[left, top, right, bottom]: [u32; 4], (x, y): (u32, u32)| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        };
        self.pixels_of(colour).into_iter().fold([u32::MAX, u32::MAX, 0, 0], grow)
    }

    pub fn seconds(&self) -> f64 {
        self.machine.progress().clock as f64 / self.machine.ticks_per_second() as f64
    }

    pub fn panes(&self) -> Vec<RequestedPane> {
        let pane = |kind| if let NoteKind::ShowPane(pane) = kind { Some(pane) } else { None };
        self.output.notes.iter().filter_map(|note| pane(note.kind)).collect()
    }

    pub fn notes(&self) -> Vec<&str> {
        self.output.notes.iter().map(|note| note.text.as_str()).collect()
    }
}

#[track_caller]
pub fn run(statements: &str) -> Rig {
    Rig::new(statements).finish()
}

pub fn press(key: Key) -> Event {
    Event::Key { key, down: true }
}

pub fn release(key: Key) -> Event {
    Event::Key { key, down: false }
}

/// A 16-bit WAV file.
pub fn wav(rate: u32, channels: u16, samples: &[i16]) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels, sample_rate: rate, bits_per_sample: 16, sample_format };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    samples.iter().for_each(|sample| writer.write_sample(*sample).unwrap());
    writer.finalize().unwrap();
    file.into_inner()
}
