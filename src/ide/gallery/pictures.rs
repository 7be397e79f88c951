//! Makes the gallery's pictures by running the programs, so that none can go out of date.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::task::Poll;

use anyhow::Result;
use egui::{Color32, ColorImage};
use trap15_machine::{Picture, Until, rgb};

use super::Starter;
use crate::ide::host::IdeHost;
use crate::ide::task::Task;
use trap15_debugger::{Keep, Session};
use trap15_files::MemoryFileSystem;
use trap15_host::{Permissions, Sandbox};
use trap15_project::{BuildOptions, Project, Settings};

/// A program is run in this many steps of [`STEP`] before its picture is taken.
const STEPS: u64 = 55;
const STEP: Until = Until { frames: 2, instructions: 360_000, ..Until::NEVER };
const NARROWEST_CROP: usize = 256;
const MARGIN: usize = 14;

/// Runs one starter at a time, in the order asked. Each is known by the index of its card.
#[derive(Default)]
pub(super) struct Screenshots {
    queue: VecDeque<(usize, Starter)>,
    task: Option<Task<Option<(usize, Screenshot)>>>,
}

pub(super) struct Screenshot {
    pub image: ColorImage,
    pub pixel_aspect: f32,
}

impl Screenshots {
    pub fn request(&mut self, card: usize, starter: Starter) {
        self.queue.push_back((card, starter));
    }

    /// Gives a picture that has been finished, and starts on the next. A program that shows
    /// nothing gets no picture.
    pub fn poll(&mut self, host: &dyn IdeHost) -> Option<(usize, Screenshot)> {
        let finished = Task::take_finished(&mut self.task);
        if self.task.is_none() {
            self.task = self.queue.pop_front().map(|(card, starter)| run(host, card, starter));
        }
        finished?.ok()?
    }
}

fn run(host: &dyn IdeHost, card: usize, starter: Starter) -> Task<Option<(usize, Screenshot)>> {
    let (mut booted, mut step) = (None, 0);
    Task::in_steps(host, move |_| {
        let Ok(session) = booted.get_or_insert_with(|| boot(&starter)) else {
            return Poll::Ready(None);
        };
        step += 1;
        session.run(Until {
            frames: step * STEP.frames,
            instructions: step * STEP.instructions,
            ..STEP
        });
        if step < STEPS {
            return Poll::Pending;
        }
        Poll::Ready(framed(session.machine().picture()).map(|picture| (card, picture)))
    })
}

fn boot(starter: &Starter) -> Result<Session> {
    let files = MemoryFileSystem::shared();
    let main = starter.write_to(&*files, Path::new("/"))?;
    let project = Project::open(&files, &main, &Settings::default())?;
    let build = Arc::new(project.build(&BuildOptions::default())?);
    let sandbox = Sandbox::new(files, project.folder(), Permissions::default());
    Session::new(build, sandbox, Keep::Nothing)
}

/// A few lines of text on black are cut out and given a margin, so that they can be read.
fn framed(Picture { width, height, pixel_aspect, pixels }: Picture) -> Option<Screenshot> {
    let (width, height) = (width as usize, height as usize);
    let (mut right, mut bottom) = (0, 0);
    for (row, y) in pixels.chunks(width).zip(1..) {
        if let Some(x) = row.iter().rposition(|&pixel| pixel != rgb(0, 0, 0)) {
            (right, bottom) = (right.max(x + 1), y);
        }
    }
    let needed =
        (right + 2 * MARGIN).max((bottom + 2 * MARGIN) * width / height).max(NARROWEST_CROP);
    let (kept, margin) = if needed < width { (needed, MARGIN) } else { (width, 0) };
    let mut image = ColorImage::filled([kept, kept * height / width], Color32::BLACK);
    for (to, from) in image.pixels.chunks_mut(kept).skip(margin).zip(pixels.chunks(width)) {
        to[margin..].copy_from_slice(bytemuck::cast_slice(&from[..kept - margin]));
    }
    (bottom > 0).then_some(Screenshot { image, pixel_aspect })
}
