//! What each part of a run wrote and reached, on a machine that can tell.

use std::ops::RangeInclusive;
use std::time::Duration;

use trap15_asm::bank::bank_of;
use trap15_cpu::footprint::{Addresses, Footprint};
use trap15_machine::{Access, Probes, Ticks, Watch};

/// The running time that one footprint covers, until they are joined. Taking a footprint costs about
/// a fiftieth of this.
const SHORTEST_PERIOD: Duration = Duration::from_millis(50);
const BUDGET: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Footprints {
    /// In order, each with the moment at which it ends and the next begins. The first begins with
    /// the history.
    parts: Vec<(Footprint, Ticks)>,
    size: usize,
    /// How often the parts have been joined in pairs, to stay within the budget.
    joins: u32,
}

impl Footprints {
    /// The running time after which the next footprint is due.
    pub fn period(&self) -> Duration {
        SHORTEST_PERIOD.saturating_mul(2_u32.saturating_pow(self.joins))
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn push(&mut self, footprint: Footprint, end: Ticks) {
        self.size += footprint.size();
        self.parts.push((footprint, end));
        if self.size > BUDGET {
            let join = |pair: &[(Footprint, Ticks)]| {
                let ((first, _), (last, end)) = (&pair[0], &pair[pair.len() - 1]);
                (first.union(last), *end)
            };
            self.parts = self.parts.chunks(2).map(join).collect();
            self.size = self.parts.iter().map(|(footprint, _)| footprint.size()).sum();
            self.joins += 1;
        }
    }

    /// Forgets what came after `clock`, but for the rest of the part that holds it.
    pub fn cut(&mut self, clock: Ticks) {
        let holder = self.parts.partition_point(|&(_, end)| end < clock);
        if let Some((_, end)) = self.parts.get_mut(holder) {
            *end = clock;
            self.size -= self.parts.drain(holder + 1..).map(|(part, _)| part.size()).sum::<usize>();
        }
    }

    /// Whether it is certain that, between these moments, none of `probes` would have been met.
    pub fn rule_out(&self, probes: &Probes, clocks: &RangeInclusive<Ticks>) -> bool {
        let holder = |clock: &Ticks| self.parts.partition_point(|(_, end)| end < clock);
        let parts = self.parts.get(holder(clocks.start())..=holder(clocks.end()));
        parts.is_some_and(|parts| !parts.iter().any(|(footprint, _)| may_meet(footprint, probes)))
    }
}

fn may_meet(footprint: &Footprint, probes: &Probes) -> bool {
    // Footprints know no banks.
    let has = |used: &Addresses, sought: &RangeInclusive<u32>| {
        let plain = |address: &u32| address & 0xFFFF;
        used.overlaps(sought)
            || (bank_of(*sought.start()).is_some()
                && used.overlaps(&(plain(sought.start())..=plain(sought.end()))))
    };
    let is_watched = |watch: &Watch| match watch {
        Watch::Memory { addresses, access: Access::Write } => has(&footprint.written, addresses),
        Watch::DisplayWrite(write) => footprint.written.overlaps(&(write.address..=write.address)),
        Watch::Memory { access: Access::Read, .. } | Watch::Pixel { .. } => true,
    };
    probes.watches.iter().any(is_watched)
        || probes.breakpoints.iter().any(|&pc| has(&footprint.reached, &(pc..=pc)))
        || !probes.beam.is_empty()
        || !probes.coprocessor.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaching(addresses: impl Iterator<Item = u32>) -> Footprint {
        Footprint { reached: addresses.map(|at| at..at + 1).collect(), ..Footprint::default() }
    }

    fn breakpoint(address: u32) -> Probes {
        Probes { breakpoints: [address].into(), ..Probes::default() }
    }

    #[test]
    fn joining_stays_in_budget_and_forgets_no_address() {
        let mut footprints = Footprints::default();
        for part in 0..300 {
            let busy = (0..5000).map(|at| 1000 + 2 * at);
            footprints.push(reaching(busy.chain([part])), Ticks::from(part + 1) * 10);
        }
        assert!(footprints.joins > 0 && footprints.size() <= BUDGET);
        for part in 0..300 {
            let middle = Ticks::from(part) * 10 + 5;
            assert!(!footprints.rule_out(&breakpoint(part), &(middle..=middle)));
        }
        assert!(footprints.rule_out(&breakpoint(0), &(100..=3000)));
    }

    #[test]
    fn nothing_is_ruled_out_past_a_cut() {
        let mut footprints = Footprints::default();
        (1..4).for_each(|part| footprints.push(Footprint::default(), part * 10));
        footprints.cut(15);
        assert!(footprints.rule_out(&breakpoint(8), &(0..=15)));
        assert!(!footprints.rule_out(&breakpoint(8), &(0..=16)));
    }
}
