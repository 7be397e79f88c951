//! An assignment's brief. For an exercise of the course, also its solution and the next exercise.

use egui::{Context, Margin, ScrollArea, Ui};
use trap15_files::{FolderAccess, has_extension};
use trap15_project::{Assignment, Project};
use trap15_teaching::Exercise;

use crate::ide::markdown::{Clicked, MarkdownView};
use crate::ide::request::Request;
use crate::ide::theme::icon;
use crate::ide::widgets;

#[derive(Default)]
pub struct Brief {
    /// As it was last read. It is empty if the assignment has no brief.
    text: String,
    /// `None` until it is first shown.
    view: Option<MarkdownView>,
    is_stale: bool,
    solution: Option<MarkdownView>,
}

impl Brief {
    /// Has the file read again when it is next shown.
    pub fn refresh(&mut self) {
        self.is_stale = true;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        assignment: Option<&Assignment>,
    ) -> Option<Request> {
        if let Some(assignment) = assignment.filter(|_| self.is_stale || self.view.is_none()) {
            self.read(ui.ctx(), project, assignment);
        }
        let view = self.view.as_mut().filter(|_| !self.text.is_empty());
        let Some((view, assignment)) = view.zip(assignment) else {
            widgets::placeholder(ui, icon::REFERENCE, "An assignment's brief.md is shown here");
            return None;
        };
        let scroll = ScrollArea::vertical().auto_shrink(false).content_margin(Margin::same(6));
        let content = scroll.show(ui, |ui| {
            let link = match view.show(ui) {
                Some(Clicked::Link(target)) => follow(&target, project, assignment),
                _ => None,
            };
            let exercise = Exercise::installed_at(&assignment.root);
            link.or(exercise.and_then(|it| course_footer(ui, it, project, &mut self.solution)))
        });
        content.inner
    }

    fn read(&mut self, context: &Context, project: &Project, assignment: &Assignment) {
        let access = FolderAccess::new(project.files.clone(), &assignment.root);
        let path = access.reach(&assignment.brief).ok();
        let text = path.and_then(|path| project.read_text(&path).ok()).map(|file| file.text);
        let text = text.unwrap_or_default();
        if text != self.text {
            *self = Self { text, ..Self::default() };
        }
        let new = || MarkdownView::new(&self.text).code_in(project.dialect);
        self.view.get_or_insert_with(new).load_pictures(context, |link| {
            project.files.read_limited(&assignment.linked_file(&project.files, link)?).ok()
        });
        self.is_stale = false;
    }
}

/// Nothing but a PDF goes to another program, since a brief may come from anyone.
fn follow(link: &str, project: &Project, assignment: &Assignment) -> Option<Request> {
    let path = assignment.linked_file(&project.files, link)?;
    Some(match has_extension(&path, &["pdf"]) {
        true => Request::OpenExternally(path),
        false => Request::Open(path),
    })
}

fn course_footer(
    ui: &mut Ui,
    exercise: Exercise,
    project: &Project,
    solution: &mut Option<MarkdownView>,
) -> Option<Request> {
    ui.separator();
    let next = exercise
        .next()
        .filter(|next| ui.button(format!("{}  Next: {}", icon::GO, next.title())).clicked());
    ui.collapsing("Show a solution", |ui| {
        let fenced = || format!("```asm\n{}```", exercise.solution());
        solution
            .get_or_insert_with(|| MarkdownView::new(&fenced()).code_in(project.dialect))
            .show(ui);
    });
    next.map(Request::StartExercise)
}
