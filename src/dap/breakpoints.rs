//! The editor's breakpoints, which it sets one kind or one file at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_asm::Text;
use trap15_debugger::{
    Breakpoint, BreakpointStatus, HintSettings, Location, Place, Reason, Setting,
};
use trap15_machine::HintKind;
use trap15_project::{Overlays, TextFile};

use super::adapter::Adapter;
use super::memory::{address_from, reference_to};
use super::sources::Source;
use crate::native::disk;

const HINT_FILTER: &str = "hint";
const END_FILTER: &str = "end";

/// The breakpoints that one request replaces.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    File(PathBuf),
    Functions,
    Instructions,
    Data,
}

struct Entry {
    id: u32,
    /// Or why the editor's words make none.
    breakpoint: Result<Breakpoint, String>,
    /// Its status, but for the hits, when the editor was last told of it.
    told: Option<BreakpointStatus>,
}

#[derive(Default)]
pub struct Breakpoints {
    groups: BTreeMap<Group, Vec<Entry>>,
    /// Each file as it was when its breakpoints were set. The session follows their lines from there.
    texts: Overlays,
    last_id: u32,
    /// Whether the view's statuses may still be those of an earlier list.
    is_being_set: bool,
    stopping_hints: BTreeSet<HintKind>,
    pub stops_at_end: bool,
}

/// The members that every kind of breakpoint has.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Conditions {
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Deserialize)]
pub struct Wanted<P> {
    #[serde(flatten)]
    place: P,
    #[serde(flatten)]
    conditions: Conditions,
}

#[derive(Deserialize)]
pub struct List<P> {
    breakpoints: Vec<Wanted<P>>,
}

#[derive(Deserialize)]
pub struct FileList {
    source: Source,
    breakpoints: Option<Vec<Wanted<AtLine>>>,
    /// The older form of the list.
    lines: Option<Vec<u32>>,
}

#[derive(Deserialize)]
pub struct AtLine {
    line: u32,
}

#[derive(Deserialize)]
pub struct AtFunction {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AtInstruction {
    instruction_reference: String,
    offset: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AtData {
    data_id: String,
    access_type: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Filters {
    #[serde(default)]
    filters: Vec<String>,
    #[serde(default)]
    filter_options: Vec<FilterOptions>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FilterOptions {
    filter_id: String,
    condition: Option<String>,
}

/// A fault always stops the program, so it needs no filter.
pub fn exception_filters() -> Value {
    json!([
        {
            "filter": HINT_FILTER,
            "label": "Hints",
            "description": "Stop where the program does something that is probably a mistake",
            "supportsCondition": true,
            "conditionDescription": "The names of the hints, such as unwritten-read; none for all",
        },
        {
            "filter": END_FILTER,
            "label": "End of the program",
            "description": "Stay in the debugger when the program ends, to look or to step back",
        },
    ])
}

/// The `dataId` for so many bytes from the value of an expression.
pub fn data_id(address: &str, length: u32) -> String {
    format!("{length}@{address}")
}

impl Conditions {
    fn at(self, place: Result<Place>) -> Result<Breakpoint> {
        let from_hit = first_hit(self.hit_condition.as_deref().unwrap_or_default())
            .context("a hit count is a number, such as 100 or >= 100: it acts from that hit on")?;
        let [condition, log] = [self.condition, self.log_message].map(Option::unwrap_or_default);
        Ok(Breakpoint { condition, log, from_hit, ..Breakpoint::at(place?) })
    }
}

fn first_hit(condition: &str) -> Option<u64> {
    let number = |text: &str| text.trim().parse::<u64>().ok();
    match condition.trim() {
        "" => Some(0),
        text if let Some(count) = text.strip_prefix(">=") => number(count),
        text if let Some(count) = text.strip_prefix('>') => number(count)?.checked_add(1),
        text => number(text),
    }
}

fn hints_named(names: &str) -> Result<Vec<HintKind>> {
    let find = |name: &str| {
        let kind = HintKind::ALL.into_iter().find(|kind| kind.name() == name);
        kind.with_context(|| {
            format!("`{name}` is none of {}", HintKind::ALL.map(HintKind::name).join(", "))
        })
    };
    match names.trim() {
        "" => Ok(HintKind::ALL.into()),
        names => names.split([',', ' ']).filter(|name| !name.is_empty()).map(find).collect(),
    }
}

impl Breakpoints {
    /// Those that the runner has, in the order of its statuses.
    fn given(&self) -> impl Iterator<Item = (&Group, u32, &Breakpoint)> {
        let entries =
            self.groups.iter().flat_map(|(group, all)| all.iter().map(move |it| (group, it)));
        entries.filter_map(|(group, it)| Some((group, it.id, it.breakpoint.as_ref().ok()?)))
    }
}

impl Adapter {
    pub fn set_source_breakpoints(&mut self, list: FileList) -> Result<Value> {
        let path = self.sources.path_of(&list.source)?;
        let encoding = self.view.program.as_ref().map(|it| it.build.project.encoding());
        match TextFile::read(&*disk(), &path, encoding.unwrap_or_default()) {
            Ok(file) => self.breakpoints.texts.insert(path.clone(), Text::utf8(file.text)),
            Err(_) => self.breakpoints.texts.remove(&path),
        };
        let plain = |line| Wanted { place: AtLine { line }, conditions: Conditions::default() };
        let lines = list.lines.into_iter().flatten().map(plain);
        let mut wanted = list.breakpoints.unwrap_or_else(|| lines.collect());
        wanted.iter_mut().for_each(|it| it.place.line = self.sources.line_from(it.place.line));
        self.replace_group(Group::File(path.clone()), wanted, |AtLine { line }| {
            Ok(Place::Line { path: path.clone(), line })
        })
    }

    pub fn set_function_breakpoints(&mut self, list: List<AtFunction>) -> Result<Value> {
        self.replace_group(Group::Functions, list.breakpoints, |AtFunction { name }| {
            Ok(Place::Address { address: name })
        })
    }

    pub fn set_instruction_breakpoints(&mut self, list: List<AtInstruction>) -> Result<Value> {
        self.replace_group(Group::Instructions, list.breakpoints, |at| {
            let address = address_from(&at.instruction_reference, at.offset)?;
            Ok(Place::Address { address: u32::try_from(address)?.to_string() })
        })
    }

    pub fn set_data_breakpoints(&mut self, list: List<AtData>) -> Result<Value> {
        self.replace_group(Group::Data, list.breakpoints, |AtData { data_id, access_type }| {
            let (length, address) = data_id.split_once('@').context("the `dataId` is not ours")?;
            let (read, write) = match access_type.as_deref() {
                None | Some("write") => (false, true),
                Some("read") => (true, false),
                Some("readWrite") => (true, true),
                Some(other) => bail!("`{other}` is not a kind of access"),
            };
            Ok(Place::Memory { address: address.into(), length: length.parse()?, read, write })
        })
    }

    fn replace_group<P>(
        &mut self,
        group: Group,
        wanted: Vec<Wanted<P>>,
        place_of: impl Fn(P) -> Result<Place>,
    ) -> Result<Value> {
        let last_id = &mut self.breakpoints.last_id;
        let entries = wanted.into_iter().map(|Wanted { place, conditions }| {
            *last_id += 1;
            let breakpoint = conditions.at(place_of(place)).map_err(|why| format!("{why:#}"));
            Entry { id: *last_id, breakpoint, told: None }
        });
        self.breakpoints.groups.insert(group.clone(), entries.collect());
        self.breakpoints.is_being_set = true;
        self.give_breakpoints();
        // The answer comes with a view that has the new statuses, or fails if there is no program.
        self.call(|_| Ok(())).ok();
        self.breakpoints.is_being_set = false;
        let described = self.describe_breakpoints(|of, _, _| *of == group);
        Ok(json!({ "breakpoints": described }))
    }

    pub fn give_breakpoints(&self) {
        let is_debugged = !self.launch.as_ref().is_some_and(|launch| launch.no_debug);
        let given = self
            .breakpoints
            .given()
            .map(|(_, _, breakpoint)| Breakpoint { enabled: is_debugged, ..breakpoint.clone() });
        let texts = self.breakpoints.texts.clone();
        self.runner.set(Setting::Breakpoints { breakpoints: given.collect(), texts });
    }

    /// Tells the editor of those that a launch, a loader or a reload has moved, armed or broken.
    pub fn report_changed_breakpoints(&mut self) {
        if !self.breakpoints.is_being_set {
            for breakpoint in self.describe_breakpoints(|_, told, status| told != status) {
                self.client
                    .event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
            }
        }
    }

    /// The protocol's `Breakpoint` for each one that is wanted, given its group, the status that
    /// the editor knows of and its present one.
    fn describe_breakpoints(
        &mut self,
        is_wanted: impl Fn(&Group, &Option<BreakpointStatus>, &Option<BreakpointStatus>) -> bool,
    ) -> Vec<Value> {
        let (mut statuses, mut described) = (self.view.breakpoints.iter(), Vec::new());
        for (group, entries) in &mut self.breakpoints.groups {
            for Entry { id, breakpoint, told } in entries {
                let status = breakpoint.is_ok().then(|| statuses.next()).flatten();
                let status = status.map(|status| BreakpointStatus { hits: 0, ..status.clone() });
                if !is_wanted(group, told, &status) {
                    continue;
                }
                let problem = match (&*breakpoint, &status) {
                    (Err(why), _) => Some(why.clone()),
                    (_, None) => Some("the program has not been launched".into()),
                    (_, Some(status)) => status.problem.clone(),
                };
                let first = status.as_ref().and_then(|it| Some(*it.addresses.first()?.start()));
                let first = first.filter(|_| *group != Group::Data);
                let place = self.view.program.as_ref().and_then(|program| {
                    let location = match group {
                        Group::File(path) => {
                            Location { path: path.clone(), line: status.as_ref()?.line? }
                        }
                        _ => program.locate(first?)?,
                    };
                    self.sources.place(program, &location)
                });
                let (source, line) = place.unzip();
                let line = line.or(match breakpoint {
                    Ok(Breakpoint { place: Place::Line { line, .. }, .. }) => {
                        Some(self.sources.line_for(*line))
                    }
                    _ => None,
                });
                described.push(json!({
                    "id": id,
                    "verified": problem.is_none(),
                    "message": problem,
                    "source": source,
                    "line": line,
                    "instructionReference": first.map(reference_to),
                }));
                *told = status;
            }
        }
        described
    }

    /// The protocol's reason for a stop at breakpoints, and the ids of those that are there.
    pub fn breakpoints_hit(&self, reason: &Reason) -> (&'static str, Vec<u32>) {
        let pc = self.view.program.as_ref().map_or(0, |it| it.processor().wrap(self.view.pc));
        let (address, is_data) = match reason {
            Reason::Watch { address, .. } => (*address, true),
            _ => (pc, false),
        };
        let all = self.breakpoints.given().zip(&self.view.breakpoints);
        let hit: Vec<_> = all
            .filter(|((group, _, breakpoint), status)| {
                (**group == Group::Data) == is_data
                    && breakpoint.log.is_empty()
                    && status.addresses.iter().any(|range| range.contains(&address))
            })
            .map(|((group, id, _), _)| (group, id))
            .collect();
        let reason = match hit.first() {
            _ if is_data => "data breakpoint",
            Some((Group::Functions, _)) => "function breakpoint",
            Some((Group::Instructions, _)) => "instruction breakpoint",
            _ => "breakpoint",
        };
        (reason, hit.into_iter().map(|(_, id)| id).collect())
    }

    pub fn set_exception_breakpoints(&mut self, wanted: Filters) -> Result<Value> {
        let plain = |filter_id| FilterOptions { filter_id, condition: None };
        let (mut hints, mut stops_at_end, mut answers) = (BTreeSet::new(), false, Vec::new());
        for filter in wanted.filters.into_iter().map(plain).chain(wanted.filter_options) {
            stops_at_end |= filter.filter_id == END_FILTER;
            let named = match filter.filter_id.as_str() {
                HINT_FILTER => hints_named(&filter.condition.unwrap_or_default()),
                END_FILTER => Ok(Vec::new()),
                other => Err(anyhow::anyhow!("there is no filter `{other}`")),
            };
            let problem = named.map(|named| hints.extend(named)).err().map(|why| why.to_string());
            answers.push(json!({ "verified": problem.is_none(), "message": problem }));
        }
        (self.breakpoints.stopping_hints, self.breakpoints.stops_at_end) = (hints, stops_at_end);
        self.give_hints();
        Ok(json!({ "breakpoints": answers }))
    }

    pub fn give_hints(&self) {
        let Some(launch) = &self.launch else { return };
        let mut stop_on = self.breakpoints.stopping_hints.clone();
        stop_on.retain(|_| !launch.no_debug);
        let enabled = launch.hints.unwrap_or(true);
        self.runner.set(Setting::Hints(HintSettings { enabled, stop_on }));
    }
}
