//! The `[[asset]]` rules of `trap15.toml`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use toml::{Table, Value};
use trap15_asm::ProcessorFamily;
use trap15_assets::{ByteOrder, Gamut, Recipe};
use trap15_files::{FolderAccess, case_folded, is_source};

use crate::{Project, Target};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetRule {
    /// The name of the result, from the project's root.
    pub name: String,
    /// Where the result seems to lie.
    pub path: PathBuf,
    /// The name of the file that it is made from. Empty for a table.
    pub from: String,
    pub recipe: Recipe,
    /// `None` if it is for every machine.
    pub target: Option<Target>,
}

impl AssetRule {
    pub(crate) fn read_all(tables: Vec<Table>, access: &FolderAccess) -> Result<Vec<Self>> {
        let (mut rules, mut taken) = (Vec::new(), BTreeSet::new());
        for (table, number) in tables.into_iter().zip(1..) {
            let name = table.get("name").and_then(Value::as_str).map(|name| format!("`{name}`"));
            let title = name.unwrap_or_else(|| format!("number {number}"));
            let rule =
                Self::read(table, access).with_context(|| format!("in the asset {title}"))?;
            ensure!(
                taken.insert((case_folded(&rule.path), rule.target)),
                "there are two assets {title}"
            );
            rules.push(rule);
        }
        Ok(rules)
    }

    fn read(mut table: Table, access: &FolderAccess) -> Result<Self> {
        let mut text = |key: &str| match table.remove(key) {
            None => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => bail!("`{key}` must be a string"),
        };
        let (name, from, kind, target) =
            (text("name")?, text("from")?, text("to")?, text("target")?);
        let name = name.context("`name` is missing")?;
        let recipe = Recipe::new(&kind.context("`to` is missing")?, table)?;
        ensure!(from.is_some() || !recipe.kind.needs_file(), "`from` is missing");
        ensure!(from.is_none() || recipe.kind.needs_file(), "a table has no `from`");
        let named = |name: &str| {
            let target = Target::ALL.into_iter().find(|target| target.name() == name);
            target.with_context(|| format!("there is no target `{name}`"))
        };
        let target = target.as_deref().or(recipe.kind.machine()).map(named).transpose()?;
        access.readable(&name).context("its name cannot be used")?;
        let path = access.files().resolve(access.folder(), &name)?;
        ensure!(!is_source(&path), "it is binary, and its name is that of a source");
        Ok(Self { name, path, from: from.unwrap_or_default(), recipe, target })
    }

    pub fn is_for(&self, target: Target) -> bool {
        self.target.is_none_or(|own| own == target)
    }
}

impl Target {
    pub fn gamut(self) -> Gamut {
        Gamut::of_machine(self.name())
    }

    /// The recipe, with this machine's order of bytes if its kind has one and it names none.
    pub fn complete(self, mut recipe: Recipe) -> Recipe {
        if self.usual_dialect().description().processor == ProcessorFamily::Mos6502
            && recipe.kind.options().contains(&"byte-order")
        {
            recipe.options.byte_order.get_or_insert(ByteOrder::Little);
        }
        recipe
    }
}

impl Project {
    /// The rules that convert this file, those of the project's target first.
    pub fn rules_from(&self, path: &Path) -> Vec<&AssetRule> {
        let access = FolderAccess::new(self.files.clone(), &self.root);
        let reads_it =
            |rule: &&AssetRule| access.readable(&rule.from).is_ok_and(|from| from == path);
        let mut rules: Vec<_> = self.asset_rules.iter().filter(reads_it).collect();
        rules.sort_by_key(|rule| !rule.is_for(self.target));
        rules
    }
}

/// Reads a file that a rule or a map names, for a [`trap15_assets::Reader`].
pub fn read_asset(access: &FolderAccess, name: &str) -> Result<Arc<[u8]>, String> {
    let path = access.readable(name).map_err(|refusal| refusal.to_string())?;
    let bytes = access.files().read_limited(&path).map_err(crate::files::file_error);
    bytes.map(Arc::from).map_err(|why| why.to_string())
}
