//! Files. The result is in D0.W.

use trap15_machine::{DialogPurpose, FileDialog, HostError, HostReply, HostRequest, NoteKind};

use super::arguments::{TaskResult, fits_memory};
use crate::files::{OpenFile, OpenFiles, READ_AHEAD};
use crate::state::Easy68k;
use crate::text;

const DIALOG_BUFFER: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Success = 0,
    EndOfFile = 1,
    Error = 2,
    ReadOnly = 3,
}

impl From<&HostReply> for Status {
    fn from(reply: &HostReply) -> Self {
        match reply {
            HostReply::Done | HostReply::Found { read_only: false } => Self::Success,
            HostReply::Found { read_only: true } => Self::ReadOnly,
            _ => Self::Error,
        }
    }
}

impl Easy68k {
    fn report(&mut self, status: Status) -> TaskResult {
        self.set_word(0, status as u16);
        Ok(())
    }

    fn report_open(&mut self, is_open: bool) {
        self.set_word(0, if is_open { Status::Success } else { Status::Error } as u16);
    }

    pub(super) fn close_all_files(&mut self) {
        self.state.files = OpenFiles::default();
        self.report_open(true);
    }

    pub(super) fn close_file(&mut self) {
        let id = self.d(1) as usize;
        let closed = self.state.files.0.get_mut(id).and_then(Option::take);
        self.report_open(closed.is_some());
    }

    pub(super) fn seek(&mut self) {
        let (id, position) = (self.d(1), self.d(2));
        let file = self.state.files.get(id).filter(|_| position as i32 >= 0);
        let moved = file.map(|file| (file.position, file.has_met_end) = (position, false));
        self.report_open(moved.is_some());
    }

    pub(super) fn open_file(&mut self) -> TaskResult {
        self.open(|name| HostRequest::FindFile { name })
    }

    pub(super) fn create_file(&mut self) -> TaskResult {
        self.open(|name| HostRequest::WriteFile { name, bytes: Vec::new() })
    }

    fn open(&mut self, request: fn(String) -> HostRequest) -> TaskResult {
        let name = self.read_name(self.a(1))?;
        let Some(id) = self.state.files.free_id() else {
            self.note(NoteKind::Warning, format!("`{name}` did not open: eight files are open."));
            self.set_long(1, u32::MAX);
            return self.report(Status::Error);
        };
        let reply = self.ask_about_file(&name, request(name.clone()))?;
        if reply == HostReply::Failed(HostError::NotFound) {
            self.note(NoteKind::Information, format!("The file `{name}` was not found."));
        }
        let status = Status::from(&reply);
        self.state.files.0[id] = (status != Status::Error).then(|| OpenFile::new(name));
        self.set_long(1, if status == Status::Error { u32::MAX } else { id as u32 });
        self.report(status)
    }

    /// Asks the host, and forgets what is known of the file if that changed it.
    fn ask_about_file(&mut self, name: &str, request: HostRequest) -> TaskResult<HostReply> {
        let changes_file = request.has_effects();
        let reply = self.ask_host(request)?;
        if changes_file {
            self.state.files.forget_blocks(name);
            self.mixer.forget_file(name);
        }
        Ok(reply)
    }

    /// A copy of the file in D1, if it is open and the buffer at A1 has room for D2 bytes.
    fn file_for_transfer(&mut self) -> Option<OpenFile> {
        let (id, fits) = (self.d(1), fits_memory(self.a(1), self.d(2)));
        self.state.files.get(id).filter(|_| fits).cloned()
    }

    pub(super) fn read_file(&mut self) -> TaskResult {
        let Some(mut file) = self.file_for_transfer() else { return self.report(Status::Error) };
        let (buffer, count) = (self.a(1), self.d(2));
        if self.touches_rom(buffer, count as usize) {
            return Ok(());
        }
        if count == 0 {
            return self.report(if file.has_met_end { Status::EndOfFile } else { Status::Error });
        }
        if file.buffered(count).is_none() {
            let (name, length) = (file.name.clone(), count.max(READ_AHEAD));
            match self.ask_host(HostRequest::ReadAt {
                name,
                position: file.position.into(),
                length,
            })? {
                HostReply::Bytes(block) => file.fill(block, length),
                _ => return self.report(Status::Error),
            }
        }
        let bytes = file.buffered(count).unwrap_or_default();
        self.write_bytes(buffer, bytes)?;
        let length = bytes.len() as u32;
        file.has_met_end = length < count;
        self.advance(file, length);
        if length == 0 {
            return self.report(Status::EndOfFile);
        }
        self.set_long(2, length);
        self.report(Status::Success)
    }

    pub(super) fn write_file(&mut self) -> TaskResult {
        let Some(file) = self.file_for_transfer() else { return self.report(Status::Error) };
        let (name, position, length) = (file.name.clone(), file.position.into(), self.d(2));
        let bytes = self.read_bytes(self.a(1), length as usize)?;
        let reply =
            self.ask_about_file(&file.name, HostRequest::WriteAt { name, position, bytes })?;
        let id = self.d(1);
        if let Some(file) = self.state.files.get(id).filter(|_| reply == HostReply::Done).cloned() {
            self.advance(file, length);
        }
        self.report(Status::from(&reply))
    }

    /// Puts the file back under its ID in D1, this many bytes further on.
    fn advance(&mut self, mut file: OpenFile, length: u32) {
        file.position = file.position.saturating_add(length);
        let id = self.d(1) as usize;
        self.state.files.0[id] = Some(file);
        self.state.clock += u64::from(length) / 16;
    }

    pub(super) fn delete_file(&mut self) -> TaskResult {
        let name = self.read_name(self.a(1))?;
        if self.state.files.is_open(&name) {
            self.note(NoteKind::Warning, format!("`{name}` was not deleted: it is still open."));
            return self.report(Status::Error);
        }
        let reply = self.ask_about_file(&name, HostRequest::DeleteFile { name: name.clone() })?;
        self.report(Status::from(&reply))
    }

    pub(super) fn find_file(&mut self) -> TaskResult {
        let name = self.read_name(self.a(1))?;
        let reply = self.ask_host(HostRequest::FindFile { name })?;
        self.report(Status::from(&reply))
    }

    pub(super) fn choose_file(&mut self) -> TaskResult {
        let mut optional = |number| match self.a(number) {
            0 => Ok(String::new()),
            address => self.read_name(address),
        };
        let (title, filter, initial_name) = (optional(1)?, optional(2)?, optional(3)?);
        let extensions = filter.split(';').filter_map(|pattern| pattern.trim().strip_prefix("*."));
        let extensions = extensions.filter(|it| *it != "*").map(str::to_owned).collect();
        let purpose = if self.d(1) == 1 { DialogPurpose::Save } else { DialogPurpose::Open };
        let dialog = FileDialog { purpose, title, extensions, initial_name };
        let HostReply::Chosen(Some(name)) = self.ask_host(HostRequest::ChooseFile(dialog))? else {
            self.set_long(1, 0);
            return self.report(Status::Success);
        };
        let mut buffer: Vec<_> = name.chars().take(DIALOG_BUFFER - 1).map(text::encode).collect();
        buffer.resize(DIALOG_BUFFER, 0);
        self.write_bytes(self.a(3), &buffer)?;
        self.set_long(1, 1);
        self.report(Status::Success)
    }
}
