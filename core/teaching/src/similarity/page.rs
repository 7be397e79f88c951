//! The findings as a web page, with the shared code side by side.

use std::collections::BTreeSet;
use std::fmt::Write;

use trap15_checks::output::html;

use super::fingerprint::PASSAGE_LENGTH;
use super::{Finding, Similarity, Work};

/// Findings past this many are listed without their code.
const MOST_SHOWN: usize = 100;
/// Of one side of a finding.
const MOST_LINES: usize = 600;

impl Similarity<'_> {
    pub fn page(&self, title: &str) -> String {
        let mut body = format!(
            "<p>This is evidence for you to judge, and no verdict. A passage is {PASSAGE_LENGTH} \
             instructions in a row, whatever their labels, registers, comments and layout. Starter \
             code does not count. What much of the class has counts only in works that are nearly the \
             same throughout. Answers to a short task can \
             be the same by chance.</p>\n"
        );
        if self.findings.is_empty() {
            body += "<p>No two submissions are similar.</p>\n";
        }
        for (index, finding) in self.findings.iter().enumerate() {
            let line = html::escape(&self.describe(finding, usize::MAX));
            _ = match index < MOST_SHOWN {
                true => writeln!(
                    body,
                    "<details><summary>{line}</summary>{}</details>",
                    self.side_by_side(finding)
                ),
                false => writeln!(body, "<div>{line}</div>"),
            };
        }
        html::page(title, &body)
    }

    fn side_by_side(&self, finding: &Finding) -> String {
        let is_one_group = finding.groups.len() == 1;
        let [first, second] =
            [0, usize::from(!is_one_group)].map(|side| &self.groups[finding.groups[side]]);
        let sides =
            [(first.members[0], second), (second.members[usize::from(is_one_group)], first)];
        let cells = sides.map(|((name, work), other)| {
            let code = shared_lines(work, &other.passages);
            format!("<td><b>{}</b><pre>{}</pre></td>", html::escape(name), html::lines(code))
        });
        format!("<table class=\"pair\"><tr>{}</tr></table>", cells.concat())
    }
}

/// The lines of `work` that lie in any of these sorted passages, under the names of their files.
fn shared_lines(work: &Work, passages: &[u64]) -> Vec<String> {
    let shared = work.passages.iter().filter(|it| passages.binary_search(&it.hash).is_ok());
    let places: BTreeSet<_> =
        shared.flat_map(|it| it.lines.clone().map(|line| (it.file, line))).collect();
    let mut shown = Vec::new();
    for (file, (name, text)) in work.files.iter().enumerate() {
        let mut next = None;
        for (number, line) in text.lines().enumerate().filter(|it| places.contains(&(file, it.0))) {
            match next.replace(number + 1) {
                None => shown.push(name.clone()),
                Some(expected) if expected != number => shown.push("    …".into()),
                Some(_) => {}
            }
            shown.push(format!("{:5}  {:.200}", number + 1, html::without_tabs(line)));
        }
    }
    if shown.len() > MOST_LINES {
        shown.truncate(MOST_LINES);
        shown.push("    and more".into());
    }
    shown
}
