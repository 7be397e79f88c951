//! The date and time.

use crate::firmware::system::{Outcome, System};

/// There is no clock, so the date counts from power-on.
pub fn date_stamp(system: &mut System) -> Outcome {
    const TICKS_PER_SECOND: u64 = 50;
    const MINUTES_PER_DAY: u64 = 24 * 60;
    let cycles_per_tick =
        2 * u64::from(system.config.video.colour_clocks_per_second()) / TICKS_PER_SECOND;
    let ticks = system.cpu.cycles / cycles_per_tick;
    let (minutes, ticks) = (ticks / (60 * TICKS_PER_SECOND), ticks % (60 * TICKS_PER_SECOND));
    let parts = [minutes / MINUTES_PER_DAY, minutes % MINUTES_PER_DAY, ticks];
    let stamp = system.cpu.d(1);
    system.memory.write(stamp, parts.map(|part| (part as u32).to_be_bytes()).as_flattened());
    system.answer(stamp)
}
