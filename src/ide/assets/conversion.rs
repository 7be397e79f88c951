//! What an asset is shown as, and converting it to that in the background.

use std::path::Path;
use std::sync::Arc;

use egui::{ComboBox, Ui};
use trap15_assets::{Art, Asset, Converted, Dither, Failure, Gamut, Kind, Recipe, Size};
use trap15_project::Project;

use super::file::AssetFile;
use crate::ide::host::IdeHost;
use crate::ide::task::Task;
use crate::ide::widgets;

/// One of the project's rules for a file, or a kind of result that suits it.
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub title: String,
    pub recipe: Recipe,
    pub is_rule: bool,
}

impl Choice {
    /// The likeliest first.
    pub fn all(project: &Project, path: &Path, asset: &Asset) -> Vec<Self> {
        let rules = project.rules_from(path).into_iter().filter(|it| it.recipe.kind.takes(asset));
        let mut rules: Vec<_> = rules.collect();
        let foreign = rules.split_off(rules.partition_point(|it| it.is_for(project.target)));
        let of_rule = |rule: &trap15_project::AssetRule| Self {
            title: format!("{} ({})", rule.name, rule.recipe.kind.name()),
            recipe: rule.recipe.clone(),
            is_rule: true,
        };
        let own = if let Asset::Art(art) = asset { art.own_recipe() } else { None };
        let mut kinds = Kind::suiting(asset, project.target.name());
        kinds.retain(|&kind| own.as_ref().is_none_or(|own| own.kind != kind));
        let plain = own.into_iter().chain(kinds.into_iter().map(Recipe::plain));
        let plain =
            plain.map(|recipe| Self { title: recipe.kind.name().into(), recipe, is_rule: false });
        rules
            .into_iter()
            .map(of_rule)
            .chain(plain)
            .chain(foreign.into_iter().map(of_rule))
            .collect()
    }
}

/// Which of the choices is shown, with the options that can be tried where there is no rule.
#[derive(Default)]
pub struct Chooser {
    choices: Vec<Choice>,
    chosen: usize,
    frame: String,
    reduces: bool,
    dithers: bool,
}

impl Chooser {
    pub fn new(choices: Vec<Choice>) -> Self {
        Self { choices, ..Self::default() }
    }

    /// The choice stays, unless the likeliest is now another, as when a rule has been added.
    pub fn update(&mut self, new: Self) {
        let title = |choices: &[Choice], index: usize| Some(choices.get(index)?.title.clone());
        let kept = title(&self.choices, self.chosen)
            .filter(|_| title(&self.choices, 0) == title(&new.choices, 0));
        self.chosen =
            new.choices.iter().position(|it| Some(&it.title) == kept.as_ref()).unwrap_or(0);
        self.choices = new.choices;
    }

    pub fn recipe(&self) -> Option<Recipe> {
        let Choice { recipe, is_rule, .. } = self.choices.get(self.chosen)?;
        let mut recipe = recipe.clone();
        if !is_rule {
            let may_reduce = self.reduces && recipe.kind.options().contains(&"reduce");
            recipe.options.frame = Size::try_from(self.frame.clone()).ok();
            recipe.options.reduce = may_reduce;
            recipe.options.dither = (may_reduce && self.dithers).then_some(Dither::Diffusion);
        }
        Some(recipe)
    }

    pub fn gamut(&self) -> Gamut {
        let machine = self.choices.get(self.chosen).and_then(|it| it.recipe.kind.machine());
        Gamut::of_machine(machine.unwrap_or_default())
    }

    /// `from` is the file's name in a rule.
    pub fn show(&mut self, ui: &mut Ui, from: &str) {
        let Some(Choice { title, is_rule, recipe }) = self.choices.get(self.chosen) else { return };
        let list = ComboBox::from_id_salt("shown as").selected_text(title).show_ui(ui, |ui| {
            for (index, Choice { title, recipe, .. }) in self.choices.iter().enumerate() {
                ui.selectable_value(&mut self.chosen, index, title)
                    .on_hover_text(recipe.kind.summary());
            }
        });
        list.response.accessible_name(format!("Shown as {title}"));
        if *is_rule {
            return;
        }
        widgets::text_field(ui, &mut self.frame, "Frame: 16x16", 84.0);
        if recipe.kind.options().contains(&"reduce") {
            ui.checkbox(&mut self.reduces, "Reduce");
            if self.reduces {
                ui.checkbox(&mut self.dithers, "Dither");
            }
        }
        if let Some(recipe) = self.recipe() {
            copy_rule_button(ui, &recipe, from);
        }
    }
}

/// For a recipe with no options but those that a [`Chooser`] offers.
pub fn copy_rule_button(ui: &mut Ui, Recipe { kind, options }: &Recipe, from: &str) {
    let button = ui.button("Copy the rule");
    if button
        .on_hover_text("Paste it into trap15.toml, and each build converts this file")
        .clicked()
    {
        let stem = Path::new(from).file_stem().unwrap_or_default().to_string_lossy();
        let extension = kind.name().rsplit('-').next().unwrap_or_default();
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let mut lines = vec![
            "[[asset]]".to_owned(),
            format!("name = {}", quoted(&format!("{stem}.{extension}"))),
            format!("from = {}", quoted(from)),
            format!("to = {}", quoted(kind.name())),
        ];
        lines.extend(options.frame.map(|size| format!("frame = \"{size}\"")));
        lines.extend(options.reduce.then(|| "reduce = true".into()));
        lines.extend(options.dither.map(|_| "dither = true".into()));
        ui.ctx().copy_text(lines.join("\n") + "\n");
    }
}

pub type Outcome = Result<Converted, Failure>;

/// Keeps up with a picture that is being painted, one conversion at a time.
#[derive(Default)]
pub struct Conversion {
    asked: Option<(Arc<Art>, Recipe)>,
    task: Option<Task<Outcome>>,
}

impl Conversion {
    /// Something else that it reads may have changed.
    pub fn repeat(&mut self) {
        self.asked = None;
    }

    /// Gives each outcome once.
    pub fn poll(
        &mut self,
        host: &dyn IdeHost,
        file: &AssetFile,
        art: &Arc<Art>,
        recipe: Recipe,
    ) -> Option<Outcome> {
        let finished = Task::take_finished(&mut self.task);
        let is_asked = |(own, its): &(_, _)| Arc::ptr_eq(own, art) && *its == recipe;
        if self.task.is_none() && !self.asked.as_ref().is_some_and(is_asked) {
            self.asked = Some((art.clone(), recipe.clone()));
            let (file, art) = (file.clone(), art.clone());
            self.task = Some(Task::new(host, move |_| match recipe.options.layer {
                // The picture in memory has its layers merged.
                Some(_) => recipe.convert(&file.name, &|name| file.read(name)),
                None => recipe.convert_art(&art, &|name| file.read(name)),
            }));
        }
        Some(finished?.unwrap_or_else(|aborted| Err(anyhow::Error::from(aborted).into())))
    }
}
