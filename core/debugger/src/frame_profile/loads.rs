//! The work of every frame of a run, and where it ran over.

use std::collections::VecDeque;
use std::ops::Range;

use trap15_machine::{Activity, ActivityKind, Machine, Progress, Ticks};

use super::Moment;
use super::cost::part_within;

/// Over two hours of them. Older ones are forgotten.
const MOST_FRAMES: usize = 1 << 19;
/// Work that goes on for more frames than this, as when a level is unpacked, is loading.
const LONGEST_OVERRUN: Ticks = 60;
/// After start-up or loading, a program is keeping time once it has waited in this many frames.
const FRAMES_TO_KEEP_TIME: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameLoad {
    pub frame: u64,
    /// The latest frame ends at the furthest moment reached.
    pub ticks: Range<Ticks>,
    /// The time that was not spent waiting, and its cycles.
    pub work: Ticks,
    pub cycles: u64,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    start: Moment,
    waited: u32,
    waited_cycles: u32,
}

impl Entry {
    fn new(start: Moment) -> Self {
        Self { start, waited: 0, waited_cycles: 0 }
    }
}

/// An *overrun* is work that lasts longer than a frame from one wait to the next, in a program that
/// is keeping time.
#[derive(Clone, Debug)]
pub struct FrameLoads {
    ticks_per_frame: Ticks,
    /// The number of the first entry's frame. There is always one.
    first: u64,
    entries: VecDeque<Entry>,
    end: Moment,
    overruns: VecDeque<Range<Ticks>>,
    /// The ends of the latest wait of any kind, and of the latest that ended the program's work.
    counted_to: Ticks,
    work_began: Ticks,
    /// Since start-up or loading: how many frames have had a wait, and the latest of them.
    frames_waited_in: (u32, u64),
    /// When the program first kept time.
    keeps_time_from: Option<Ticks>,
}

impl FrameLoads {
    pub(crate) fn new(machine: &dyn Machine) -> Self {
        let now = machine.progress();
        Self {
            ticks_per_frame: machine.ticks_per_frame(),
            first: now.frames,
            entries: [Entry::new(now.into())].into(),
            end: now.into(),
            overruns: VecDeque::new(),
            counted_to: now.clock,
            work_began: now.clock,
            frames_waited_in: (0, u64::MAX),
            keeps_time_from: None,
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.entries.len() * size_of::<Entry>() + self.overruns.len() * size_of::<Range<Ticks>>()
    }

    pub fn ticks_per_frame(&self) -> Ticks {
        self.ticks_per_frame
    }

    /// The numbers of the frames that are over. The one after them is in progress.
    pub fn complete(&self) -> Range<u64> {
        self.first..self.first + self.entries.len() as u64 - 1
    }

    /// The frame that holds this moment, or else the nearest.
    pub fn frame_at(&self, clock: Ticks) -> u64 {
        let begun = self.entries.partition_point(|entry| entry.start.clock <= clock);
        self.first + begun.saturating_sub(1) as u64
    }

    pub(super) fn bounds(&self, frame: u64) -> Option<Range<Moment>> {
        let index = usize::try_from(frame.checked_sub(self.first)?).ok()?;
        let start = self.entries.get(index)?.start;
        Some(start..self.entries.get(index + 1).map_or(self.end, |next| next.start))
    }

    pub fn get(&self, frame: u64) -> Option<FrameLoad> {
        let Range { start, end } = self.bounds(frame)?;
        let entry = self.entries[(frame - self.first) as usize];
        Some(FrameLoad {
            frame,
            ticks: start.clock..end.clock,
            work: (end.clock - start.clock).saturating_sub(entry.waited.into()),
            cycles: end.cycles.saturating_sub(start.cycles + u64::from(entry.waited_cycles)),
        })
    }

    /// The first of these frames that has the most work.
    pub fn heaviest(&self, frames: impl DoubleEndedIterator<Item = u64>) -> Option<FrameLoad> {
        frames.rev().filter_map(|frame| self.get(frame)).max_by_key(|load| load.work)
    }

    /// The overruns that have a part in `ticks`, in order.
    pub fn overruns(
        &self,
        ticks: Range<Ticks>,
    ) -> impl DoubleEndedIterator<Item = &Range<Ticks>> + ExactSizeIterator {
        let first = self.overruns.partition_point(|overrun| overrun.end <= ticks.start);
        let end = self.overruns.partition_point(|overrun| overrun.start < ticks.end);
        self.overruns.range(first..end.max(first))
    }

    /// The middle of the longest overrun in `ticks`, which is likely to lie in its cause.
    pub fn worst_overrun(&self, ticks: Range<Ticks>) -> Option<Ticks> {
        let longest = self.overruns(ticks).max_by_key(|overrun| overrun.end - overrun.start)?;
        Some(longest.start.midpoint(longest.end))
    }

    /// A moment of the worst frame from `start` on: that of the longest overrun, or else the one
    /// with the most work, apart from start-up and loading.
    pub fn worst(&self, start: Ticks) -> Option<Ticks> {
        let end = self.complete().end;
        // Where there is no overrun, a frame without a wait is loading, and so are its neighbours.
        let never_waits =
            |load: FrameLoad| load.frame < end && load.work == load.ticks.end - load.ticks.start;
        let is_in_play = |&frame: &u64| {
            let mut neighbours =
                (frame.saturating_sub(1)..=frame + 1).filter_map(|it| self.get(it));
            self.keeps_time_from.is_none() || !neighbours.any(never_waits)
        };
        let first = self.frame_at(self.keeps_time_from.unwrap_or(0).max(start));
        let heaviest = || Some(self.heaviest((first..end).filter(is_in_play))?.ticks.start);
        self.worst_overrun(start..Ticks::MAX).or_else(heaviest)
    }

    /// Takes the stride that the machine has just made, unless that was in the past.
    #[inline]
    pub(crate) fn record(&mut self, machine: &dyn Machine, activity: &[Activity]) {
        let now = machine.progress();
        if now.clock <= self.end.clock {
            return;
        }
        if now.frames > self.complete().end {
            self.begin_frames(machine);
        }
        self.end = now.into();
        for wait in activity.iter().filter(|it| it.kind.is_idle()) {
            if let Some(wait) = part_within(wait, &(self.counted_to..now.clock)) {
                self.add_wait(&wait);
            }
        }
    }

    fn begin_frames(&mut self, machine: &dyn Machine) {
        let now = machine.progress();
        // One long instruction or task can go through several.
        for earlier in (0..now.frames - self.complete().end).rev() {
            let start = machine.frame_start().saturating_sub(earlier * self.ticks_per_frame);
            let previous = self.entries[self.entries.len() - 1].start.clock;
            self.entries.push_back(Entry::new(Moment::just_passed(
                machine,
                start.clamp(previous, now.clock),
            )));
            if self.entries.len() > MOST_FRAMES {
                self.entries.pop_front();
                self.first += 1;
                self.overruns.pop_front_if(|overrun| overrun.start < self.entries[0].start.clock);
            }
        }
    }

    fn add_wait(&mut self, wait: &Activity) {
        let mut end = self.end.clock;
        for entry in self.entries.iter_mut().rev() {
            if let Some(part) = part_within(wait, &(entry.start.clock..end)) {
                entry.waited =
                    entry.waited.saturating_add((part.ticks.end - part.ticks.start) as u32);
                entry.waited_cycles = entry.waited_cycles.saturating_add(part.cycles as u32);
            }
            end = entry.start.clock;
            if end <= wait.ticks.start {
                break;
            }
        }
        self.counted_to = wait.ticks.end;
        if wait.kind == ActivityKind::Waiting {
            self.end_work(&wait.ticks);
        }
    }

    fn end_work(&mut self, wait: &Range<Ticks>) {
        let work = std::mem::replace(&mut self.work_began, wait.end)..wait.start;
        let (length, frame) = (work.end - work.start, self.complete().end);
        let (count, latest) = &mut self.frames_waited_in;
        if length > LONGEST_OVERRUN * self.ticks_per_frame {
            *count = 0;
        } else if *count >= FRAMES_TO_KEEP_TIME {
            self.keeps_time_from.get_or_insert(work.start);
            self.overruns.extend((length > self.ticks_per_frame).then_some(work));
        } else if std::mem::replace(latest, frame) != frame {
            *count += 1;
        }
    }

    /// Forgets what came after `now`. The frame that it cuts may be left with too little work,
    /// since it is not known which of its waits came before.
    pub(crate) fn cut(&mut self, now: Progress) {
        if now.clock >= self.end.clock {
            return;
        }
        self.entries.truncate((now.frames + 1).saturating_sub(self.first) as usize);
        match self.entries.back_mut().filter(|last| last.start.clock <= now.clock) {
            Some(last) => {
                last.waited = last.waited.min((now.clock - last.start.clock) as u32);
                last.waited_cycles =
                    last.waited_cycles.min(now.cycles.saturating_sub(last.start.cycles) as u32);
            }
            None => (self.first, self.entries) = (now.frames, [Entry::new(now.into())].into()),
        }
        while self.overruns.pop_back_if(|overrun| overrun.end > now.clock).is_some() {}
        if self.keeps_time_from.take_if(|from| *from > now.clock).is_some() {
            self.frames_waited_in.0 = 0;
        }
        (self.end, self.counted_to, self.work_began) = (now.into(), now.clock, now.clock);
    }
}
