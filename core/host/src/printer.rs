//! The guest's printer: each job is a text file in its folder.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::quota::Quota;

const END_OF_JOB: char = '\x0C';

#[derive(Default)]
pub(super) struct Printer {
    job: Option<File>,
    jobs_begun: u32,
}

impl Printer {
    /// Adds `text` to the job, and returns the files of any jobs that it begins.
    pub fn print(
        &mut self,
        text: &str,
        folder: &Path,
        quota: &mut Quota,
    ) -> Result<Vec<PathBuf>, Failure> {
        quota.charge(text.len() as u64)?;
        let cannot_write = |error| Failure::cannot_write("the printout", error);
        let mut begun = Vec::new();
        for part in text.split_inclusive(END_OF_JOB) {
            let page = part.trim_end_matches(END_OF_JOB);
            if self.job.is_none() && !page.is_empty() {
                quota.charge_new_file()?;
                begun.push(self.begin_job(folder).map_err(cannot_write)?);
            }
            if let Some(file) = &mut self.job {
                file.write_all(page.as_bytes()).map_err(cannot_write)?;
            }
            if part.ends_with(END_OF_JOB) {
                self.job = None;
            }
        }
        Ok(begun)
    }

    /// Each job takes a new name, so that no earlier printout is lost.
    fn begin_job(&mut self, folder: &Path) -> io::Result<PathBuf> {
        loop {
            self.jobs_begun += 1;
            let path = folder.join(format!("printout-{}.txt", self.jobs_begun));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => {
                    self.job = Some(created?);
                    return Ok(path);
                }
            }
        }
    }
}
