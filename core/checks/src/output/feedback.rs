//! What a student may learn of a report.
//!
//! Everything that goes to students is written from a [`Feedback`], and never from a [`Report`], so
//! this is the one place that keeps hidden inputs and the teacher's solution from them.

use std::path::MAIN_SEPARATOR;

use super::summary::describe;
use super::{UniqueNames, html, plain, points};
use crate::report::Disclosure;
use crate::{Failure, LeaderboardEntry, Outcome, Report, Visibility};

pub struct Feedback {
    pub earned: f64,
    pub possible: f64,
    pub(super) items: Vec<Item>,
    /// What stopped the script, as lines of plain text.
    pub(super) problem: Vec<String>,
    /// Empty unless every public check passed, so that a wrong program wins nothing.
    pub(super) leaderboard: Vec<LeaderboardEntry>,
    pub(super) hidden_visibility: Visibility,
}

/// One check.
pub(super) struct Item {
    pub name: String,
    pub earned: f64,
    pub points: f64,
    pub is_passed: bool,
    pub is_hidden: bool,
    /// Lines of plain text.
    pub details: Vec<String>,
}

impl Feedback {
    pub fn of(report: &Report) -> Self {
        let chosen = report.hidden_feedback.unwrap_or_default();
        let home = report.script.parent().unwrap_or(&report.script);
        let home = format!("{}{MAIN_SEPARATOR}", home.display());
        let disclose = |failure: &Failure, is_hidden: bool| match failure.disclosure {
            Disclosure::AsItsCheck | Disclosure::Never if is_hidden => Vec::new(),
            Disclosure::Never => {
                vec!["The checks could not go on. Your teacher can see why.".into()]
            }
            _ => {
                describe(failure, None).iter().map(|line| plain(&line.replace(&home, ""))).collect()
            }
        };
        let (mut names, mut items, mut hidden) = (UniqueNames::default(), Vec::new(), 0);
        for check in report.counted() {
            hidden += usize::from(check.is_hidden);
            let name = match check.is_hidden && !chosen.names {
                true => format!("Hidden check {hidden}"),
                false => plain(&check.name),
            };
            items.push(Item {
                name: names.claim(&name),
                earned: check.earned,
                points: check.points,
                is_passed: check.passed(),
                is_hidden: check.is_hidden,
                details: match &check.outcome {
                    Outcome::Failed(failure) => disclose(failure, check.is_hidden),
                    Outcome::NotReached => vec!["The checks stopped before this one.".into()],
                    Outcome::Passed | Outcome::Skipped => Vec::new(),
                },
            });
        }
        let is_right =
            report.error.is_none() && items.iter().all(|it| it.is_passed || it.is_hidden);
        Self {
            earned: report.earned(),
            possible: report.possible(),
            items,
            problem: report.error.iter().flat_map(|error| disclose(error, false)).collect(),
            leaderboard: if is_right { report.leaderboard.clone() } else { Vec::new() },
            hidden_visibility: chosen.visibility,
        }
    }

    /// The share of the points that was earned. Where there are none, only passing counts.
    pub(super) fn fraction(&self) -> f64 {
        let is_right = self.problem.is_empty() && self.items.iter().all(|item| item.is_passed);
        if self.possible > 0.0 { self.earned / self.possible } else { f64::from(is_right) }
    }

    /// A web page that needs no other file.
    pub fn page(&self, title: &str, student: &str) -> String {
        let block = |lines: &[String]| match lines {
            [] => String::new(),
            _ => format!("<pre>{}</pre>", html::lines(lines)),
        };
        let rows = self.items.iter().map(|item| {
            let (class, verdict) = item.verdict();
            format!(
                "<tr><td class=\"{class}\">{verdict}</td><td>{}{}</td><td class=\"number\">{} of {}</td></tr>\n",
                html::escape(&item.name),
                block(&item.details),
                points(item.earned),
                points(item.points),
            )
        });
        let remark = match self.items.iter().any(|item| item.is_hidden) {
            true => "<p class=\"quiet\">Hidden checks show only their points.</p>",
            false => "",
        };
        let body = format!(
            "<p>{}</p>\n<p class=\"total\">{} of {} points</p>\n{}<table>\n\
             <tr><th>Result</th><th>Check</th><th class=\"number\">Points</th></tr>\n{}</table>\n{remark}",
            html::escape(student),
            points(self.earned),
            points(self.possible),
            block(&self.problem),
            rows.collect::<String>(),
        );
        html::page(title, &body)
    }
}

impl Item {
    /// A class of the style sheet, and a word.
    pub fn verdict(&self) -> (&'static str, &'static str) {
        match self.is_passed {
            true => ("good", "Passed"),
            false if self.earned > 0.0 => ("part", "Partly"),
            false => ("bad", "Failed"),
        }
    }
}
