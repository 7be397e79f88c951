//! The machines' options as command-line arguments, made from the machines' descriptions.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use trap15_machine::{MachineOption, MachineOptions, OptionKind, OptionValue};
use trap15_project::all_machine_options;

use super::options::address;

pub struct MachineArguments(pub MachineOptions);

impl clap::Args for MachineArguments {
    fn augment_args(command: Command) -> Command {
        command.args(all_machine_options().into_iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for MachineArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = MachineOptions::default();
        for option in all_machine_options() {
            options.set(option, given_value(option, matches));
        }
        Ok(Self(options))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = Self::from_arg_matches(matches)?.0.or(std::mem::take(&mut self.0));
        Ok(())
    }
}

/// Each takes an [`OptionValue`], except that a flag takes a `bool` and a file a path.
fn argument(option: &'static MachineOption) -> Arg {
    let argument = Arg::new(option.key).long(option.flag).help(option.help).global(true);
    match option.kind {
        OptionKind::Flag { .. } => argument.action(ArgAction::SetTrue),
        OptionKind::Choice(choices) => {
            let names = choices.iter().map(|&(name, title)| PossibleValue::new(name).help(title));
            let chosen = move |given: String| {
                let found = choices.iter().find(|(name, _)| *name == given);
                found.map(|(name, _)| OptionValue::Choice(name)).ok_or("unknown")
            };
            argument
                .value_name("NAME")
                .value_parser(PossibleValuesParser::new(names).try_map(chosen))
        }
        OptionKind::Kilobytes { sizes, default } => {
            let sizes = Vec::from_iter(sizes.iter().map(u32::to_string)).join(", ");
            argument
                .help(format!("{}: {sizes} [default: {default}]", option.help))
                .value_name("KB")
                .value_parser(value_parser!(u32).map(|size| OptionValue::Number(size.into())))
        }
        OptionKind::Number => {
            argument.value_name("N").value_parser(value_parser!(u64).map(OptionValue::Number))
        }
        OptionKind::Addresses(usual) => argument
            .value_name("DEVICE=ADDRESS,...")
            .value_parser(move |text: &str| addresses(usual, text)),
        OptionKind::File(file) => argument
            .value_name(file.placeholder)
            .value_parser(PathBufValueParser::new())
            .action(if file.repeats { ArgAction::Append } else { ArgAction::Set }),
    }
}

fn given_value(option: &MachineOption, matches: &ArgMatches) -> Option<OptionValue> {
    match option.kind {
        OptionKind::Flag { .. } => matches.get_flag(option.key).then_some(OptionValue::Flag(true)),
        OptionKind::File(file) => {
            file.value(matches.get_many::<PathBuf>(option.key)?.cloned().collect())
        }
        _ => matches.get_one(option.key).cloned(),
    }
}

fn addresses(usual: &[(&'static str, u32)], text: &str) -> Result<OptionValue, String> {
    let moved = |part: &str| {
        let example = || format!("write it as DEVICE=ADDRESS, such as {}=$FF8000", usual[0].0);
        let (device, value) = part.split_once('=').ok_or_else(example)?;
        Ok((device.to_owned(), address(value)?))
    };
    OptionValue::addresses(usual, text.split(',').map(moved).collect::<Result<Vec<_>, String>>()?)
}
