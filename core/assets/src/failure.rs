//! Why an asset could not be converted, and where on the picture.

use std::fmt;

use crate::{Picture, Rect};

/// How many marks a message spells out.
const MOST_LISTED: usize = 4;
/// The most columns, and rows, of a map in a terminal.
const MAP_SIZE: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// As it was named. Empty for a table.
    pub file: String,
    pub message: String,
    pub help: Option<String>,
    /// The cells that break the hardware's rules, in the pixels of the file.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub area: Rect,
    /// What is wrong there, such as "has 5 colours".
    pub why: String,
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { file: String::new(), message: message.into(), help: None, marks: Vec::new() }
    }

    pub(crate) fn marked(rule: impl Into<String>, marks: Vec<Mark>) -> Self {
        Self { marks, ..Self::new(rule) }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn or_reduce(self) -> Self {
        self.help("repaint it, or ask for `reduce` or `dither`")
    }

    /// The picture's cells as lines of text, with `X` for those that are marked.
    pub fn map(&self, picture: &Picture) -> String {
        let step = |length: usize| length.div_ceil(MAP_SIZE).next_multiple_of(8);
        let (across, down) = (step(picture.width), step(picture.height));
        let mut rows =
            vec![vec!['.'; picture.width.div_ceil(across)]; picture.height.div_ceil(down)];
        for Mark { area, .. } in &self.marks {
            for row in
                rows.iter_mut().take((area.y + area.height).div_ceil(down)).skip(area.y / down)
            {
                let cells = row.iter_mut().take((area.x + area.width).div_ceil(across));
                cells.skip(area.x / across).for_each(|cell| *cell = 'X');
            }
        }
        rows.into_iter().map(String::from_iter).collect::<Vec<_>>().join("\n")
    }

    /// The picture, dimmed but for the marked cells, which get a red edge.
    pub fn marked_picture(&self, picture: &Picture) -> Picture {
        let original = picture.colours();
        let mut colours: Vec<_> =
            original.iter().map(|&[r, g, b, _]| [r / 3, g / 3, b / 3, 255]).collect();
        for Mark { area, .. } in &self.marks {
            for at in area.offsets(picture.width).filter(|&at| at < original.len()) {
                let (x, y) = (at % picture.width, at / picture.width);
                let is_edge = [area.x, area.x + area.width - 1].contains(&x)
                    || [area.y, area.y + area.height - 1].contains(&y);
                colours[at] = if is_edge { [255, 0, 0, 255] } else { original[at] };
            }
        }
        Picture::direct(picture.width, picture.height, colours)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(f, "cannot convert {}: ", self.file)?;
        }
        f.write_str(&self.message)?;
        for (index, Mark { area, why }) in self.marks.iter().take(MOST_LISTED).enumerate() {
            let joint = if index == 0 { ", but the cell" } else { "; that" };
            write!(f, "{joint} at {},{} {why}", area.x, area.y)?;
        }
        match self.marks.len().saturating_sub(MOST_LISTED) {
            0 => Ok(()),
            more => write!(f, "; and {more} more"),
        }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::new(format!("{error:#}"))
    }
}
