//! From a build to a machine that stands at the program's first instruction.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trap15_machine::{BootRequest, Machine};

use super::Build;

impl Build {
    pub fn boot(&self) -> Result<Box<dyn Machine>> {
        ensure!(!self.assembly.has_errors(), "the source has errors");
        self.with_boot_request(self.project.target.description().boot)
            .with_context(|| format!("cannot start {}", self.project.main.display()))
    }

    /// The firmware that Trap15 supplied, beside any ROMs of the user's, to a machine that
    /// [`Self::boot`] has just made.
    pub fn built_in_firmware(&self, machine: &mut dyn Machine) -> Vec<u8> {
        let read = self.project.target.description().built_in_firmware;
        self.with_boot_request(|request| read(request, machine)).unwrap_or_default()
    }

    fn with_boot_request<T>(&self, work: impl FnOnce(&BootRequest) -> Result<T>) -> Result<T> {
        let project = &self.project;
        // A machine tells disks apart by their paths.
        let mut options = project.settings.machine.clone();
        options.all_paths_mut().for_each(|path| *path = project.files.real_path(path));
        // ROMs are read only now, so that a program can be built without them.
        let read = |path: &Path| match self.media.get(path) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => Ok(project.files.read_limited(path)?),
        };
        work(&BootRequest {
            main: &project.main,
            format: project.format,
            assembly: &self.assembly,
            export: &|format| self.export(format),
            data: &self.data,
            start: self.chosen_start()?,
            options: &options,
            read: &read,
        })
    }
}
