//! What the command palette can go to in an open project.

use std::path::PathBuf;

use trap15_asm::Symbol;
use trap15_project::{Project, is_source};

use super::Workspace;
use crate::ide::actions::Scope;
use crate::ide::dialogs::Item;
use crate::ide::folders;
use crate::ide::layout::Pane;
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::source::CheckedBuild;
use crate::ide::theme::icon;

impl Workspace {
    /// The files, symbols or panes that the command palette offers.
    pub fn palette_items(&self, scope: Scope) -> Vec<Item<Request>> {
        match scope {
            Scope::Files => file_items(&self.model.project),
            Scope::Commands => pane_items(self.available_panes()),
            Scope::Symbols => self.check_status().built().map(symbol_items).unwrap_or_default(),
            Scope::Line => Vec::new(),
        }
    }
}

fn file_items(project: &Project) -> Vec<Item<Request>> {
    let folder = project.source_folder();
    let mut paths = project.files.nearest_files(folder);
    paths.sort_by_cached_key(|path| !is_source(path));
    let item = |path: PathBuf| Item {
        icon: folders::icon_of(&path),
        title: folders::relative(&path, folder),
        detail: String::new(),
        value: Request::Open(path),
    };
    paths.into_iter().map(item).collect()
}

fn pane_items((common, panels): (Vec<Pane>, Vec<Pane>)) -> Vec<Item<Request>> {
    let item = |pane: Pane| Item {
        icon: pane.icon(),
        title: format!("Show {}", pane.title()),
        detail: "Pane".into(),
        value: Request::Show(pane),
    };
    common.into_iter().chain(panels).map(item).collect()
}

fn symbol_items(checked: &CheckedBuild) -> Vec<Item<Request>> {
    let program = &checked.tracked.program;
    let item = |symbol: &Symbol| {
        let location = program.location(symbol.definition?.line);
        Some(Item {
            icon: icon::SYMBOL,
            title: symbol.name.clone(),
            detail: location.to_string(),
            value: Request::Jump(Jump::new(TextVersion::Checked, location)),
        })
    };
    checked.tracked.analysis().symbols().iter().filter_map(item).collect()
}
