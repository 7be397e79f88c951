//! The guest's printer: each job is a text file in its folder.

use std::io;
use std::path::PathBuf;

use trap15_files::FolderAccess;

use crate::HostFailure;
use crate::quota::Quota;

const END_OF_JOB: char = '\x0C';

#[derive(Default)]
pub(super) struct Printer {
    /// The file being printed to, and its length.
    job: Option<(PathBuf, u64)>,
    jobs_begun: u32,
}

impl Printer {
    /// Adds `text` to the job, and returns the files of any jobs that it begins.
    pub fn print(
        &mut self,
        text: &str,
        access: &FolderAccess,
        quota: &mut Quota,
    ) -> Result<Vec<PathBuf>, HostFailure> {
        let mut begun = Vec::new();
        for part in text.split_inclusive(END_OF_JOB) {
            let page = part.trim_end_matches(END_OF_JOB).as_bytes();
            if !page.is_empty() {
                let old_len = self.job.as_ref().map(|(_, len)| *len);
                let new_len = old_len.unwrap_or(0) + page.len() as u64;
                let path = quota.resize(old_len, Some(new_len), || {
                    let appended = self.append(page, access);
                    appended.map_err(|error| HostFailure::cannot_write("the printout", error))
                })?;
                begun.extend(old_len.is_none().then(|| path.clone()));
                self.job = Some((path, new_len));
            }
            if part.ends_with(END_OF_JOB) {
                self.job = None;
            }
        }
        Ok(begun)
    }

    fn append(&mut self, page: &[u8], access: &FolderAccess) -> io::Result<PathBuf> {
        let (path, len) = match self.job.take() {
            Some(job) => job,
            None => (self.create_file(access)?, 0),
        };
        // The guest may have deleted or shortened the file, and a gap would escape the quota.
        let len = len.min(access.files().metadata(&path)?.len);
        access.files().write_at(&path, len, page)?;
        Ok(path)
    }

    /// Each job takes a new name, so that no earlier printout is lost.
    fn create_file(&mut self, access: &FolderAccess) -> io::Result<PathBuf> {
        loop {
            self.jobs_begun += 1;
            let path = access.folder().join(format!("printout-{}.txt", self.jobs_begun));
            match access.files().create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return created.map(|()| path),
            }
        }
    }
}
