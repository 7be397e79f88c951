//! Running on to a distant moment, with nobody watching on the way.

use std::time::Duration;

use trap15_machine::{FRAMES_TO_REDRAW, Stop, Ticks, Until};

use super::{Keep, Recording};
use crate::Job;

/// The gap between checkpoints is at least the remaining way divided by this. Denser ones would be
/// thinned out again before the user could need them.
const CHECKPOINTS_ON_THE_WAY: Ticks = 150;

impl Recording {
    /// As [`Self::run_slice`], for a run that is neither shown nor heard before `destination`. Only
    /// the frames before that, and before each checkpoint, are drawn. Call
    /// [`Self::end_fast_forward`] afterwards.
    pub(crate) fn fast_forward(&mut self, until: Until, destination: Ticks) -> Stop {
        let (now, frame) = (self.progress().clock, self.machine().ticks_per_frame());
        let last = self.history.last_where(|earlier| earlier.clock <= now);
        let (gap, way) =
            (now - last.map_or(0, |last| last.progress.clock), destination.saturating_sub(now));
        if gap < way / CHECKPOINTS_ON_THE_WAY {
            self.work_since_checkpoint = Duration::ZERO;
        }
        // Without checkpoints, a run that stopped early could not be drawn again.
        let is_unseen = matches!(self.keep, Keep::Everything(_))
            && !self.is_checkpoint_due()
            && way > (FRAMES_TO_REDRAW + 1) * frame;
        self.machine().set_unseen(is_unseen);
        self.redrawn_at = if is_unseen {
            Ticks::MAX
        } else {
            self.redrawn_at.min(now + FRAMES_TO_REDRAW * frame)
        };
        let stop = self.run_slice(until);
        self.collect_output();
        self.output.sound.clear();
        stop
    }

    /// If the run has stopped short of its destination, this draws its picture.
    pub(crate) async fn end_fast_forward(&mut self, job: &Job) {
        self.machine().set_unseen(false);
        let now = self.progress().clock;
        if now < std::mem::take(&mut self.redrawn_at) {
            self.seek(Until::clock(now), job).await;
        }
    }
}
