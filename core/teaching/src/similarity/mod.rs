//! Finds submissions that are the same but for names, comments and layout.
//!
//! Each source is cut into passages of a few statements, and two works are alike as far as they have
//! the same passages, in any order. That is evidence for a person to judge, and changes no mark.

mod fingerprint;
mod page;

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashMap;
use trap15_checks::output::plain;

pub use fingerprint::{Starter, Work};

/// A pair is listed if this much of either's own code is in the other's.
const LEAST_SHARE: f64 = 0.6;
/// Unless the two are the same throughout, they must also share this many passages.
const LEAST_PASSAGES: usize = 8;
/// A passage is the obvious way to do a thing if a quarter of the different works have it, but
/// never if there are fewer of those than the first number, and always from the second on.
const COMMON_FROM: [usize; 2] = [8, 50];
/// A solution that went round the class would pass for the obvious way. So works with this many
/// common passages are listed together after all, if each is this much like the first.
const CIRCLE_PASSAGES: usize = 40;
const CIRCLE_SHARE: f64 = 0.85;
/// How many findings the terminal shows, and how many names in one.
const MOST_LINES: usize = 30;
const MOST_NAMES: usize = 20;

/// The submissions whose passages are all the same.
struct Group<'a> {
    members: Vec<&'a (String, Work)>,
    /// Sorted, and each only once.
    passages: Vec<u64>,
}

struct Finding {
    groups: Vec<usize>,
    likeness: Likeness,
    passages: usize,
}

enum Likeness {
    /// One group that has several members.
    Same,
    /// Two groups, with how much of each one's own code is in the other's.
    Pair([f64; 2]),
    /// Groups that are nearly the same, in code that much of the class has.
    Circle,
}

pub struct Similarity<'a> {
    groups: Vec<Group<'a>>,
    /// The most alike first.
    findings: Vec<Finding>,
}

impl<'a> Similarity<'a> {
    /// Pairs are found through the passages that they share, so most are never compared.
    pub fn of(works: &'a [(String, Work)]) -> Self {
        let mut same = BTreeMap::<_, Vec<_>>::new();
        for named in works.iter().filter(|(_, work)| !work.passages.is_empty()) {
            let mut passages: Vec<_> = named.1.passages.iter().map(|it| it.hash).collect();
            passages.sort_unstable();
            passages.dedup();
            same.entry(passages).or_default().push(named);
        }
        let mut groups: Vec<_> =
            same.into_iter().map(|(passages, members)| Group { members, passages }).collect();
        groups.sort_by_key(|group| &group.members[0].0);

        let mut holders = FxHashMap::<u64, Vec<usize>>::default();
        for (index, group) in groups.iter().enumerate() {
            group.passages.iter().for_each(|&hash| holders.entry(hash).or_default().push(index));
        }
        let common = (groups.len() / 4).clamp(COMMON_FROM[0], COMMON_FROM[1]);
        holders.retain(|_, holders| holders.len() < common);
        let own =
            |group: &Group| group.passages.iter().filter(|it| holders.contains_key(it)).count();
        let own: Vec<_> = groups.iter().map(own).collect();

        let mut findings = circles(&groups, &own);
        for (index, group) in groups.iter().enumerate() {
            if group.members.len() > 1 {
                let passages = group.passages.len();
                findings.push(Finding { groups: vec![index], likeness: Likeness::Same, passages });
            }
            let mut shared = FxHashMap::<usize, usize>::default();
            let others = group.passages.iter().filter_map(|hash| holders.get(hash)).flatten();
            others
                .filter(|&&other| other > index)
                .for_each(|&it| *shared.entry(it).or_default() += 1);
            for (other, passages) in shared.into_iter().filter(|it| it.1 >= LEAST_PASSAGES) {
                let shares = [index, other].map(|group| passages as f64 / own[group] as f64);
                if shares.iter().any(|&share| share >= LEAST_SHARE) {
                    let (groups, likeness) = (vec![index, other], Likeness::Pair(shares));
                    findings.push(Finding { groups, likeness, passages });
                }
            }
        }
        findings.sort_by(|a, b| {
            let strength = |finding: &Finding| match finding.likeness {
                Likeness::Same => 1.0,
                Likeness::Pair([first, second]) => first.midpoint(second),
                Likeness::Circle => CIRCLE_SHARE,
            };
            strength(b)
                .total_cmp(&strength(a))
                .then((b.passages, &a.groups).cmp(&(a.passages, &b.groups)))
        });
        Self { groups, findings }
    }

    /// One finding in a line of words.
    fn describe(&self, finding: &Finding, most_names: usize) -> String {
        let names = |groups: &[usize]| {
            let members = groups.iter().flat_map(|&index| &self.groups[index].members);
            members.map(|(name, _)| plain(name)).collect::<Vec<_>>()
        };
        let (all, size) = (names(&finding.groups), format!("{} passages", finding.passages));
        let listed = |names: &[String]| match names.split_at_checked(most_names) {
            Some((shown, rest @ [_, ..])) => {
                format!("{} and {} more", shown.join(", "), rest.len())
            }
            _ => names.join(", "),
        };
        match finding.likeness {
            Likeness::Same => format!("{}: the same, in all {size}", listed(&all)),
            Likeness::Circle => format!("{}: nearly the same, in about {size}", listed(&all)),
            Likeness::Pair(shares) => {
                let [own, other] = shares.map(|share| (share * 100.0).floor());
                let [first, second] = [0, 1].map(|side| listed(&names(&[finding.groups[side]])));
                format!("{first} and {second}: {own}% and {other}% alike, in {size}")
            }
        }
    }

    pub fn text(&self) -> String {
        if self.findings.is_empty() {
            return "No two submissions are similar.\n".into();
        }
        let mut text = "Similar but for names, comments and layout, for you to judge:\n".to_owned();
        for finding in self.findings.iter().take(MOST_LINES) {
            _ = writeln!(text, "  {}", self.describe(finding, MOST_NAMES));
        }
        if let Some(more @ 1..) = self.findings.len().checked_sub(MOST_LINES) {
            _ = writeln!(text, "  and {more} more, which the page lists");
        }
        text
    }
}

/// `uncommon` is how many of each group's passages are rare enough to be found by pairs.
fn circles(groups: &[Group], uncommon: &[usize]) -> Vec<Finding> {
    let mut circles = Vec::<Finding>::new();
    for (index, Group { passages, .. }) in groups.iter().enumerate() {
        if passages.len() - uncommon[index] < CIRCLE_PASSAGES.max(passages.len() / 2) {
            continue;
        }
        let is_like =
            |circle: &&mut Finding| are_nearly_same(passages, &groups[circle.groups[0]].passages);
        match circles.iter_mut().find(is_like) {
            Some(circle) => circle.groups.push(index),
            None => circles.push(Finding {
                groups: vec![index],
                likeness: Likeness::Circle,
                passages: passages.len(),
            }),
        }
    }
    circles.retain(|circle| circle.groups.len() > 1);
    circles
}

/// Both are sorted.
fn are_nearly_same(first: &[u64], second: &[u64]) -> bool {
    let needed = (first.len().max(second.len()) as f64 * CIRCLE_SHARE).ceil() as usize;
    let mut missing = first.iter().filter(|hash| second.binary_search(hash).is_err());
    first.len().checked_sub(needed).is_some_and(|spare| missing.nth(spare).is_none())
}
