//! `trap15 convert`.

use std::cell::RefCell;
use std::io::Write;
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Command, FromArgMatches};
use toml::Table;
use trap15_assets::{Asset, Converted, Failure, Kind, OPTIONS, Reader, Recipe, ValueKind};
use trap15_files::{FolderAccess, Outputs};
use trap15_project::{
    AssetFiles, Project, Settings, Target, find_root, is_made_include, made_include, read_asset,
};

use super::{Exit, UsageError, diagnostics};
use crate::native::disk;

#[derive(clap::Args)]
pub struct Arguments {
    /// A picture, map, sound or tune. A table needs none. With --rules, a main source or its folder
    file: Option<PathBuf>,
    /// What to make of it
    #[arg(long, value_name = "KIND", value_parser = kinds(), required_unless_present = "rules")]
    to: Option<String>,
    /// Write all that the project's [[asset]] rules make, and assets.i, into the folder OUT
    #[arg(long, requires = "file", conflicts_with_all = ["to", "part", "all_parts", "constants", "marks"])]
    rules: bool,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write this part, such as `palette`, in place of the main one
    #[arg(long, value_name = "NAME")]
    part: Option<String>,
    /// Also write each part, as OUT.NAME
    #[arg(long, conflicts_with = "part")]
    all_parts: bool,
    /// Also write the sizes as an include, such as ball.i, in the --dialect or the machine's usual one
    #[arg(long, value_name = "FILE")]
    constants: Option<PathBuf>,
    /// If the picture breaks the hardware's rules, write a PNG of it with those cells marked
    #[arg(long, value_name = "PNG")]
    marks: Option<PathBuf>,
    #[command(flatten)]
    options: ConversionOptions,
}

fn kinds() -> PossibleValuesParser {
    Kind::ALL.iter().map(|kind| PossibleValue::new(kind.name()).help(kind.summary())).into()
}

/// The options as a rule in `trap15.toml` would have them.
struct ConversionOptions(Table);

impl clap::Args for ConversionOptions {
    fn augment_args(command: Command) -> Command {
        command.args(OPTIONS.iter().map(|option| {
            let argument = Arg::new(option.key).long(option.key).help(option.help);
            let argument = match option.value {
                ValueKind::Switch => argument
                    .value_parser(["true", "false"])
                    .hide_possible_values(true)
                    .value_name("false")
                    .require_equals(true)
                    .num_args(..=1)
                    .default_missing_value("true"),
                ValueKind::Number(..) => argument.value_name("N"),
                ValueKind::Text(form) => argument.value_name(form),
            };
            let argument = match option.key {
                "dither" => {
                    argument.require_equals(true).num_args(..=1).default_missing_value("diffusion")
                }
                "colours" => argument.alias("colors"),
                "multicolour" => argument.alias("multicolor"),
                "expression" => argument.allow_hyphen_values(true),
                _ => argument,
            };
            argument.conflicts_with("rules").help_heading("Conversion options")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ConversionOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = OPTIONS.iter().filter_map(|option| {
            let text = matches.get_one::<String>(option.key)?.as_str();
            let value = if option.value == ValueKind::Switch {
                (text == "true").into()
            } else {
                text.into()
            };
            Some((option.key.to_owned(), value))
        });
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Exit> {
    let file = arguments.file.as_deref().unwrap_or(Path::new(""));
    let Some(kind) = &arguments.to else { return follow_rules(file, &arguments.output, settings) };
    let recipe = Recipe::new(kind, arguments.options.0.clone());
    let recipe = recipe.map_err(|why| UsageError(format!("{why:#}")))?;
    if arguments.file.is_some() != recipe.kind.needs_file() {
        let needs = if recipe.kind.needs_file() { "needs a" } else { "takes no" };
        return Err(UsageError(format!("{kind} {needs} file")).into());
    }
    let of_kind = Target::ALL.into_iter().find(|it| Some(it.name()) == recipe.kind.machine());
    let of_dialect = settings.dialect.map(Target::usual_for);
    let target = settings.target.or(of_kind).or(of_dialect).unwrap_or(Target::ALL[0]);
    let recipe = target.complete(recipe);

    // A map may have come from anyone, so what it names stays in its project or the working folder.
    let files = disk();
    let root = find_root(&*files, files.real_path(file).parent().unwrap_or(file));
    let named = [file.into(), root.clone()]
        .into_iter()
        .chain(recipe.options.palette.iter().map(PathBuf::from));
    let allowed: Vec<_> = named.chain(settings.include_folders.clone()).collect();
    let access = FolderAccess::new(files.clone(), Path::new(".")).allowing(&allowed);
    let outputs = RefCell::new(Outputs::new(files));
    outputs.borrow_mut().add_project(&root);
    let read = |name: &str| {
        access.readable(name).iter().for_each(|path| outputs.borrow_mut().add_input(path));
        read_asset(&access, name)
    };

    match recipe.convert(&file.to_string_lossy(), &read) {
        Ok(converted) => {
            let dialect = settings.dialect.unwrap_or(target.usual_dialect());
            let name = arguments.output.file_name().unwrap_or_default().to_string_lossy();
            let constants: Vec<_> = converted.constants_for(&name).collect();
            let include =
                (arguments.constants.clone()).map(|path| (path, made_include(dialect, &constants)));
            write(arguments, recipe.kind, &converted, include, outputs.into_inner())?;
            Ok(Exit::Done)
        }
        Err(failure) => {
            let marked = report(&failure, &recipe, &read);
            if let (Some(path), Some(picture)) = (&arguments.marks, marked) {
                outputs.borrow().write(path, &trap15_assets::encode_png(&picture)?)?;
            }
            Ok(Exit::Failed)
        }
    }
}

fn write(
    arguments: &Arguments,
    kind: Kind,
    converted: &Converted,
    include: Option<(PathBuf, String)>,
    outputs: Outputs,
) -> Result<()> {
    let Arguments { output, part, all_parts, .. } = arguments;
    let main = part.as_deref().map_or(Ok(&converted.bytes), |part| converted.part(part));
    let mut files = vec![(output.clone(), &main.map_err(|why| UsageError(why.to_string()))?[..])];
    let is_wanted = |name| *all_parts || part.is_none() && kind.essential_parts().contains(name);
    let parts = converted.parts.iter().filter(|(name, _)| is_wanted(name));
    files.extend(parts.map(|(name, bytes)| (output.with_added_extension(name), &bytes[..])));
    files.extend(include.iter().map(|(path, text)| (path.clone(), text.as_bytes())));
    write_all(&outputs, &files)?;
    diagnostics::print_warnings(&converted.warnings);
    let is_telling = |name: &str| !name.ends_with("SIZE") && name != "CHECKSUM";
    let constants = converted.constants.iter().filter(|(name, _)| is_telling(name));
    let constants: Vec<_> = constants.map(|(name, value)| format!("{name} {value}")).collect();
    Ok(writeln!(std::io::stdout(), "{}", constants.join(", "))?)
}

fn follow_rules(source: &Path, folder: &Path, settings: &Settings) -> Result<Exit> {
    let project = Project::open(&disk(), source, settings)?;
    let AssetFiles { files, inputs, warnings } = project.asset_files()?;
    let mut outputs = Outputs::new(disk());
    outputs.add_project(&project.root);
    inputs.iter().for_each(|path| outputs.add_input(path));
    let files: Vec<_> = files.iter().map(|(name, bytes)| (folder.join(name), &bytes[..])).collect();
    for (path, _) in files.iter().filter(|(path, _)| !disk().exists(path)) {
        outputs.check(path)?;
        std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
    }
    write_all(&outputs, &files)?;
    diagnostics::print_warnings(&warnings);
    Ok(Exit::Done)
}

/// Writes none unless all may be written. An include is replaced only if a conversion made it.
fn write_all(outputs: &Outputs, files: &[(PathBuf, &[u8])]) -> Result<()> {
    let is_ours = |path: &Path| is_made_include(&*disk(), path);
    outputs.check_all(files.iter().map(|(path, _)| path.as_path()).filter(|it| !is_ours(it)))?;
    for (path, bytes) in files {
        match is_ours(path) {
            true => outputs.rewrite_source(path, bytes)?,
            false => outputs.write(path, bytes)?,
        }
        writeln!(std::io::stdout(), "{}: {} bytes", path.display(), bytes.len())?;
    }
    Ok(())
}

/// Prints the failure with a map of its cells, and gives the picture with them marked.
fn report(failure: &Failure, recipe: &Recipe, read: Reader) -> Option<trap15_assets::Picture> {
    diagnostics::print_message(Level::ERROR, &failure.to_string());
    failure.help.iter().for_each(|help| diagnostics::print_message(Level::HELP, help));
    failure.marks.first()?;
    let asset = Asset::read(&failure.file, recipe.options.layer.as_deref(), read);
    let picture = asset.and_then(Asset::into_art).ok()?.picture;
    diagnostics::print_message(
        Level::NOTE,
        &format!("the cells are marked X:\n{}", failure.map(&picture)),
    );
    Some(failure.marked_picture(&picture))
}
