//! Gives the debugger's runner this computer's threads, clock and speaker.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use trap15_debugger::{CoreTask, Cores, Engine, NextPoll, Platform, Runner, Speaker};
use trap15_host::Host;

/// How long one poll may take. The engine has its own thread, so this only decides how often long
/// work reports its progress.
pub const ENGINE_BUDGET: Duration = Duration::from_millis(40);

/// A runner whose engine has a thread of its own. `wake` is called from there, with no delay,
/// whenever there is something new to show.
pub fn threaded_runner(
    host: Arc<dyn Host>,
    wake: impl Fn(Duration) + Send + Sync + 'static,
) -> Runner {
    let (wake_engine, wakeups) = mpsc::sync_channel(1);
    // If the channel is full, a wake-up is already waiting.
    let (runner, connection) =
        Runner::connect(move || wake(Duration::ZERO), move || _ = wake_engine.try_send(()));
    thread::spawn(move || {
        let mut engine = Engine::new(connection, platform(host.clone()));
        loop {
            match engine.poll(ENGINE_BUDGET) {
                NextPoll::After(delay) => _ = wakeups.recv_timeout(delay),
                NextPoll::WhenWoken => _ = wakeups.recv(),
                NextPoll::Never => break,
            }
        }
        drop(engine);
        host.release_memory();
    });
    runner
}

pub fn speaker() -> Option<Box<dyn Speaker + Send>> {
    cfg_select! {
        feature = "sound" => { Some(Box::new(super::speaker::DeviceSpeaker::default())) }
        _ => { None }
    }
}

pub fn platform(host: Arc<dyn Host>) -> Platform {
    let speaker = speaker().map(|speaker| speaker as _);
    Platform { clock: super::clock(), cores: cores(), host, speaker }
}

pub fn cores() -> Arc<dyn Cores> {
    Arc::new(Threads)
}

struct Threads;

impl Cores for Threads {
    fn count(&self) -> usize {
        thread::available_parallelism().map_or(1, usize::from)
    }

    fn run_all(&self, tasks: Vec<CoreTask<'_>>) {
        let mut tasks = tasks.into_iter();
        let Some(own) = tasks.next() else { return };
        thread::scope(|scope| {
            tasks.for_each(|task| drop(scope.spawn(task)));
            own();
        });
    }
}
