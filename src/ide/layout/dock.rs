//! The dock that the user rearranges.

use std::path::{Path, PathBuf};

use egui::{Pos2, Rect, pos2};
use egui_dock::{DockState, Node, NodeIndex, NodePath, Split, SurfaceIndex, TabPath, Tree};

use super::pane::DockRegion;
use super::style::PADDING;
use super::{Layout, Pane};
use crate::ide::theme;

const USUAL_WINDOW: Rect = Rect { min: pos2(100.0, 100.0), max: pos2(500.0, 400.0) };

#[derive(Clone)]
pub struct Tab {
    /// Tells apart panes of one kind.
    pub number: u64,
    pub pane: Pane,
}

pub struct Dock {
    state: DockState<Tab>,
    tabs_made: u64,
    /// The number of a tab whose group has the whole window.
    maximised: Option<u64>,
}

impl Dock {
    pub fn new(layout: Layout) -> Self {
        let mut dock = Self { state: DockState::new(Vec::new()), tabs_made: 0, maximised: None };
        dock.state = DockState::new(vec![dock.tab(Pane::NoFile)]);
        if let Some(layout) = layout.without(&Pane::Reference) {
            dock.fill(SurfaceIndex::main(), NodeIndex::root(), layout);
        }
        dock
    }

    fn tab(&mut self, pane: Pane) -> Tab {
        self.tabs_made += 1;
        Tab { number: self.tabs_made, pane }
    }

    fn fill(&mut self, surface: SurfaceIndex, index: NodeIndex, layout: Layout) {
        let (split, fraction, parts) = match layout {
            Layout::Tabs { panes, active } => {
                let tabs: Vec<_> = panes.into_iter().map(|pane| self.tab(pane)).collect();
                if let Ok(leaf) = self.state[surface].leaf_mut(index)
                    && !tabs.is_empty()
                {
                    (leaf.active, leaf.tabs) = (active.min(tabs.len() - 1).into(), tabs);
                }
                return;
            }
            Layout::Floating { windows, over } => {
                windows.into_iter().for_each(|(place, layout)| self.float(place, layout));
                return self.fill(surface, index, *over);
            }
            Layout::Beside { fraction, left, right } => (Split::Right, fraction, [left, right]),
            Layout::Above { fraction, top, bottom } => (Split::Below, fraction, [top, bottom]),
        };
        let (stand_in, fraction) = (vec![self.tab(Pane::NoFile)], fraction.clamp(0.03, 0.97));
        let places = self.state[surface].split_tabs(index, split, fraction, stand_in);
        for (place, part) in places.into_iter().zip(parts) {
            self.fill(surface, place, *part);
        }
    }

    fn float(&mut self, place: Rect, layout: Layout) {
        let stand_in = vec![self.tab(Pane::NoFile)];
        let surface = self.state.add_window(stand_in);
        self.fill(surface, NodeIndex::root(), layout);
        self.state[surface][NodeIndex::root()].set_rect(place);
        if let Some(window) = self.state.get_window_state_mut(surface) {
            let frame = place.expand(theme::WINDOW_EDGE) + PADDING;
            window.set_position(frame.min).set_size(frame.size());
        }
    }

    pub fn layout(&self) -> Layout {
        let surfaces = self.state.iter_surfaces_indexed().filter(|(index, _)| !index.is_main());
        let trees = surfaces.filter_map(|(_, surface)| surface.node_tree());
        let window = |tree: &Tree<Tab>| {
            // One that has not been drawn yet has no place.
            let place = tree.root_node()?.rect().filter(Rect::is_finite).unwrap_or(USUAL_WINDOW);
            Some((place, layout_of(tree, NodeIndex::root())?))
        };
        let windows: Vec<_> = trees.filter_map(window).collect();
        let docked = layout_of(self.state.main_surface(), NodeIndex::root());
        let docked = docked.unwrap_or(Layout::Tabs { panes: Vec::new(), active: 0 });
        if windows.is_empty() { docked } else { Layout::Floating { windows, over: docked.into() } }
    }

    fn group_of(&self, number: u64) -> Option<NodePath> {
        let path = self.state.find_tab_from(|tab| tab.number == number)?;
        Some(NodePath::new(path.surface, path.node))
    }

    fn maximised_group(&self) -> Option<NodePath> {
        self.group_of(self.maximised?)
    }

    fn active_in(&self, group: NodePath) -> Option<&Tab> {
        self.state.leaf(group).ok().and_then(|leaf| leaf.tabs.get(leaf.active.0))
    }

    /// The one in front, of the group that has the whole window.
    pub fn maximised_tab(&self) -> Option<&Tab> {
        self.active_in(self.maximised_group()?)
    }

    pub fn maximise(&mut self, number: u64) {
        self.show_tab(number);
        self.maximised = Some(number);
    }

    pub fn toggle_maximised(&mut self, number: u64) {
        match self.maximised_group() {
            Some(_) => self.maximised = None,
            None => self.maximise(number),
        }
    }

    /// The number of the tab that a command about "the pane" means: that under the pointer, or
    /// else the one last clicked, or else the editor's.
    pub fn tab_in_use(&self, pointer: Option<Pos2>) -> Option<u64> {
        let is_pointed = |rect: Rect| pointer.is_some_and(|pointer| rect.contains(pointer));
        // Floating windows come last, and lie over the rest.
        let pointed = self.state.iter_leaves().filter(|(_, leaf)| is_pointed(leaf.rect)).last();
        let editor = self.state.find_tab_from(|tab| tab.pane.region() == DockRegion::Editor);
        let group = (self.maximised_group().or(pointed.map(|(group, _)| group)))
            .or(self.state.focused_leaf())
            .or(editor.map(|path| NodePath::new(path.surface, path.node)));
        Some(self.active_in(group?)?.number)
    }

    /// Takes out what is to be drawn: everything, or the maximised group alone.
    pub fn lend(&mut self) -> DockState<Tab> {
        let mut lent = DockState::new(Vec::new());
        match self.maximised_group().and_then(|group| self.state.leaf_mut(group).ok()) {
            Some(leaf) => {
                let stand_ins = leaf.tabs.clone();
                lent = DockState::new(std::mem::replace(&mut leaf.tabs, stand_ins));
                if let Some((_, alone)) = lent.iter_leaves_mut().next() {
                    (alone.active, alone.scroll) = (leaf.active, leaf.scroll);
                }
            }
            None => std::mem::swap(&mut lent, &mut self.state),
        }
        lent
    }

    pub fn take_back(&mut self, mut lent: DockState<Tab>) {
        let group = self.maximised_group().and_then(|group| self.state.leaf_mut(group).ok());
        let Some(leaf) = group else { return self.state = lent };
        if let Some((_, alone)) = lent.iter_leaves_mut().next() {
            (leaf.active, leaf.scroll) = (alone.active, alone.scroll);
            leaf.tabs = std::mem::take(&mut alone.tabs);
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.state.iter_all_tabs().filter_map(|(_, tab)| tab.pane.file())
    }

    /// The panes whose tabs are in front.
    pub fn visible(&self) -> impl Iterator<Item = &Pane> {
        let leaves = self.state.iter_leaves();
        leaves.filter_map(|(_, leaf)| leaf.tabs.get(leaf.active.0)).map(|tab| &tab.pane)
    }

    pub fn is_visible(&self, pane: &Pane) -> bool {
        self.visible().any(|visible| visible.is_like(pane))
    }

    fn find(&self, pane: &Pane) -> Option<TabPath> {
        self.state.find_tab_from(|tab| tab.pane.is_like(pane))
    }

    pub fn has(&self, pane: &Pane) -> bool {
        self.find(pane).is_some()
    }

    /// Brings a pane like this one to the front, or else opens this one.
    pub fn show(&mut self, pane: Pane) {
        let in_front =
            self.state.iter_leaves().filter_map(|(_, leaf)| leaf.tabs.get(leaf.active.0));
        let mut tabs = in_front.chain(self.state.iter_all_tabs().map(|(_, tab)| tab));
        let found = tabs.find(|tab| tab.pane.is_like(&pane)).map(|tab| tab.number);
        drop(tabs);
        match found {
            Some(number) => _ = self.show_tab(number),
            None => self.add(pane),
        }
    }

    /// Brings a tab to the front, and out from behind a maximised group.
    pub fn show_tab(&mut self, number: u64) -> Option<&Pane> {
        let group = self.group_of(number)?;
        if self.maximised_group() != Some(group) {
            self.maximised = None;
        }
        self.state.set_active_tab(self.state.find_tab_from(|tab| tab.number == number)?).ok()?;
        Some(&self.active_in(group)?.pane)
    }

    pub fn add(&mut self, pane: Pane) {
        let is_in_region = |tab: &Tab| tab.pane.region() == pane.region();
        let place = self
            .state
            .find_tab_from(is_in_region)
            .map(|path| NodePath::new(path.surface, path.node));
        let (split, fraction) = match pane.region() {
            DockRegion::Side => (Split::Left, 0.15),
            DockRegion::Editor => (Split::Left, 0.55),
            DockRegion::Below => (Split::Below, 0.72),
            DockRegion::Screen | DockRegion::Machine => (Split::Right, 0.68),
        };
        let tab = self.tab(pane);
        if let Some(leaf) = place.and_then(|place| self.state.leaf_mut(place).ok()) {
            if tab.pane.file().is_some() {
                leaf.tabs.retain(|tab| !matches!(tab.pane, Pane::NoFile));
            }
            leaf.append_tab(tab);
        } else if self.state.main_surface().num_tabs() == 0 {
            self.state.main_surface_mut().push_to_first_leaf(tab);
        } else {
            self.state.main_surface_mut().split_tabs(NodeIndex::root(), split, fraction, vec![tab]);
        }
        self.show_tab(self.tabs_made);
    }

    pub fn close(&mut self, number: u64) {
        if let Some(place) = self.state.find_tab_from(|tab| tab.number == number) {
            self.state.remove_tab(place);
        }
    }

    /// Puts one file in the place of another. Without one, the last file leaves its place open.
    pub fn replace_file(&mut self, path: &Path, new: Option<PathBuf>) {
        let Some(place) = self.find(&Pane::File(path.to_owned())) else { return };
        match new.map(Pane::File).or((self.files().count() == 1).then_some(Pane::NoFile)) {
            Some(pane) => {
                let tab = self.tab(pane);
                if let Ok(leaf) = self.state.leaf_mut(NodePath::new(place.surface, place.node)) {
                    leaf.tabs[place.tab.0] = tab;
                }
            }
            None => drop(self.state.remove_tab(place)),
        }
    }

    /// Takes on another layout, with the files that are open now.
    pub fn rearrange(&mut self, layout: Layout) {
        let files: Vec<_> = self.files().map(Path::to_owned).collect();
        *self = Self::new(layout);
        let stale: Vec<_> = self.files().map(Path::to_owned).collect();
        stale.iter().for_each(|path| self.replace_file(path, None));
        files.into_iter().for_each(|path| self.add(Pane::File(path)));
    }
}

fn layout_of(tree: &Tree<Tab>, index: NodeIndex) -> Option<Layout> {
    let part = |index| layout_of(tree, index).map(Box::new);
    Some(match tree.iter().nth(index.0)? {
        Node::Empty => return None,
        Node::Leaf(leaf) => Layout::Tabs {
            panes: leaf.tabs.iter().map(|tab| tab.pane.clone()).collect(),
            active: leaf.active.0,
        },
        Node::Horizontal(split) => Layout::Beside {
            fraction: split.fraction,
            left: part(index.left())?,
            right: part(index.right())?,
        },
        Node::Vertical(split) => Layout::Above {
            fraction: split.fraction,
            top: part(index.left())?,
            bottom: part(index.right())?,
        },
    })
}
