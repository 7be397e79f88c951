//! `--across`, which runs a script on several models of a machine.

use trap15_machine::{MachineOption, MachineOptions, OptionKind, OptionValue};
use trap15_project::all_machine_options;

use crate::cli::UsageError;

const MOST_MACHINES: usize = 1000;
/// For an option that takes any number, if none is given.
const USUAL_SEEDS: &str = "1..3";

/// An option, and the values to try, each as the user would write it.
#[derive(Clone)]
pub struct Axis {
    option: &'static MachineOption,
    values: Vec<(String, OptionValue)>,
}

/// One value of each axis.
#[derive(Clone, Default)]
pub struct Variant {
    titles: Vec<String>,
    pub options: MachineOptions,
}

impl Variant {
    /// A script's name, with what sets this run of it apart.
    pub fn name(&self, script: &str) -> String {
        if self.titles.is_empty() {
            script.into()
        } else {
            format!("{script} ({})", self.titles.join(", "))
        }
    }
}

/// Reads `OPTION` or `OPTION=VALUE,VALUE`.
pub fn axis(text: &str) -> Result<Axis, String> {
    let (flag, given) =
        text.split_once('=').map_or((text, None), |(flag, given)| (flag, Some(given)));
    let all = all_machine_options();
    let varying = Vec::from_iter(all.into_iter().filter_map(|it| Some((it, choices(it)?))));
    let Some((option, usual)) = varying.iter().find(|(option, _)| option.flag == flag) else {
        let flags = Vec::from_iter(varying.iter().map(|(option, _)| option.flag));
        return Err(format!("`{flag}` is not one of {}", flags.join(", ")));
    };
    let mut values = Vec::new();
    for word in given.unwrap_or(usual).split(',') {
        let words = match word.split_once("..").map(|(first, last)| (first.parse(), last.parse())) {
            Some((Ok::<u64, _>(first), Ok(last))) if first <= last => {
                (first..=last).take(MOST_MACHINES + 1).map(|it| it.to_string()).collect()
            }
            _ => vec![word.to_owned()],
        };
        for word in words {
            let is_offered =
                option.kind == OptionKind::Number || usual.split(',').any(|it| it == word);
            let value = serde_json::from_str(&word).unwrap_or(serde_json::Value::from(&*word));
            let value =
                option.read(&value).or_else(|_| option.read(serde_json::Value::from(&*word)));
            let value = value.ok().filter(|_| is_offered);
            let value =
                value.ok_or_else(|| format!("`{word}` is no value for {flag}; try {usual}"))?;
            values.push((format!("{flag}={word}"), value));
        }
    }
    Ok(Axis { option, values })
}

/// The values that are tried if none are given. `None` for an option that cannot be varied.
fn choices(option: &MachineOption) -> Option<String> {
    let words: Vec<String> = match option.kind {
        OptionKind::Flag { .. } => vec!["false,true".into()],
        OptionKind::Choice(choices) => choices.iter().map(|(name, _)| name.to_string()).collect(),
        OptionKind::Kilobytes { sizes, .. } => sizes.iter().map(u32::to_string).collect(),
        OptionKind::Number => vec![USUAL_SEEDS.into()],
        OptionKind::Addresses(_) | OptionKind::File(_) => return None,
    };
    Some(words.join(","))
}

/// Every combination. With no axes, that is one, which chooses nothing.
pub fn variants(axes: &[Axis]) -> Result<Vec<Variant>, UsageError> {
    let mut variants = vec![Variant::default()];
    for Axis { option, values } in axes {
        if variants.len() * values.len() > MOST_MACHINES {
            return Err(UsageError(format!("--across makes more than {MOST_MACHINES} machines")));
        }
        let extend = |variant: &Variant, (title, value): &(String, OptionValue)| {
            let mut variant = variant.clone();
            variant.titles.push(title.clone());
            variant.options.set(option, Some(value.clone()));
            variant
        };
        let each = variants.iter().flat_map(|it| values.iter().map(move |value| extend(it, value)));
        variants = each.collect();
    }
    Ok(variants)
}
