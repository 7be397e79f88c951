//! Finds local names by their scope. Most scopes have a handful, which are chained together and so
//! lie close in memory; one hash table for them all spent its time on cache misses.

use rustc_hash::FxHashMap;

use super::tree::{NameId, Reach};

/// A scope's further names go into the hash table.
const CHAIN_LENGTH: usize = 8;

struct Link<T> {
    name: NameId,
    item: T,
    next: Option<u32>,
}

pub struct Locals<T> {
    /// The latest link of each zone and of each cheap scope, in turns.
    chains: Vec<Option<u32>>,
    links: Vec<Link<T>>,
    overflow: FxHashMap<(u32, NameId), u32>,
}

impl<T> Default for Locals<T> {
    fn default() -> Self {
        Self { chains: Vec::new(), links: Vec::new(), overflow: FxHashMap::default() }
    }
}

impl<T> Locals<T> {
    /// The item for `name` in `scope`, which is `new` if there was none.
    #[inline]
    pub fn get_or(&mut self, scope: u32, name: NameId, new: T) -> &mut T {
        let chain = 2 * scope as usize + usize::from(name.reach() == Reach::Cheap);
        if chain >= self.chains.len() {
            self.chains.resize(chain + 1, None);
        }
        let (mut next, mut length) = (self.chains[chain], 0);
        while let Some(index) = next.filter(|&index| self.links[index as usize].name != name) {
            (next, length) = (self.links[index as usize].next, length + 1);
        }
        let fresh = self.links.len() as u32;
        let index = match next {
            Some(index) => index,
            None if length == CHAIN_LENGTH => *self.overflow.entry((scope, name)).or_insert(fresh),
            None => fresh,
        };
        if index == fresh {
            let next = if length < CHAIN_LENGTH { self.chains[chain].replace(fresh) } else { None };
            self.links.push(Link { name, item: new, next });
        }
        &mut self.links[index as usize].item
    }

    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.links.iter_mut().map(|link| &mut link.item)
    }
}
