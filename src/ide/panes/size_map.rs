//! Where the program's bytes go, and how much memory it leaves.

use std::sync::{Arc, Weak};

use egui::{Color32, ProgressBar, Rect, Ui, vec2};
use trap15_analysis::{MapArea, MapItem, SizeMap};
use trap15_asm::MapKind;
use trap15_debugger::LoadedProgram;
use trap15_machine::MemoryPool;

use crate::ide::host::IdeHost;
use crate::ide::request::{Jump, Request, TextVersion};
use crate::ide::source::CheckedBuild;
use crate::ide::task::Task;
use crate::ide::theme::{self, icon};
use crate::ide::widgets::{self, ListRow};

#[derive(Default)]
pub struct SizeMapPane {
    asked_for: Weak<LoadedProgram>,
    /// Making the map boots a machine, which is too slow for a frame.
    task: Option<Task<(Arc<LoadedProgram>, SizeMap)>>,
    /// That of the latest build without errors.
    shown: Option<(Arc<LoadedProgram>, SizeMap)>,
    largest_first: bool,
}

enum MapRow<'a> {
    Area(&'a MapArea),
    Item(&'a MapItem),
}

impl SizeMapPane {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        host: &dyn IdeHost,
        checked: Option<&CheckedBuild>,
        requests: &mut Vec<Request>,
    ) {
        self.follow(host, checked);
        let Some((program, map)) = self.shown.as_ref().filter(|(_, map)| map.total() > 0) else {
            return widgets::placeholder(
                ui,
                icon::OUTLINE,
                "The map appears once a source builds.",
            );
        };
        ui.horizontal_wrapped(|ui| {
            ui.strong(format!("{} bytes in all", map.total()));
            ui.checkbox(&mut self.largest_first, "Largest first");
            match &map.pools {
                Ok(pools) => pools.iter().for_each(|pool| show_pool(ui, pool)),
                Err(why) => _ = ui.colored_label(theme::palette(ui).error, why),
            }
        });
        let mut rows = Vec::new();
        for area in &map.areas {
            let mut items: Vec<_> = area.items.iter().collect();
            if self.largest_first {
                items.sort_by_key(|item| std::cmp::Reverse(item.size));
            }
            rows.push(MapRow::Area(area));
            rows.extend(items.into_iter().map(MapRow::Item));
        }
        let largest = map.areas.iter().flat_map(|area| &area.items).map(|item| item.size).max();
        widgets::list(ui, rows.len(), |ui, index| match rows[index] {
            MapRow::Area(MapArea { title, size, gap, .. }) => {
                let unused = (*gap > 0).then(|| format!(", after {gap} unused"));
                let detail = format!("{size} bytes{}", unused.unwrap_or_default());
                ListRow::new(egui::RichText::new(title).strong()).detail(&detail).show(ui);
            }
            MapRow::Item(item) => {
                let detail =
                    format!("{} bytes of {} at {}", item.size, item.kind_name(), map.hex(item));
                let row = ListRow::new(&item.name).detail(&detail).depth(1).show(ui);
                let share = item.size as f32 / largest.unwrap_or(1) as f32;
                let size = vec2((row.rect.width() * share).max(2.0), row.rect.height() - 2.0);
                let bar = Rect::from_min_size(row.rect.min, size);
                ui.painter().rect_filled(bar, 2.0, bar_colour(ui, item.kind));
                if let Some(span) = item.definition.filter(|_| row.clicked()) {
                    let jump = Jump::new(TextVersion::Checked, program.location(span.line));
                    requests.push(Request::Jump(jump));
                }
            }
        });
    }

    fn follow(&mut self, host: &dyn IdeHost, checked: Option<&CheckedBuild>) {
        if let Some(Ok(finished)) = Task::take_finished(&mut self.task) {
            self.shown = Some(finished);
        }
        let program = checked.map(|checked| &checked.tracked.program);
        if let Some(program) = program.filter(|program| !program.build.has_errors()).cloned()
            && !self.asked_for.ptr_eq(&Arc::downgrade(&program))
        {
            self.asked_for = Arc::downgrade(&program);
            self.task = Some(Task::new(host, move |_| {
                let map = SizeMap::of(&program.build);
                (program, map)
            }));
        }
    }
}

fn show_pool(ui: &mut Ui, MemoryPool { name, size, free }: &MemoryPool) {
    let used = 1.0 - *free as f32 / *size as f32;
    ui.add(ProgressBar::new(used).desired_width(90.0).desired_height(8.0));
    ui.label(format!("{name}: {} of {} KB left", free >> 10, size >> 10));
}

fn bar_colour(ui: &Ui, kind: MapKind) -> Color32 {
    let palette = theme::palette(ui);
    let colour = match kind {
        MapKind::Code => palette.accent,
        MapKind::Data => palette.warning,
        MapKind::Reserved => ui.visuals().weak_text_color(),
    };
    colour.gamma_multiply(0.18)
}
