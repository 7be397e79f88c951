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
/// How many findings the terminal shows.
const MOST_LINES: usize = 30;

/// The submissions whose passages are all the same.
struct Group<'a> {
    members: Vec<&'a (String, Work)>,
    /// Sorted, and each only once.
    passages: Vec<u64>,
}

/// Two groups that are alike, or one that has several members.
struct Finding {
    groups: [usize; 2],
    /// How much of each one's own code is in the other's.
    shares: [f64; 2],
    passages: usize,
}

pub struct Similarity<'a> {
    groups: Vec<Group<'a>>,
    /// The most alike first.
    findings: Vec<Finding>,
}

impl<'a> Similarity<'a> {
    /// Its time grows with the size of the class, and not with the number of its pairs.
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

        let mut findings = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            if group.members.len() > 1 {
                let passages = group.passages.len();
                findings.push(Finding { groups: [index; 2], shares: [1.0; 2], passages });
            }
            let mut shared = FxHashMap::<usize, usize>::default();
            let others = group.passages.iter().filter_map(|hash| holders.get(hash)).flatten();
            others
                .filter(|&&other| other > index)
                .for_each(|&it| *shared.entry(it).or_default() += 1);
            for (other, passages) in shared.into_iter().filter(|it| it.1 >= LEAST_PASSAGES) {
                let shares = [index, other].map(|group| passages as f64 / own[group] as f64);
                if shares.iter().any(|&share| share >= LEAST_SHARE) {
                    findings.push(Finding { groups: [index, other], shares, passages });
                }
            }
        }
        findings.sort_by(|a, b| {
            let strength = |it: &Finding| it.shares[0] + it.shares[1];
            strength(b)
                .total_cmp(&strength(a))
                .then((b.passages, a.groups).cmp(&(a.passages, b.groups)))
        });
        Self { groups, findings }
    }

    /// One finding in a line of words.
    fn describe(&self, finding: &Finding) -> String {
        let [first, second] = finding.groups.map(|index| {
            let names = self.groups[index].members.iter().map(|(name, _)| plain(name));
            names.collect::<Vec<_>>().join(", ")
        });
        let [own, other] = finding.shares.map(|share| (share * 100.0).floor());
        let size = format!("{} passages", finding.passages);
        match finding.groups[0] == finding.groups[1] {
            true => format!("{first}: the same, in all {size}"),
            false => format!("{first} and {second}: {own}% and {other}% alike, in {size}"),
        }
    }

    pub fn text(&self) -> String {
        if self.findings.is_empty() {
            return "No two submissions are similar.\n".into();
        }
        let mut text = "Similar but for names, comments and layout, for you to judge:\n".to_owned();
        for finding in self.findings.iter().take(MOST_LINES) {
            _ = writeln!(text, "  {:.400}", self.describe(finding));
        }
        if let Some(more @ 1..) = self.findings.len().checked_sub(MOST_LINES) {
            _ = writeln!(text, "  and {more} more, which the page lists");
        }
        text
    }
}
