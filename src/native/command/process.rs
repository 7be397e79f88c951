//! One run of a build command in the background, with all that it prints.

use std::io::{self, PipeReader, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// The first errors are the ones that count, so it is the end of a flood that is dropped.
const MOST_BYTES: usize = 1 << 20;
/// How long the output may stay open after the command, which may have left a server behind, and
/// how long a command is given to tidy up when it is told to end.
const GRACE: Duration = Duration::from_millis(300);

/// Dropping it ends the command, and all that this has started.
pub(super) struct Process {
    child: Child,
    printed: Receiver<Vec<u8>>,
}

impl Process {
    pub fn start(mut shell: Command) -> io::Result<Self> {
        // One pipe for both keeps the lines in their order.
        let (reader, writer) = io::pipe()?;
        shell.stdout(writer.try_clone()?).stderr(writer);
        // The tools' messages are recognised by their English words.
        shell.env("LANGUAGE", "en");
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut shell, CREATE_NO_WINDOW);
        Ok(Self { child: shell.spawn()?, printed: read_in_background(reader) })
    }

    /// `None` while it runs.
    pub fn ending(&mut self) -> Option<io::Result<ExitStatus>> {
        self.child.try_wait().transpose()
    }

    /// Ends the command if it still runs.
    pub fn into_transcript(mut self) -> String {
        self.end();
        let deadline = Instant::now() + GRACE;
        let next = || self.printed.recv_timeout(deadline.duration_since(Instant::now())).ok();
        String::from_utf8_lossy(&std::iter::from_fn(next).flatten().collect::<Vec<_>>()).into()
    }

    fn end(&mut self) {
        if self.ending().is_none() {
            end_tree(&self.child);
            self.child.wait().ok();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

fn read_in_background(mut reader: PipeReader) -> Receiver<Vec<u8>> {
    let (sender, printed) = mpsc::channel();
    thread::spawn(move || {
        let (mut buffer, mut room) = ([0; 8192], MOST_BYTES);
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            let kept = length.min(room);
            room -= kept;
            if kept > 0 {
                sender.send(buffer[..kept].to_vec()).ok();
            }
        }
    });
    printed
}

/// Politely at first, so that `make` deletes what it has half written.
#[cfg(unix)]
fn end_tree(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // The child has not been waited for, so its number cannot be another's yet.
    kill_process_group(Pid::from_child(child), Signal::TERM).ok();
    thread::sleep(GRACE);
    kill_process_group(Pid::from_child(child), Signal::KILL).ok();
}

#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

#[cfg(windows)]
fn end_tree(child: &Child) {
    use std::os::windows::process::CommandExt;
    let mut taskkill = Command::new("taskkill");
    taskkill.args(["/T", "/F", "/PID", &child.id().to_string()]).creation_flags(CREATE_NO_WINDOW);
    taskkill.output().ok();
}
