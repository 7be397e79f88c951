//! Finds local names by their scope. Most scopes have a handful, which are chained together and so
//! lie close in memory; one hash table for them all spent its time on cache misses.

use rustc_hash::FxHashMap;

use super::names::{NameId, Visibility};
use crate::index::Index;

/// A scope's further names go into the hash table.
const CHAIN_LENGTH: usize = 8;

struct Link<T> {
    name: NameId,
    item: T,
    next: Option<Index>,
}

pub struct Locals<T> {
    /// The latest link of each zone and of each cheap scope, in turns.
    chains: Vec<Option<Index>>,
    links: Vec<Link<T>>,
    overflow: FxHashMap<(u32, NameId), Index>,
}

impl<T> Default for Locals<T> {
    fn default() -> Self {
        Self { chains: Vec::new(), links: Vec::new(), overflow: FxHashMap::default() }
    }
}

impl<T> Locals<T> {
    pub fn reserve(&mut self, count: usize) {
        self.chains.reserve(count);
        self.links.reserve(count);
    }

    /// The item for `name` in `scope`, if it is one of the scope's first few.
    #[inline]
    pub fn get(&self, scope: u32, name: NameId) -> Option<&T> {
        self.search(chain_of(scope, name), name).ok().map(|id| &self.link(id).item)
    }

    fn link(&self, id: Index) -> &Link<T> {
        &self.links[id.get()]
    }

    /// The link for `name`, or else the length of the chain.
    #[inline]
    fn search(&self, chain: usize, name: NameId) -> Result<Index, usize> {
        let (mut next, mut length) = (self.chains.get(chain).copied().flatten(), 0);
        while let Some(id) = next {
            if self.link(id).name == name {
                return Ok(id);
            }
            (next, length) = (self.link(id).next, length + 1);
        }
        Err(length)
    }

    /// The item for `name` in `scope`, which is `new` if there was none.
    #[inline]
    pub fn get_or(&mut self, scope: u32, name: NameId, new: T) -> &mut T {
        let chain = chain_of(scope, name);
        let fresh = Index::new(self.links.len());
        let id = match self.search(chain, name) {
            Ok(id) => id,
            Err(CHAIN_LENGTH) => {
                let id = *self.overflow.entry((scope, name)).or_insert(fresh);
                self.links.extend((id == fresh).then_some(Link { name, item: new, next: None }));
                id
            }
            Err(_) => {
                self.chains.resize(self.chains.len().max(chain + 1), None);
                self.links.push(Link { name, item: new, next: self.chains[chain].replace(fresh) });
                fresh
            }
        };
        &mut self.links[id.get()].item
    }

    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.links.iter_mut().map(|link| &mut link.item)
    }
}

fn chain_of(scope: u32, name: NameId) -> usize {
    2 * scope as usize + usize::from(name.visibility() == Visibility::Cheap)
}
