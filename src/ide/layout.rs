//! The panes, where each target has them at first, and the dock that the user rearranges.

use std::path::{Path, PathBuf};

use egui_dock::{DockState, Node, NodeIndex, NodePath, Split, TabPath, Tree};
use serde::{Deserialize, Serialize};

use super::debug::DebugPane;
use super::folders;
use super::theme::icon;
use crate::project::Target;

/// Layouts store it, so keep the names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Pane {
    File(PathBuf),
    /// Keeps the editor's place while no file is open.
    NoFile,
    Files,
    Outline,
    Problems,
    Messages,
    Search,
    Reference,
    Screen,
    Console,
    Hardware,
    Debug(DebugPane),
}

/// Panes of one kind open side by side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighbourhood {
    Editor,
    Side,
    Below,
    Screen,
    Machine,
}

impl Pane {
    /// Those that the View menu offers, apart from the machine's own panels.
    pub fn all(target: Target) -> Vec<Self> {
        let mut all =
            vec![Self::Files, Self::Outline, Self::Search, Self::Problems, Self::Messages];
        all.extend([Self::Reference, Self::Screen, Self::Console]);
        all.extend((target == Target::Easy68k).then_some(Self::Hardware));
        // The timeline is in the toolbar.
        let debug =
            DebugPane::common().into_iter().filter(|pane| !matches!(pane, DebugPane::Timeline));
        all.extend(debug.map(Self::Debug));
        all
    }

    pub fn title(&self) -> String {
        let title = match self {
            Self::File(path) => return folders::file_name(path),
            Self::NoFile => "Editor",
            Self::Files => "Files",
            Self::Outline => "Outline",
            Self::Problems => "Problems",
            Self::Messages => "Messages",
            Self::Search => "Search",
            Self::Reference => "Reference",
            Self::Screen => "Screen",
            Self::Console => "Console",
            Self::Hardware => "Hardware",
            Self::Debug(pane) => pane.title(),
        };
        title.to_owned()
    }

    pub fn icon(&self) -> &'static str {
        match self {
            Self::File(path) => folders::icon_of(path),
            Self::NoFile => icon::FILE,
            Self::Files => icon::FOLDER,
            Self::Outline => icon::OUTLINE,
            Self::Problems => icon::WARNING,
            Self::Messages => icon::HINT,
            Self::Search => icon::SEARCH,
            Self::Reference => icon::REFERENCE,
            Self::Screen => icon::SCREEN,
            Self::Console => icon::CONSOLE,
            Self::Hardware => icon::HARDWARE,
            Self::Debug(pane) => pane.icon(),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.file() == other.file() && self.title() == other.title()
    }

    fn neighbourhood(&self) -> Neighbourhood {
        use DebugPane::{Breakpoints, Checks, Disassembly, Log, Memory, Panel, Profiler};
        match self {
            Self::File(_) | Self::NoFile => Neighbourhood::Editor,
            Self::Files | Self::Outline => Neighbourhood::Side,
            Self::Problems | Self::Messages | Self::Search | Self::Console | Self::Hardware => {
                Neighbourhood::Below
            }
            Self::Debug(
                Memory(_) | Disassembly(_) | Breakpoints(_) | Profiler(_) | Checks(_) | Panel(_)
                | Log,
            ) => Neighbourhood::Below,
            Self::Screen | Self::Reference => Neighbourhood::Screen,
            Self::Debug(_) => Neighbourhood::Machine,
        }
    }
}

/// The stored form of a dock: ours, so that it does not change with the docking library.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Layout {
    Tabs { panes: Vec<Pane>, active: usize },
    Beside { fraction: f32, left: Box<Layout>, right: Box<Layout> },
    Above { fraction: f32, top: Box<Layout>, bottom: Box<Layout> },
}

impl Layout {
    pub fn usual(target: Target) -> Self {
        let tabs = |panes: Vec<Pane>| Box::new(Self::Tabs { panes, active: 0 });
        let beside = |fraction, left, right| Box::new(Self::Beside { fraction, left, right });
        let above = |fraction, top, bottom| Box::new(Self::Above { fraction, top, bottom });
        let debug = |titles: &[&str]| -> Vec<Pane> {
            let named =
                |title: &&str| DebugPane::common().into_iter().find(|pane| pane.title() == *title);
            titles.iter().filter_map(named).map(Pane::Debug).collect()
        };
        let panel = |id, title| Pane::Debug(DebugPane::panel(id, title));
        let (below, editor_share) = match target {
            Target::Easy68k => {
                ([vec![Pane::Console], debug(&["Memory", "Breakpoints", "Profiler"])], 0.72)
            }
            Target::Amiga => {
                let panels = vec![
                    panel("amiga-copper", "Copper list"),
                    panel("amiga-planes", "Bitplanes"),
                    Pane::Console,
                ];
                ([debug(&["Memory", "Disassembly"]), panels], 0.66)
            }
            Target::C64 => {
                let panels = vec![panel("c64-vic", "VIC-II"), panel("c64-sprites", "Sprites")];
                ([debug(&["Memory", "Breakpoints", "Disassembly"]), panels], 0.66)
            }
        };
        let below = [vec![Pane::Problems, Pane::Messages], below.concat()].concat();
        let (machine, screen_share) = match target {
            Target::Easy68k | Target::Amiga => {
                (tabs(debug(&["Registers", "Watches", "Stack", "Calls", "Symbols"])), 0.62)
            }
            // The 6510 has so few registers that there is room for the watches beside them.
            Target::C64 => (
                beside(
                    0.45,
                    tabs(debug(&["Registers"])),
                    tabs(debug(&["Watches", "Stack", "Calls"])),
                ),
                0.66,
            ),
        };
        let side = above(0.42, tabs(vec![Pane::Files]), tabs(vec![Pane::Outline]));
        let middle = above(editor_share, tabs(vec![Pane::NoFile]), tabs(below));
        *beside(
            0.125,
            side,
            beside(0.595, middle, above(screen_share, tabs(vec![Pane::Screen]), machine)),
        )
    }

    fn of(tree: &Tree<Tab>, index: NodeIndex) -> Option<Self> {
        let part = |index| Self::of(tree, index).map(Box::new);
        Some(match tree.iter().nth(index.0)? {
            Node::Empty => return None,
            Node::Leaf(leaf) => Self::Tabs {
                panes: leaf.tabs.iter().map(|tab| tab.pane.clone()).collect(),
                active: leaf.active.0,
            },
            Node::Horizontal(split) => Self::Beside {
                fraction: split.fraction,
                left: part(index.left())?,
                right: part(index.right())?,
            },
            Node::Vertical(split) => Self::Above {
                fraction: split.fraction,
                top: part(index.left())?,
                bottom: part(index.right())?,
            },
        })
    }
}

#[derive(Clone)]
pub struct Tab {
    /// Tells apart panes of one kind.
    pub number: u64,
    pub pane: Pane,
}

pub struct Dock {
    pub state: DockState<Tab>,
    tabs_made: u64,
}

impl Dock {
    pub fn new(layout: Layout) -> Self {
        let mut dock = Self { state: DockState::new(Vec::new()), tabs_made: 0 };
        dock.state = DockState::new(vec![dock.tab(Pane::NoFile)]);
        dock.fill(NodeIndex::root(), layout);
        dock
    }

    fn tab(&mut self, pane: Pane) -> Tab {
        self.tabs_made += 1;
        Tab { number: self.tabs_made, pane }
    }

    fn fill(&mut self, index: NodeIndex, layout: Layout) {
        let (split, fraction, parts) = match layout {
            Layout::Tabs { panes, active } => {
                let tabs: Vec<_> = panes.into_iter().map(|pane| self.tab(pane)).collect();
                if let Ok(leaf) = self.state.main_surface_mut().leaf_mut(index)
                    && !tabs.is_empty()
                {
                    (leaf.active, leaf.tabs) = (active.min(tabs.len() - 1).into(), tabs);
                }
                return;
            }
            Layout::Beside { fraction, left, right } => (Split::Right, fraction, [left, right]),
            Layout::Above { fraction, top, bottom } => (Split::Below, fraction, [top, bottom]),
        };
        let (stand_in, fraction) = (vec![self.tab(Pane::NoFile)], fraction.clamp(0.03, 0.97));
        let places = self.state.main_surface_mut().split_tabs(index, split, fraction, stand_in);
        for (place, part) in places.into_iter().zip(parts) {
            self.fill(place, *part);
        }
    }

    /// Floating panes go back among the others.
    pub fn layout(&self) -> Option<Layout> {
        let mut docked = Self::new(Layout::of(self.state.main_surface(), NodeIndex::root())?);
        for (_, tab) in self.state.iter_all_tabs().filter(|(path, _)| !path.surface.is_main()) {
            docked.add(tab.pane.clone());
        }
        Layout::of(docked.state.main_surface(), NodeIndex::root())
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
        match self.find(&pane) {
            Some(_) if self.is_visible(&pane) => {}
            Some(path) => drop(self.state.set_active_tab(path)),
            None => self.add(pane),
        }
    }

    pub fn add(&mut self, pane: Pane) {
        let is_neighbour = |tab: &Tab| tab.pane.neighbourhood() == pane.neighbourhood();
        let place = self
            .state
            .find_tab_from(is_neighbour)
            .map(|path| NodePath::new(path.surface, path.node));
        let (split, fraction) = match pane.neighbourhood() {
            Neighbourhood::Side => (Split::Left, 0.15),
            Neighbourhood::Editor => (Split::Left, 0.55),
            Neighbourhood::Below => (Split::Below, 0.72),
            Neighbourhood::Screen | Neighbourhood::Machine => (Split::Right, 0.68),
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
