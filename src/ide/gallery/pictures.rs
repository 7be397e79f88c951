//! Makes the gallery's pictures by running the programs, so that none can go out of date.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;
use egui::{Color32, ColorImage};
use trap15_machine::{Picture, Until, rgb};

use super::Starter;
use crate::native::disk;
use trap15_debugger::{Keep, Session};
use trap15_host::{Permissions, Sandbox};
use trap15_project::{BuildOptions, Project, Settings};

const MOMENT: Until = Until { frames: 110, instructions: 20_000_000, ..Until::NEVER };
const NARROWEST_CROP: usize = 256;
const MARGIN: usize = 14;

/// Runs starters on a thread of its own, in the order asked. `None` is one that shows nothing.
pub(super) struct Photographer {
    pub orders: Sender<(usize, Starter)>,
    pub pictures: Receiver<(usize, Option<Photo>)>,
}

pub(super) struct Photo {
    pub image: ColorImage,
    pub pixel_aspect: f32,
}

impl Photographer {
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let (orders, inbox) = mpsc::channel();
        let (outbox, pictures) = mpsc::channel();
        std::thread::spawn(move || {
            for (index, starter) in inbox {
                if outbox.send((index, photograph(&starter).ok().flatten())).is_err() {
                    break;
                }
                wake();
            }
        });
        Self { orders, pictures }
    }
}

fn photograph(starter: &Starter) -> Result<Option<Photo>> {
    let folder = tempfile::tempdir()?;
    let project = Project::open(&disk(), &starter.write_to(folder.path())?, &Settings::default())?;
    let build = Arc::new(project.build(&BuildOptions::default())?);
    let host = Sandbox::new(disk(), project.folder(), Permissions::default());
    let mut session = Session::new(build, host, Keep::Nothing)?;
    session.run(MOMENT);
    Ok(framed(session.machine().picture()))
}

/// A few lines of text on black are cut out and given a margin, so that they can be read.
fn framed(Picture { width, height, pixel_aspect, pixels }: Picture) -> Option<Photo> {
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
    (bottom > 0).then_some(Photo { image, pixel_aspect })
}
