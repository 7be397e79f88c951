//! One student's results, as Gradescope and Moodle's two graders read them.

use serde_json::{Value, json};

use super::feedback::Item;
use super::{Feedback, html, points};
use crate::Visibility;

impl Feedback {
    /// Gradescope's `results.json`.
    pub fn gradescope(&self) -> Value {
        let test = |(item, number): (&Item, usize)| {
            json!({
                "name": item.name,
                "name_format": "text",
                "number": number.to_string(),
                "score": item.earned,
                "max_score": item.points,
                "status": if item.is_passed { "passed" } else { "failed" },
                "output": item.details.join("\n"),
                "output_format": "text",
                "visibility": if item.is_hidden { self.hidden_visibility } else { Visibility::Visible },
            })
        };
        let leaderboard = self.leaderboard.iter().map(|entry| {
            let mut row = json!({ "name": entry.name, "value": entry.value });
            if entry.is_lowest_best {
                row["order"] = "asc".into();
            }
            row
        });
        json!({
            "score": self.earned,
            "output": self.problem.join("\n"),
            "output_format": "text",
            "visibility": Visibility::Visible,
            // What Trap15 prints is for the teacher, and explains the hidden checks too.
            "stdout_visibility": Visibility::Hidden,
            "tests": self.items.iter().zip(1..).map(test).collect::<Value>(),
            "leaderboard": leaderboard.collect::<Value>(),
        })
    }

    /// What VPL scans an evaluation's output for. With `out_of`, the mark is scaled to that.
    pub fn vpl(&self, out_of: Option<f64>) -> String {
        // A program could otherwise print itself a mark.
        let inert = |text: &str| {
            text.replace(":=>>", ":=> >").replace("--|>", "--| >").replace("<|--", "< |--")
        };
        let quoted =
            |lines: &[String]| lines.iter().map(|it| format!(">{}\n", inert(it))).collect();
        let mut comments: String = quoted(&self.problem);
        for item in &self.items {
            let (name, verdict) = (inert(&item.name), item.verdict().1.to_lowercase());
            let marks = format!("{} of {}", points(item.earned), points(item.points));
            comments += &format!("-{name}: {verdict}, {marks}\n{}", quoted(&item.details));
        }
        let mark = out_of.map_or(self.earned, |top| top * self.fraction());
        format!("<|--\n{comments}--|>\nGrade :=>> {}\n", points(mark))
    }

    /// What CodeRunner takes from a template that grades all tests at once. It escapes the cells.
    pub fn coderunner(&self) -> Value {
        let row = |item: &Item| {
            let marks = format!("{} of {}", points(item.earned), points(item.points));
            json!([item.is_passed, item.name, marks, item.details.join("\n"), item.is_hidden])
        };
        let headings = json!(["iscorrect", "Check", "Points", "Details", "ishidden"]);
        let rows: Value = std::iter::once(headings).chain(self.items.iter().map(row)).collect();
        let mut result = json!({ "fraction": self.fraction(), "testresults": rows });
        if !self.problem.is_empty() {
            result["prologuehtml"] = format!("<pre>{}</pre>", html::lines(&self.problem)).into();
        }
        result
    }
}
