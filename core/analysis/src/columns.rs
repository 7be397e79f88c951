//! Where tabs stop, and so which column a character is shown in.

use std::path::Path;

use trap15_files::has_extension;
use trap15_project::TextFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabStops {
    Every(u8),
    /// EASy68K's stops for the operation, the operands and the comment.
    Fields,
}

const FIELD_COLUMNS: [usize; 3] = [12, 20, 44];

impl TabStops {
    /// Those of EASy68K's trailer, or else the usual ones for such a file.
    pub fn of_file(path: &Path, format: &TextFormat) -> Self {
        let usual = if has_extension(path, &["x68", "l68"]) { 4 } else { 8 };
        let size = format.trailer_setting("Tab size").and_then(|size| size.parse().ok());
        match format.trailer_setting("Tab type") {
            Some("0") => Self::Fields,
            _ => Self::Every(size.unwrap_or(usual)),
        }
    }

    /// The first stop to the right of `column`.
    pub fn after(self, column: usize) -> usize {
        let every = |size: usize| (column / size + 1) * size;
        match self {
            Self::Every(size) => every(usize::from(size.max(1))),
            Self::Fields => FIELD_COLUMNS.into_iter().find(|&c| c > column).unwrap_or(every(4)),
        }
    }

    /// The last stop to the left of `column`.
    pub fn before(self, column: usize) -> usize {
        let stops = std::iter::successors(Some(0), |&stop| Some(self.after(stop)));
        stops.take_while(|&stop| stop < column).last().unwrap_or(0)
    }

    /// The column after `character`, which is shown at `column`.
    pub fn advance(self, column: usize, character: char) -> usize {
        if character == '\t' { self.after(column) } else { column + 1 }
    }

    /// The column after `characters`, which begin a line.
    pub fn width(self, characters: impl Iterator<Item = char>) -> usize {
        characters.fold(0, |column, character| self.advance(column, character))
    }

    /// `line` with spaces in place of its tabs.
    pub fn expand(self, line: &str) -> String {
        let (mut expanded, mut column) = (String::new(), 0);
        for character in line.chars() {
            let (shown, next) =
                (if character == '\t' { ' ' } else { character }, self.advance(column, character));
            expanded.extend(std::iter::repeat_n(shown, next - column));
            column = next;
        }
        expanded
    }

    /// How many of a line's `characters` come before the boundary nearest to `column`.
    pub fn index_at(self, characters: impl Iterator<Item = char>, column: f32) -> usize {
        let mut start = 0;
        let is_before = |&character: &char| {
            let end = self.advance(start, character);
            let middle = (start + end) as f32 / 2.0;
            start = end;
            middle <= column
        };
        characters.take_while(is_before).count()
    }
}
