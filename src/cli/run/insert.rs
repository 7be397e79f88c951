//! `--insert`: disks that go into a drive at a given frame.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use trap15_machine::{Event, Machine};

use crate::cli::UsageError;
use crate::native::disk;
use trap15_project::read_disk;

#[derive(Clone, Debug)]
pub struct Insert {
    /// The machine's first, unless given.
    drive: Option<String>,
    /// `None` empties the drive.
    pub image: Option<PathBuf>,
    frame: u64,
}

impl FromStr for Insert {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (disk, frame) = (text.rsplit_once('@'))
            .and_then(|(disk, frame)| Some((disk, frame.parse().ok()?)))
            .ok_or("write it as [DRIVE=]IMAGE@FRAME, such as disk2.adf@500 or df1=data.adf@500")?;
        let is_drive = |name: &str| name.len() == 3 && name.ends_with(|c: char| c.is_ascii_digit());
        let (drive, image) = match disk.split_once('=') {
            Some((drive, image)) if is_drive(drive) => (Some(drive.to_owned()), image),
            _ => (None, disk),
        };
        Ok(Self { drive, image: (!image.is_empty()).then(|| image.into()), frame })
    }
}

impl Insert {
    /// Reads the image, and gives the event with its frame.
    pub fn schedule(&self, machine: &dyn Machine) -> Result<(u64, Event)> {
        let drive = machine
            .find_drive(self.drive.as_deref())
            .map_err(|reason| UsageError(format!("--insert: {reason}")))?;
        let read = |path| read_disk(&*disk(), machine.description(), path);
        let disk = self.image.as_deref().map(read).transpose()?;
        Ok((self.frame, Event::Disk { drive, disk }))
    }
}
