//! An arrangement of panes, and the one that each target has at first.

use egui::Rect;
use serde::{Deserialize, Serialize};

use super::Pane;
use crate::ide::debug::DebugPane;
use trap15_machine::{FirstPane, Panel};
use trap15_project::Target;

/// With no more registers than this, there is room for the watches beside them.
const FEW_REGISTERS: usize = 8;

/// The stored form of a dock: ours, so that it does not change with the docking library.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Layout {
    Tabs {
        panes: Vec<Pane>,
        active: usize,
    },
    Beside {
        fraction: f32,
        left: Box<Layout>,
        right: Box<Layout>,
    },
    Above {
        fraction: f32,
        top: Box<Layout>,
        bottom: Box<Layout>,
    },
    /// Windows over the others, each with the place of its content.
    Floating {
        windows: Vec<(Rect, Layout)>,
        over: Box<Layout>,
    },
}

impl Layout {
    /// For the little room in a course page: the editor beside the screen.
    pub fn embedded() -> Self {
        let registers = Pane::Debug(DebugPane::Registers);
        let right = tabs(vec![Pane::Screen, registers, Pane::Problems]);
        Self::Beside { fraction: 0.55, left: tabs(vec![Pane::NoFile]), right }
    }

    /// The brief beside the editor, and under it room for a failed check.
    pub fn for_assignment() -> Self {
        let checks = Pane::Debug(DebugPane::Checks(Default::default()));
        let memory = Pane::Debug(DebugPane::memory());
        let below = vec![checks, Pane::Problems, Pane::Messages, Pane::Console, memory];
        let machine = [
            DebugPane::Registers,
            DebugPane::Watches(Default::default()),
            DebugPane::Stack(Default::default()),
            DebugPane::Calls,
        ];
        let middle = above(0.6, tabs(vec![Pane::NoFile]), tabs(below));
        let right = above(0.48, tabs(vec![Pane::Screen]), tabs(machine.map(Pane::Debug).into()));
        *beside(
            0.26,
            tabs(vec![Pane::Brief, Pane::Files, Pane::Outline]),
            beside(0.62, middle, right),
        )
    }

    /// Its neighbours take the room of a pane that was alone. `None` if nothing else is left.
    pub(super) fn without(self, pane: &Pane) -> Option<Self> {
        let join = |parts: [Box<Self>; 2], both: &dyn Fn(Box<Self>, Box<Self>) -> Self| match parts
            .map(|part| part.without(pane))
        {
            [Some(first), Some(second)] => Some(both(first.into(), second.into())),
            [first, second] => first.or(second),
        };
        match self {
            Self::Tabs { mut panes, active } => {
                let Some(index) = panes.iter().position(|own| own.is_like(pane)) else {
                    return Some(Self::Tabs { panes, active });
                };
                panes.remove(index);
                let active = active.saturating_sub(usize::from(index <= active));
                (!panes.is_empty()).then_some(Self::Tabs { panes, active })
            }
            Self::Beside { fraction, left, right } => {
                join([left, right], &|left, right| Self::Beside { fraction, left, right })
            }
            Self::Above { fraction, top, bottom } => {
                join([top, bottom], &|top, bottom| Self::Above { fraction, top, bottom })
            }
            Self::Floating { windows, over } => {
                let kept = |(place, window): (Rect, Self)| Some((place, window.without(pane)?));
                let windows = windows.into_iter().filter_map(kept).collect();
                let nothing = Self::Tabs { panes: Vec::new(), active: 0 };
                Some(Self::Floating { windows, over: over.without(pane).unwrap_or(nothing).into() })
            }
        }
    }

    pub fn usual(target: Target) -> Self {
        let description = target.description();
        let panels = (description.panels)();
        let first = description.first_panes.iter().filter_map(|&pane| first_pane(pane, &panels));
        let always = [Pane::Problems, Pane::Messages, Pane::Debug(DebugPane::Explanation)];
        let below = always.into_iter().chain(first).collect();
        // The chips' panels are taller than the other panes.
        let has_panels = description.first_panes.iter().any(|it| matches!(it, FirstPane::Panel(_)));
        let editor_share = if has_panels { 0.66 } else { 0.72 };

        let registers = Pane::Debug(DebugPane::Registers);
        let others = [
            DebugPane::Watches(Default::default()),
            DebugPane::Stack(Default::default()),
            DebugPane::Calls,
        ];
        let others = others.into_iter().map(Pane::Debug);
        let (machine, screen_share) = if description.processor.registers().len() <= FEW_REGISTERS {
            (beside(0.45, tabs(vec![registers]), tabs(others.collect())), 0.66)
        } else {
            let symbols = Pane::Debug(DebugPane::Symbols(Default::default()));
            (tabs([registers].into_iter().chain(others).chain([symbols]).collect()), 0.62)
        };
        let side = above(0.42, tabs(vec![Pane::Files]), tabs(vec![Pane::Outline]));
        let middle = above(editor_share, tabs(vec![Pane::NoFile]), tabs(below));
        *beside(
            0.125,
            side,
            beside(0.595, middle, above(screen_share, tabs(vec![Pane::Screen]), machine)),
        )
    }
}

fn tabs(panes: Vec<Pane>) -> Box<Layout> {
    Box::new(Layout::Tabs { panes, active: 0 })
}

fn beside(fraction: f32, left: Box<Layout>, right: Box<Layout>) -> Box<Layout> {
    Box::new(Layout::Beside { fraction, left, right })
}

fn above(fraction: f32, top: Box<Layout>, bottom: Box<Layout>) -> Box<Layout> {
    Box::new(Layout::Above { fraction, top, bottom })
}

fn first_pane(pane: FirstPane, panels: &[Panel]) -> Option<Pane> {
    Some(Pane::Debug(match pane {
        FirstPane::Console => return Some(Pane::Console),
        FirstPane::Memory => DebugPane::memory(),
        FirstPane::Disassembly => DebugPane::Disassembly(Default::default()),
        FirstPane::Breakpoints => DebugPane::Breakpoints(Default::default()),
        FirstPane::Profiler => DebugPane::Profiler(Default::default()),
        FirstPane::Panel(id) => {
            DebugPane::panel(id, panels.iter().find(|panel| panel.id == id)?.title)
        }
    }))
}
