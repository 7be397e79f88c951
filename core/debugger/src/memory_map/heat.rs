//! How often each address was used in the latest frames.

use std::ops::Range;

use rustc_hash::FxHashMap;
use trap15_cpu::disassembly::NO_SYMBOLS;
use trap15_machine::{Access, Machine, MemoryAccess, Probes, Until};

use crate::follower::{Follower, frames_ago};
use crate::playhead::Stride;
use crate::{Session, instruction_at};

/// Bounds the work for a program that runs flat out.
const MOST_INSTRUCTIONS: u64 = 150_000;

/// Reads, writes and instructions run.
pub type Counts = [u32; 3];
const READ: usize = 0;
const WRITTEN: usize = 1;
const RUN: usize = 2;

/// Bytes that were used together, in the order of their first addresses.
#[derive(Default)]
pub struct Heat(Vec<(Range<u32>, Counts)>);

impl Heat {
    pub fn all(&self) -> &[(Range<u32>, Counts)] {
        &self.0
    }

    /// The uses that begin at these addresses.
    pub fn within(&self, addresses: &Range<u32>) -> &[(Range<u32>, Counts)] {
        let index = |address| self.0.partition_point(|(bytes, _)| bytes.start < address);
        &self.0[index(addresses.start)..index(addresses.end)]
    }

    pub fn total(&self, addresses: &Range<u32>) -> Counts {
        let uses = self.within(addresses);
        [READ, WRITTEN, RUN].map(|kind| uses.iter().map(|(_, counts)| counts[kind]).sum())
    }
}

impl Session {
    pub(super) fn heat(&mut self, frames: u32) -> Heat {
        let Self { recording, followers, program, .. } = self;
        let Some(follower) = Follower::in_slot(&mut followers.for_heat, recording, program) else {
            return Heat::default();
        };
        let from = frames_ago(recording, frames);
        let instructions = recording.progress().instructions.saturating_sub(MOST_INSTRUCTIONS);
        follower.go_to(recording, from, instructions);
        follower.set_probes(&Probes { logs_accesses: true, ..Probes::default() });

        let last = program.processor().last_address();
        let mut data = FxHashMap::<(u32, u8), Counts>::default();
        let mut code = FxHashMap::<u32, u32>::default();
        let mut before = (follower.machine().pc(), follower.machine().progress().instructions);
        let mut count = |machine: &mut dyn Machine| {
            for MemoryAccess { address, bytes, access } in machine.take_accesses() {
                let kind = if access == Access::Read { READ } else { WRITTEN };
                data.entry((address & last, bytes)).or_default()[kind] += 1;
            }
            let now = (machine.pc(), machine.progress().instructions);
            let (pc, instructions) = std::mem::replace(&mut before, now);
            if now.1 > instructions {
                *code.entry(pc & last).or_default() += 1;
            }
        };
        follower.run(recording, Until::NEVER, Stride::Instruction, &mut count);
        count(follower.machine());

        let data =
            data.into_iter().map(|((at, bytes), counts)| (at..at + u32::from(bytes), counts));
        let code = code.into_iter().map(|(pc, runs)| {
            (pc..pc + instruction_at(recording.machine(), pc, NO_SYMBOLS).length, [0, 0, runs])
        });
        let mut uses: Vec<_> = data.chain(code).collect();
        uses.sort_unstable_by_key(|(bytes, _)| bytes.start);
        Heat(uses)
    }
}
