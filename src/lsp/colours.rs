//! Swatches, and the text for a colour that was picked.

use std::path::Path;

use lsp_types::{Color, ColorInformation, ColorPresentation};
use trap15_analysis::{Analysis, Colours, with_colour};

use super::convert;

/// Only numbers: an editor would let its picker overwrite a name.
pub fn in_file(analysis: Analysis, path: &Path) -> Vec<ColorInformation> {
    let Some((file, source)) = analysis.source(path) else { return Vec::new() };
    let texts: Vec<_> = source.lines().collect();
    let (colours, mut found) = (Colours::of(analysis), Vec::new());
    for line in colours.lines_in(file) {
        let text = texts.get((line.number as usize).wrapping_sub(1)).unwrap_or(&"");
        for swatch in colours.on_line(analysis, line, text).into_iter().filter(|it| it.is_literal) {
            let [red, green, blue, alpha] =
                colours.gamut.colour(swatch.value).map(|level| f32::from(level) / 255.0);
            let range = convert::range(line.number, text, swatch.bytes);
            found.push(ColorInformation { range, color: Color { red, green, blue, alpha } });
        }
    }
    found
}

/// The machine's nearest colour, in the place of `literal`.
pub fn presentation(analysis: Analysis, literal: &str, picked: Color) -> ColorPresentation {
    let gamut = analysis.target.gamut();
    let colour = [picked.red, picked.green, picked.blue, 1.0].map(|it| (it * 255.0).round() as u8);
    let label = with_colour(literal, gamut, gamut.number(colour));
    ColorPresentation { label, text_edit: None, additional_text_edits: None }
}
