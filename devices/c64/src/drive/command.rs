//! What the command channel carries out, as the 1541-II's manual describes it.

use super::outcome::{Interruption, Outcome, Status};
use super::{Channel, Drive, after_drive, is_plain_name};

/// What a command does with a sector and the buffer of a channel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Transfer {
    Read,
    /// The sector's first byte is the number of those that follow.
    ReadCounted,
    Write,
    WriteCounted,
}

impl Drive {
    pub(super) fn command(&mut self, text: &[u8]) -> Result<(), Interruption> {
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        let unsupported =
            || Interruption::Unsupported(text[..text.len().min(3)].escape_ascii().to_string());
        let has_disk = self.storage.disk.is_some();
        // A command may be spelt out, as in BLOCK-READ.
        let after_dash = text.split(|&code| code == b'-').nth(1).and_then(<[u8]>::first);
        let result = match (text, after_dash) {
            ([], _) => return Ok(()),
            ([b'I' | b'V', ..] | [b'U', b'I' | b'J' | b':' | b'9', ..], _) => Ok(()),
            ([b'S' | b'R' | b'C' | b'N', ..], _) if !text.contains(&b':') => Err(Status::NO_NAME),
            ([b'S', ..], _) => return self.scratch(after_drive(text)),
            ([b'R', ..], _) => self.rename(after_drive(text))?,
            ([b'C', ..], _) => self.copy(after_drive(text))?,
            ([b'N', ..], _) => {
                self.storage.format(list(after_drive(text)).next().unwrap_or_default())
            }
            ([b'U', b'1' | b'A', rest @ ..], _) if has_disk => self.transfer(Transfer::Read, rest),
            ([b'U', b'2' | b'B', rest @ ..], _) if has_disk => self.transfer(Transfer::Write, rest),
            ([b'B', ..], Some(b'R')) if has_disk => self.transfer(Transfer::ReadCounted, text),
            ([b'B', ..], Some(b'W')) if has_disk => self.transfer(Transfer::WriteCounted, text),
            ([b'B', ..], Some(b'P')) if has_disk => self.point(text),
            ([b'B', ..], Some(&action @ (b'A' | b'F'))) if has_disk => {
                self.allocate(text, action == b'F');
                return Ok(());
            }
            ([b'M' | b'B' | b'U' | b'P' | b'&', ..], _) => return Err(unsupported()),
            _ => Err(Status::BAD_COMMAND),
        };
        self.report(result);
        Ok(())
    }

    /// Deletes the files that match any of the patterns.
    fn scratch(&mut self, patterns: &[u8]) -> Result<(), Interruption> {
        let (mut status, mut count) = (Status::SCRATCHED, 0);
        for pattern in list(patterns) {
            match self.storage.scratch(pattern)? {
                Ok(deleted) => count += deleted,
                Err(failure) => status = failure,
            }
        }
        self.set_status_at(status, count, 0);
        Ok(())
    }

    fn rename(&mut self, names: &[u8]) -> Outcome<()> {
        match self.new_and_old(names)? {
            Ok((new, old)) if is_plain_name(after_drive(old)) => {
                self.storage.rename(after_drive(old), new)
            }
            Ok(_) => Ok(Err(Status::BAD_NAME)),
            Err(status) => Ok(Err(status)),
        }
    }

    /// Joins the files after the `=` into a new one, of the first one's kind.
    fn copy(&mut self, names: &[u8]) -> Outcome<()> {
        let (new, old) = match self.new_and_old(names)? {
            Ok(names) => names,
            Err(status) => return Ok(Err(status)),
        };
        let mut bytes = Vec::new();
        for name in list(old) {
            match self.storage.read(name)? {
                Ok(part) if bytes.len() + part.len() <= super::FILE_LIMIT => bytes.extend(part),
                Ok(_) => return Ok(Err(Status::DISK_FULL)),
                Err(status) => return Ok(Err(status)),
            }
        }
        let is_program = self.storage.is_program(list(old).next().unwrap_or_default())?;
        self.storage.write(new, is_program, &bytes)
    }

    /// The two sides of `NEW=OLD`, if no file has the new name yet.
    fn new_and_old<'a>(&mut self, names: &'a [u8]) -> Outcome<(&'a [u8], &'a [u8])> {
        let mut sides = names.splitn(2, |&code| code == b'=');
        Ok(match (sides.next(), sides.next()) {
            (Some(new), Some(_)) if !is_plain_name(new) => Err(Status::BAD_NAME),
            (Some(new), Some(_)) if self.storage.exists(new)? => Err(Status::EXISTS),
            (Some(new), Some(old)) => Ok((new, old)),
            _ => Err(Status::NO_NAME),
        })
    }

    fn transfer(&mut self, transfer: Transfer, arguments: &[u8]) -> Result<(), Status> {
        let [channel, _, track, sector] = numbers(arguments)?;
        let Some(Channel::Buffer { bytes, position, last }) = self.channels.get_mut(&channel)
        else {
            return Err(Status::NO_CHANNEL);
        };
        let block = self.storage.disk.as_mut().and_then(|disk| disk.block_mut(track, sector));
        let block = block.ok_or(Status::NO_SUCH_BLOCK)?;
        if transfer == Transfer::WriteCounted {
            bytes[0] = position.saturating_sub(1).max(1);
        }
        match transfer {
            Transfer::Read | Transfer::ReadCounted => bytes.copy_from_slice(block),
            Transfer::Write | Transfer::WriteCounted => block.copy_from_slice(&bytes[..]),
        }
        (*position, *last) = match transfer {
            Transfer::Read | Transfer::Write => (0, u8::MAX),
            Transfer::ReadCounted | Transfer::WriteCounted => (1, bytes[0]),
        };
        Ok(())
    }

    fn point(&mut self, arguments: &[u8]) -> Result<(), Status> {
        let [channel, offset] = numbers(arguments)?;
        let Some(Channel::Buffer { position, .. }) = self.channels.get_mut(&channel) else {
            return Err(Status::NO_CHANNEL);
        };
        *position = offset;
        Ok(())
    }

    /// Marks a sector as used or free. If it is used already, the status names the next free one.
    fn allocate(&mut self, arguments: &[u8], frees: bool) {
        let result = numbers(arguments).and_then(|[_, track, sector]| {
            let disk = self.storage.disk.as_mut().ok_or(Status::NO_SUCH_BLOCK)?;
            disk.block_mut(track, sector).ok_or(Status::NO_SUCH_BLOCK)?;
            let free = disk.next_free_block(track, sector);
            disk.mark_block(track, sector, frees);
            Ok((!frees && free != Some((track, sector))).then(|| free.unwrap_or_default()))
        });
        match result {
            Ok(Some((track, sector))) => {
                self.set_status_at(Status::BLOCK_IN_USE, track.into(), sector)
            }
            other => _ = self.report(other.map(drop)),
        }
    }
}

/// The names between commas, without their drives.
fn list(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&code| code == b',').map(after_drive)
}

/// The first decimal numbers in a command, whatever stands between them.
fn numbers<const N: usize>(text: &[u8]) -> Result<[u8; N], Status> {
    let runs = text.split(|code| !code.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let numbers = runs.map_while(|digits| str::from_utf8(digits).ok()?.parse().ok());
    numbers.take(N).collect::<Vec<u8>>().try_into().map_err(|_| Status::BAD_ARGUMENTS)
}
