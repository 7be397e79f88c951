//! The names that Canvas and Moodle give to the files in a download of a whole class, and those
//! that files pick up on a student's computer.

use std::sync::LazyLock;

use regex::Regex;

/// `hopperg_LATE_4021_88317_sort-1.X68`, where the numbers are the student's and the upload's. What
/// is typed into the page instead has no upload, as in `hopperg_4021_text.html`.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    let ending = r"(?:(?<upload>[1-9]\d*)_(?<name>.+)|(?<typed>(?:text|link)\.html))";
    Regex::new(&format!(r"^(?<who>\D.*?)(?<late>_LATE|_late)?_(?<id>[1-9]\d*)_{ending}$")).unwrap()
});
/// `Grace Hopper_4021_assignsubmission_file_`, as a folder or before a file's name.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<who>.+_\d+)_assignsubmission_[a-z]+(?:_(?<name>.*))?$").unwrap()
});
/// What Canvas adds to the name of a file that was uploaded before.
static REPEAT_MARK: LazyLock<Regex> = LazyLock::new(|| {
    let mark = r"-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    Regex::new(&format!(r"^(?<stem>.+?)(?:{mark})+(?<extension>\.[^.]+)$")).unwrap()
});

/// What a browser adds to a second download, and what Notepad adds to any name.
static SAVING_MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<stem>.+?)(?: ?\(\d{1,3}\))*(?<extension>\.[^.]+)(?i:\.txt)?$").unwrap()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Canvas,
    Moodle,
}

/// What the name of one entry of a download says.
pub struct Upload {
    pub platform: Platform,
    /// With the student's number, since names repeat.
    pub student: String,
    /// As the student named it. It is empty for a folder that holds the student's files.
    pub name: String,
    pub is_late: bool,
    /// Canvas's number for the upload.
    pub number: Option<String>,
}

impl Upload {
    pub fn parse(entry: &str) -> Option<Self> {
        let (platform, parts) = match MOODLE.captures(entry) {
            Some(parts) => (Platform::Moodle, parts),
            None => (Platform::Canvas, CANVAS.captures(entry)?),
        };
        let part = |name| parts.name(name).map(|part| part.as_str().to_owned());
        let id = part("id").map(|id| format!("_{id}")).unwrap_or_default();
        Some(Self {
            platform,
            student: part("who")? + id.as_str(),
            name: part("name").or_else(|| part("typed")).unwrap_or_default(),
            is_late: part("late").is_some(),
            number: part("upload"),
        })
    }
}

/// `sort.X68` for `sort-2.X68`.
pub fn without_repeat_mark(name: &str) -> Option<String> {
    REPEAT_MARK.captures(name).map(|parts| format!("{}{}", &parts["stem"], &parts["extension"]))
}

/// `sort.X68` for `sort (1).X68` or `sort.X68.txt`.
pub fn without_saving_marks(name: &str) -> Option<String> {
    let parts = SAVING_MARK.captures(name)?;
    Some(format!("{}{}", &parts["stem"], &parts["extension"])).filter(|plain| plain != name)
}
