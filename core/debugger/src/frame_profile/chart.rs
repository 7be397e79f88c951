//! One frame in full, from running it again.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use trap15_machine::{Activity, ActivityKind, Probes, Raster, Ticks, Until};

use super::cost::{Pauses, part_within};
use super::{CallTrace, Cost, Moment, Span, SpanKind};
use crate::frames::{LoadedCode, activations};
use crate::playhead::Stride;
use crate::step::CpuState;
use crate::{Job, LoadedProgram, Recording, Session, finish};

/// The run is followed for this part of a frame on either side, so that an instruction or a pass
/// of a waiting loop that lies across the frame's edge is seen whole.
const MARGIN: Ticks = 50;
/// The program counter is noted at most this often in a frame.
const MOST_POSITIONS: Ticks = 1 << 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoutineCost {
    pub routine: u32,
    pub calls: u64,
    /// Without that of the routines it called, and of interrupts.
    pub cost: Cost,
    /// When its costliest run began.
    pub costliest_at: Ticks,
}

#[derive(Clone, Debug)]
pub struct FrameChart {
    pub frame: u64,
    /// The latest frame ends at the furthest moment reached.
    pub ticks: Range<Ticks>,
    pub ticks_per_frame: Ticks,
    pub ticks_per_second: Ticks,
    pub raster: Option<Raster>,
    pub cost: Cost,
    /// The length of the longest overrun that the frame has a part in.
    pub overrun: Option<Ticks>,
    /// The spans at each depth, in order.
    pub rows: Vec<Vec<Span>>,
    /// When the processor was held or waited, in order.
    pub pauses: Vec<Activity>,
    /// What each chip did, in order.
    pub lanes: BTreeMap<ActivityKind, Vec<Activity>>,
    /// The one with the most work first. Their costs add up to the frame's.
    pub routines: Vec<RoutineCost>,
    /// When instructions began, and their addresses.
    positions: Vec<(Ticks, u32)>,
}

impl FrameChart {
    /// The instruction that was running at `clock`: when it began, and its address.
    pub fn instruction_at(&self, clock: Ticks) -> Option<(Ticks, u32)> {
        let begun = self.positions.partition_point(|&(start, _)| start <= clock);
        self.positions[..begun].last().copied()
    }
}

impl Session {
    /// `None` if the history holds nothing of that frame.
    pub fn frame_chart(&mut self, frame: u64) -> Option<Arc<FrameChart>> {
        let bounds = self.recording.frame_loads().bounds(frame)?;
        let ticks = bounds.start.clock..bounds.end.clock;
        if ticks.is_empty() || ticks.start < self.recording.start().clock {
            return None;
        }
        if self.frame_chart.as_ref().is_none_or(|chart| chart.ticks != ticks) {
            let chart = chart(&mut self.recording, &self.program, frame, bounds);
            self.frame_chart = Some(Arc::new(chart));
        }
        self.frame_chart.clone()
    }
}

fn chart(
    recording: &mut Recording,
    program: &LoadedProgram,
    frame: u64,
    bounds: Range<Moment>,
) -> FrameChart {
    let ticks = bounds.start.clock..bounds.end.clock;
    let (trace, positions) = trace(recording, program, &ticks);
    let pauses = Pauses::new(&trace.activity);
    let spans = trace.spans_within(&bounds, &pauses);
    let routines = routine_costs(&spans);
    let mut rows =
        vec![Vec::new(); spans.iter().map(|span| span.depth as usize + 1).max().unwrap_or(0)];
    spans.into_iter().for_each(|span| rows[span.depth as usize].push(span));
    let mut lanes = BTreeMap::<_, Vec<_>>::new();
    let of_chips = trace.activity.iter().filter(|it| !it.kind.is_processors());
    for activity in of_chips.filter_map(|it| part_within(it, &ticks)) {
        lanes.entry(activity.kind).or_default().push(activity);
    }
    let overrun = recording.frame_loads().overruns(ticks.clone()).map(|it| it.end - it.start).max();
    let machine = recording.machine();
    FrameChart {
        frame,
        ticks_per_frame: machine.ticks_per_frame(),
        ticks_per_second: machine.ticks_per_second(),
        raster: machine.raster(),
        cost: pauses.cost_between(bounds.start, bounds.end),
        overrun,
        rows,
        pauses: pauses.list.iter().filter_map(|it| part_within(it, &ticks)).collect(),
        lanes,
        routines,
        positions,
        ticks,
    }
}

fn trace(
    recording: &mut Recording,
    program: &LoadedProgram,
    ticks: &Range<Ticks>,
) -> (CallTrace, Vec<(Ticks, u32)>) {
    let (job, frame) = (&Job::unlimited(), recording.machine().ticks_per_frame());
    let probes = Probes { chip_activity: true, ..Probes::default() };
    finish(recording.excursion(probes, async |recording| {
        recording.seek(Until::clock(ticks.start.saturating_sub(frame / MARGIN)), job).await;
        let machine = recording.machine();
        let calls = activations(machine, program, LoadedCode::of(program).as_ref()).1;
        let (mut trace, mut before) =
            (CallTrace::new(machine, &calls, program), CpuState::of(machine));
        let mut positions = Vec::<(Ticks, u32)>::new();
        let step = |recording: &mut Recording, _: &_| {
            let (machine, activity) = recording.machine_and_activity();
            trace.after_step(machine, before, activity, program);
            let began = before.progress.clock;
            if positions.last().is_none_or(|&(last, _)| began >= last + frame / MOST_POSITIONS) {
                positions.push((began, before.position.pc));
            }
            before = CpuState::of(machine);
            true
        };
        recording
            .replay(Until::clock(ticks.end + frame / MARGIN), Stride::Instruction, job, step)
            .await;
        (trace, positions)
    }))
}

/// `spans` are in the order in which they began.
fn routine_costs(spans: &[Span]) -> Vec<RoutineCost> {
    let mut own_costs: Vec<_> = spans.iter().map(|span| span.cost).collect();
    let mut callers = Vec::<usize>::new();
    for (index, span) in spans.iter().enumerate() {
        callers.truncate(span.depth as usize);
        if let Some(&caller) = callers.last() {
            own_costs[caller] = own_costs[caller] - span.cost;
        }
        callers.push(index);
    }
    let mut routines = FxHashMap::<u32, (RoutineCost, u64)>::default();
    for (span, cost) in spans.iter().zip(own_costs) {
        let first = RoutineCost {
            routine: span.routine,
            costliest_at: span.ticks.start,
            ..RoutineCost::default()
        };
        let (routine, most_work) = routines.entry(span.routine).or_insert((first, 0));
        routine.calls += u64::from(span.kind != SpanKind::Outermost);
        routine.cost = routine.cost + cost;
        if cost.work() > *most_work {
            (routine.costliest_at, *most_work) = (span.ticks.start, cost.work());
        }
    }
    let mut routines: Vec<_> = routines.into_values().map(|(routine, _)| routine).collect();
    routines.sort_by_key(|it| (std::cmp::Reverse(it.cost.work()), it.routine));
    routines
}
