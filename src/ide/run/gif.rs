//! Records the screen as a GIF while the user plays. The encoding is done in the background.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::mpsc::{self, Sender, TryRecvError};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Result;
use trap15_debugger::{Frame, View};
use trap15_host::GifRecorder;
use trap15_machine::{Picture, Ticks};

use crate::ide::host::IdeHost;
use crate::ide::task::Task;

const IDLE_TIME: Duration = Duration::from_millis(10);
/// Pictures are left out while the encoder is this far behind, so that they cannot fill the memory.
const LONGEST_QUEUE: usize = 50;

pub struct GifRecording {
    /// Each picture comes with the time at which it appeared, and a token that counts the queue.
    pictures: Sender<(Arc<Frame>, f64, Arc<()>)>,
    queued: Arc<()>,
    file: Task<Result<Vec<u8>>>,
    last_sent: Weak<Frame>,
    clock: Ticks,
    /// The machine's time that has passed. A step into the past adds nothing.
    pub seconds: f64,
}

impl GifRecording {
    pub fn start(host: &dyn IdeHost, view: &View) -> Result<Self> {
        let (pictures, received) = mpsc::channel::<(Arc<Frame>, f64, _)>();
        let (mut slot, mut end) = (Some(GifRecorder::new()?), 0.0);
        let file = Task::with_pauses(host, move |_| {
            let Some(mut recorder) = slot.take() else { return Continue(IDLE_TIME) };
            let pause = match received.try_recv() {
                Ok((frame, seconds, _)) => {
                    let Frame { width, height, pixel_aspect, ref pixels } = *frame;
                    let picture = Picture { width, height, pixel_aspect, pixels };
                    if let Err(error) = recorder.add(picture, seconds) {
                        return Break(Err(error.into()));
                    }
                    end = seconds;
                    Duration::ZERO
                }
                Err(TryRecvError::Empty) => IDLE_TIME,
                Err(TryRecvError::Disconnected) => {
                    return Break(recorder.finish(end).map_err(Into::into));
                }
            };
            slot = Some(recorder);
            Continue(pause)
        });
        let (queued, last_sent) = Default::default();
        Ok(Self { pictures, queued, file, last_sent, clock: view.progress.clock, seconds: 0.0 })
    }

    pub fn follow(&mut self, view: &View) {
        let before = std::mem::replace(&mut self.clock, view.progress.clock);
        if view.is_running() {
            self.seconds += self.clock.saturating_sub(before) as f64 / view.ticks_per_second as f64;
        }
        let is_new = !self.last_sent.ptr_eq(&Arc::downgrade(&view.frame));
        if is_new
            && !view.frame.pixels.is_empty()
            && Arc::strong_count(&self.queued) < LONGEST_QUEUE
        {
            self.last_sent = Arc::downgrade(&view.frame);
            self.send(view.frame.clone());
        }
    }

    fn send(&self, frame: Arc<Frame>) {
        // If the encoder has failed, its task says why.
        let _ = self.pictures.send((frame, self.seconds, self.queued.clone()));
    }

    pub fn finish(self) -> Task<Result<Vec<u8>>> {
        self.last_sent.upgrade().into_iter().for_each(|frame| self.send(frame));
        self.file
    }
}
