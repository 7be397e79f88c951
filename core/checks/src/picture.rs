//! Comparing the screen with a reference picture.

use std::path::{Path, PathBuf};

use trap15_files::SharedFiles;
use trap15_host::encode_png;
use trap15_machine::{Picture, rgb};

use super::Failure;
use super::report::Checked;

const DIFFERENT: u32 = rgb(0xFF, 0x00, 0xFF);

/// A pixel as scripts write it: `0xRRGGBB`.
pub fn colour(pixel: u32) -> i64 {
    (pixel.swap_bytes() >> 8).into()
}

/// A short name for the picture's exact contents.
pub fn fingerprint(picture: Picture) -> String {
    let size = [picture.width, picture.height];
    let bytes: Vec<u8> =
        size.iter().chain(picture.pixels).flat_map(|it| it.to_le_bytes()).collect();
    super::provenance::sha256(&bytes)[..16].to_owned()
}

pub fn save(files: &SharedFiles, path: &Path, picture: Picture) -> Checked<()> {
    let save = || {
        files.create_folder(path.parent().unwrap_or(path))?;
        image::ImageResult::Ok(files.write(path, &encode_png(picture)?)?)
    };
    save().map_err(|error| Failure::of_script(format!("cannot write {}: {error}", path.display())))
}

/// Fails if more than `tolerated` pixels differ. Then it writes the screen, and the screen with
/// the differences marked, at the paths that `evidence` gives for those two kinds.
pub fn compare(
    files: &SharedFiles,
    picture: Picture,
    reference: &Path,
    tolerated: usize,
    evidence: impl Fn(&str) -> Option<PathBuf>,
) -> Checked<()> {
    let name = reference.file_name().unwrap_or_default().display();
    let read = || image::load_from_memory(&files.read_limited(reference)?);
    let expected = read().map_err(|error| {
        Failure::of_script(format!("cannot read {name}: {error}; --update-pictures writes it"))
    })?;
    let expected = expected.into_rgb8();
    let mut failure = Failure::of_program(format!("the screen is not like {name}"));
    let mut marked = Vec::new();
    if expected.dimensions() == (picture.width, picture.height) {
        let wanted = expected.pixels().map(|&image::Rgb([red, green, blue])| rgb(red, green, blue));
        let differs: Vec<bool> = wanted.zip(picture.pixels).map(|(a, &b)| a != b).collect();
        let count = differs.iter().filter(|&&differs| differs).count();
        let Some(first) = differs.iter().position(|&differs| differs).filter(|_| count > tolerated)
        else {
            return Ok(());
        };
        let (x, y) = (first as u32 % picture.width, first as u32 / picture.width);
        let found = format!("{count}, the first at ({x}, {y})");
        failure.comparison = Some((format!("at most {tolerated} different pixels"), found));
        let dimmed = |pixel: u32| rgb(0, 0, 0) | (pixel >> 2 & 0x3F_3F3F);
        let mark = |(&differs, &pixel)| if differs { DIFFERENT } else { dimmed(pixel) };
        marked.extend(differs.iter().zip(picture.pixels).map(mark));
    } else {
        let size = |(width, height)| format!("{width} by {height} pixels");
        failure.comparison =
            Some((size(expected.dimensions()), size((picture.width, picture.height))));
    }
    for (kind, pixels) in [("actual", picture.pixels), ("difference", &marked)] {
        if let Some(path) = evidence(kind).filter(|_| !pixels.is_empty()) {
            save(files, &path, Picture { pixels, ..picture })?;
            failure.pictures.push(path);
        }
    }
    Err(failure)
}
