//! An arrangement of panes, and the one that each target has at first.

use egui::Rect;
use serde::{Deserialize, Serialize};

use super::Pane;
use crate::ide::debug::DebugPane;
use trap15_project::Target;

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
}
