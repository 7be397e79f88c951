//! Makes the gallery's pictures by running the programs, so that none can go out of date.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;
use egui::{Color32, ColorImage};
use trap15_machine::{Picture, Until};

use super::Starter;
use crate::debugger::{Keep, Session};
use crate::host::{Host, Permissions};
use crate::project::{BuildOptions, Project, Settings};

const MOMENT: Until = Until { frames: 110, instructions: 20_000_000, ..Until::NEVER };
/// A screen that is blank but for a corner is cut down to that, but to no less than this width.
const NARROWEST_CROP: u32 = 256;
const CROP_MARGIN: u32 = 10;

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
    let project = Project::open(&starter.write_to(folder.path())?, &Settings::default())?;
    let build = Arc::new(project.build(&BuildOptions::default())?);
    let host = Host::new(project.folder(), Permissions::default());
    let mut session = Session::new(build, host, Keep::Nothing)?;
    session.run(MOMENT);
    Ok(cropped(session.machine().picture()))
}

fn cropped(Picture { width, height, pixel_aspect, pixels }: Picture) -> Option<Photo> {
    let background = *pixels.last()?;
    let (mut right, mut bottom) = (0, 0);
    for (row, y) in pixels.chunks(width as usize).zip(1..) {
        if let Some(x) = row.iter().rposition(|&pixel| pixel != background) {
            (right, bottom) = (right.max(x as u32 + 1), y);
        }
    }
    let needed = (right + CROP_MARGIN).max((bottom + CROP_MARGIN) * width / height);
    let kept = needed.max(NARROWEST_CROP).min(width);
    let size = [kept as usize, (kept * height / width) as usize];
    let rows = pixels
        .chunks(width as usize)
        .take(size[1])
        .map(|row| bytemuck::cast_slice(&row[..size[0]]));
    let image = ColorImage::new(size, rows.collect::<Vec<&[Color32]>>().concat());
    (bottom > 0).then_some(Photo { image, pixel_aspect })
}
