//! Stores equal pages of the history's snapshots only once. A machine shares a page only with its
//! previous snapshot, but a game's picture often returns to rows that it had much earlier.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use trap15_machine::Snapshot;

/// What a page costs beyond its bytes: its counts, the allocator's header and our two entries.
const PAGE_OVERHEAD: usize = 96;

#[derive(Default)]
pub(super) struct PagePool {
    pages: FxHashSet<Arc<[u8]>>,
    /// How many snapshots use each page. The key is its address, which spares hashing its bytes.
    uses: FxHashMap<usize, usize>,
    size: usize,
}

impl PagePool {
    /// The memory that the snapshots take together.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Has the snapshot share the pages that are here already.
    pub fn add(&mut self, snapshot: &mut Snapshot) {
        self.size += own_size(snapshot);
        for page in snapshot.regions.iter_mut().flat_map(|region| &mut region.0) {
            if !self.uses.contains_key(&address(page)) {
                match self.pages.get(page) {
                    Some(equal) => page.clone_from(equal),
                    None => {
                        self.size += page.len() + PAGE_OVERHEAD;
                        self.pages.insert(page.clone());
                    }
                }
            }
            *self.uses.entry(address(page)).or_default() += 1;
        }
    }

    /// Takes out a snapshot that was added.
    pub fn remove(&mut self, snapshot: &Snapshot) {
        self.size -= own_size(snapshot);
        for page in snapshot.regions.iter().flat_map(|region| &region.0) {
            let uses = self.uses.get_mut(&address(page)).expect("its snapshot was added");
            *uses -= 1;
            if *uses == 0 {
                self.size -= page.len() + PAGE_OVERHEAD;
                self.uses.remove(&address(page));
                self.pages.remove(page);
            }
        }
    }
}

fn address(page: &Arc<[u8]>) -> usize {
    Arc::as_ptr(page).addr()
}

fn own_size(snapshot: &Snapshot) -> usize {
    let lists = snapshot.regions.iter().map(|region| size_of_val(&region.0[..]));
    snapshot.chips.capacity() + lists.sum::<usize>()
}
