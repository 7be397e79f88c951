//! The guest's open files. The host keeps nothing about them, so they travel in time with it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub const MOST_OPEN: usize = 8;

/// The least that is asked of the host at once. Programs read a byte at a time, and each reply
/// stays in the history.
pub const READ_AHEAD: u32 = 16 * 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenFile {
    pub name: String,
    pub position: u32,
    /// A read has run into the end of the file since the last seek.
    #[serde(default)]
    pub has_met_end: bool,
    block_position: u32,
    block_ends_file: bool,
    /// What was last read from the host. Snapshots keep it apart, and share it.
    #[serde(skip)]
    pub block: Arc<[u8]>,
}

impl OpenFile {
    pub fn new(name: String) -> Self {
        Self {
            name,
            position: 0,
            has_met_end: false,
            block_position: 0,
            block_ends_file: false,
            block: Arc::default(),
        }
    }

    /// The next `count` bytes, or all that remain, if they are known without asking the host.
    pub fn buffered(&self, count: u32) -> Option<&[u8]> {
        let rest = self.block.get(self.position.checked_sub(self.block_position)? as usize..)?;
        rest.get(..count as usize).or(self.block_ends_file.then_some(rest))
    }

    /// Takes the host's answer to a request for `asked` bytes from the present position.
    pub fn fill(&mut self, block: Arc<[u8]>, asked: u32) {
        self.block_position = self.position;
        self.block_ends_file = block.len() < asked as usize;
        self.block = block;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OpenFiles(pub [Option<OpenFile>; MOST_OPEN]);

impl OpenFiles {
    pub fn get(&mut self, id: u32) -> Option<&mut OpenFile> {
        self.0.get_mut(id as usize)?.as_mut()
    }

    pub fn free_id(&self) -> Option<usize> {
        self.0.iter().position(Option::is_none)
    }

    pub fn is_open(&self, name: &str) -> bool {
        self.0.iter().flatten().any(|file| is_same_file(&file.name, name))
    }

    /// Drops what was read ahead of any file that might be this one, however it was spelt.
    pub fn forget_blocks(&mut self, name: &str) {
        let last_part = |name: &str| path_parts(name).pop();
        let has_block = |file: &&mut OpenFile| file.block_ends_file || !file.block.is_empty();
        for file in self.0.iter_mut().flatten().filter(has_block) {
            if last_part(&file.name) == last_part(name) {
                (file.block, file.block_ends_file) = (Arc::default(), false);
            }
        }
    }
}

/// Whether two names are spellings of one Windows path.
pub fn is_same_file(a: &str, b: &str) -> bool {
    path_parts(a) == path_parts(b)
}

/// Windows ignores letter case, and dots and spaces at the end of a name.
fn path_parts(name: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for part in name.split(['/', '\\']) {
        match (part, part.trim_start().trim_end_matches(['.', ' '])) {
            ("..", _) if parts.last().is_some_and(|last| last != "..") => drop(parts.pop()),
            ("..", _) => parts.push(part.to_owned()),
            (_, "") => {}
            (_, trimmed) => parts.push(trimmed.to_lowercase()),
        }
    }
    parts
}
