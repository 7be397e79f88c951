//! The events of a run, in a list whose copies share their memory.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use trap15_machine::{Event, Ticks};

/// A copy of a log costs a pointer for each chunk, and then one for each event of its last chunk
/// when it is first added to.
const CHUNK: usize = 512;

/// An event and the moment at which the machine took it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StampedEvent {
    pub clock: Ticks,
    pub event: Event,
}

impl StampedEvent {
    /// Roughly the memory that it takes in a log.
    fn size(&self) -> usize {
        let heap = match &self.event {
            Event::HostReply(reply) => reply.heap_size(),
            Event::Poke { bytes, .. } => bytes.len(),
            Event::Disk { disk: Some(disk), .. } => disk.image.len(),
            _ => 0,
        };
        // The pointer to it, its reference counts and the allocator's header.
        size_of::<Self>() + 5 * size_of::<usize>() + heap
    }
}

/// Events in the order of their moments. A clone is cheap and copies no event.
///
/// An event keeps its index when older ones are forgotten.
#[derive(Clone, Debug, Default)]
pub struct EventLog {
    /// Each covers [`CHUNK`] indices, from a multiple of that. Forgotten events are `None`.
    chunks: VecDeque<Arc<Vec<Option<Arc<StampedEvent>>>>>,
    /// The index of the oldest event that is kept.
    start: usize,
    end: usize,
    size: usize,
}

impl EventLog {
    pub fn len(&self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &StampedEvent> {
        self.chunks.iter().flat_map(|chunk| chunk.iter()).filter_map(Option::as_deref)
    }

    /// The index that the next event will have.
    pub(super) fn end(&self) -> usize {
        self.end
    }

    /// Roughly the memory that the events take.
    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn get(&self, index: usize) -> Option<&StampedEvent> {
        let chunk = self.chunks.get((index / CHUNK).checked_sub(self.start / CHUNK)?)?;
        chunk.get(index % CHUNK)?.as_deref()
    }

    pub fn push(&mut self, stamped: StampedEvent) {
        self.size += stamped.size();
        let slot = Some(Arc::new(stamped));
        match self.chunks.back_mut().filter(|last| last.len() < CHUNK) {
            Some(last) => Arc::make_mut(last).push(slot),
            None => self.chunks.push_back(Arc::new(vec![slot])),
        }
        self.end += 1;
    }

    /// Forgets the event at `index` and all after it.
    pub fn forget_from(&mut self, index: usize) {
        while self.end > index.max(self.start)
            && let Some(last) = self.chunks.back_mut()
        {
            let forgotten = Arc::make_mut(last).pop().flatten();
            self.size -= forgotten.map_or(0, |stamped| stamped.size());
            self.chunks.pop_back_if(|last| last.is_empty());
            self.end -= 1;
        }
    }

    /// Forgets all events before the one at `index`.
    pub(super) fn forget_before(&mut self, index: usize) {
        while self.start < index.min(self.end) {
            let forgotten = Arc::make_mut(&mut self.chunks[0])[self.start % CHUNK].take();
            self.size -= forgotten.map_or(0, |stamped| stamped.size());
            self.start += 1;
            if self.start.is_multiple_of(CHUNK) {
                self.chunks.pop_front();
            }
        }
    }
}

impl FromIterator<StampedEvent> for EventLog {
    fn from_iter<I: IntoIterator<Item = StampedEvent>>(events: I) -> Self {
        let mut log = Self::default();
        events.into_iter().for_each(|stamped| log.push(stamped));
        log
    }
}

impl Serialize for EventLog {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for EventLog {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<StampedEvent>::deserialize(deserializer)?.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(clock: usize) -> StampedEvent {
        StampedEvent { clock: clock as Ticks, event: Event::Poke { address: 0, bytes: vec![0; 3] } }
    }

    #[test]
    fn a_log_holds_what_a_plain_list_would_and_its_clones_do_not_change() {
        let mut random = fastrand::Rng::with_seed(15);
        let (mut log, mut kept, mut clones) = (EventLog::default(), 0..0, Vec::new());
        for _ in 0..300 {
            // Half of the places are at the edge of a chunk.
            let anywhere = random.usize(kept.start..=kept.end);
            let edge = (anywhere / CHUNK * CHUNK).max(kept.start);
            let index = if random.bool() { anywhere } else { edge };
            match random.u8(..4) {
                0 => {
                    log.forget_from(index);
                    kept.end = index;
                }
                1 => {
                    log.forget_before(index);
                    kept.start = index;
                }
                _ => (0..random.usize(..2 * CHUNK)).for_each(|_| {
                    log.push(at(kept.end));
                    kept.end += 1;
                }),
            }
            clones.push((log.clone(), kept.clone()));
        }
        for (log, kept) in clones {
            assert!(log.iter().cloned().eq(kept.clone().map(at)));
            assert_eq!((log.end(), log.size()), (kept.end, kept.len() * at(0).size()));
            for index in kept.start.saturating_sub(2)..kept.end + 2 {
                assert_eq!(log.get(index).cloned(), kept.contains(&index).then(|| at(index)));
            }
        }
    }
}
