//! The console, the screen and the sound.

use std::path::PathBuf;

use rhai::{Engine, INT, Map};
use trap15_machine::Picture;

use super::{Shared, count, define};
use crate::harness::Harness;
use crate::report::Checked;
use crate::{Failure, picture, sound};

pub fn register(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "console", |harness| {
        Ok(harness.observe()?.session.recording.console().to_owned())
    });
    define!(engine, shared, "transcript", |harness| {
        Ok(harness.observe()?.session.recording.transcript().to_owned())
    });

    define!(engine, shared, "picture_width", |harness| Ok(INT::from(screen(harness)?.width)));
    define!(engine, shared, "picture_height", |harness| Ok(INT::from(screen(harness)?.height)));
    define!(engine, shared, "picture_hash", |harness| screen(harness).map(picture::fingerprint));
    define!(engine, shared, "pixel", |harness, x: INT, y: INT| {
        let mut rows = area(screen(harness)?, [x, y, 1, 1])?;
        Ok(rows.next().map_or(0, |row| picture::colour(row[0])))
    });
    define!(engine, shared, "find_colour", |harness, colour: INT| {
        let screen = screen(harness)?;
        find_colour(screen, colour, [0, 0, screen.width.into(), screen.height.into()])
    });
    define!(
        engine,
        shared,
        "find_colour",
        |harness, colour: INT, x: INT, y: INT, width: INT, height: INT| {
            find_colour(screen(harness)?, colour, [x, y, width, height])
        }
    );
    define!(engine, shared, "save_picture", |harness, name: &str| {
        let files = harness.loader.environment.files.clone();
        match output_path(harness, name)? {
            Some(path) => picture::save(&files, &path, screen(harness)?),
            None => Ok(()),
        }
    });
    define!(engine, shared, "expect_picture", |harness, name: &str| expect_picture(
        harness, name, 0
    ));
    define!(engine, shared, "expect_picture", |harness, name: &str, tolerated: INT| {
        expect_picture(harness, name, tolerated)
    });

    for (name, measure) in
        [("sound_level", sound::level as fn(&[f64]) -> f64), ("sound_pitch", sound::pitch)]
    {
        define!(engine, shared, name, |harness| {
            Ok(measure(&sound::samples(&harness.observe()?.sound, None)))
        });
        define!(engine, shared, name, |harness, side: &str| {
            let side = ["left", "right"].iter().position(|&known| known == side);
            let side = side.ok_or_else(|| Failure::of_script("a side is \"left\" or \"right\""))?;
            Ok(measure(&sound::samples(&harness.observe()?.sound, Some(side))))
        });
    }
}

fn screen(harness: &mut Harness) -> Checked<Picture<'_>> {
    Ok(harness.observe()?.session.machine().picture())
}

/// The rows of a rectangle.
fn area<'a>(
    screen: Picture<'a>,
    [x, y, width, height]: [INT; 4],
) -> Checked<impl Iterator<Item = &'a [u32]>> {
    let fits = |start: INT, length: INT, room: u32| {
        start >= 0 && (0..=INT::from(room) - start).contains(&length)
    };
    if !fits(x, width, screen.width) || !fits(y, height, screen.height) {
        let size = format!("{} by {}", screen.width, screen.height);
        return Err(Failure::of_script(format!(
            "this reaches outside the picture, which is {size}"
        )));
    }
    let (pixels, pitch) = (screen.pixels, INT::from(screen.width));
    Ok((y..y + height).map(move |y| &pixels[(y * pitch + x) as usize..][..width as usize]))
}

/// How many pixels have the colour, and the smallest rectangle around them.
fn find_colour(screen: Picture, colour: INT, within: [INT; 4]) -> Checked<Map> {
    let (mut count, mut corners) = (0, None);
    let matches = |pixel: &u32| picture::colour(*pixel) == colour;
    let (mut previous, mut in_row) = (&[][..], None);
    for (row, y) in area(screen, within)?.zip(within[1]..) {
        // Most rows of a background are the same as the one above, which is quick to tell.
        if row != std::mem::replace(&mut previous, row) {
            let ends = row.iter().position(matches).zip(row.iter().rposition(matches));
            in_row = ends.map(|(first, last)| {
                let found = row[first..=last].iter().filter(|pixel| matches(pixel)).count();
                [first, last, found].map(|number| number as INT)
            });
        }
        let Some([first, last, found]) = in_row else { continue };
        let (first, last) = (within[0] + first, within[0] + last);
        let [left, top, right, _] = corners.unwrap_or([first, y, last, y]);
        (count, corners) = (count + found, Some([left.min(first), top, right.max(last), y]));
    }
    let [x, y, right, bottom] = corners.unwrap_or([0, 0, -1, -1]);
    let fields = [
        ("count", count),
        ("x", x),
        ("y", y),
        ("width", right + 1 - x),
        ("height", bottom + 1 - y),
    ];
    Ok(fields.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
}

/// A PNG file under the script's folder.
fn beside_script(harness: &Harness, name: &str) -> Checked<PathBuf> {
    let path = harness.loader.script_folder().writable(name).ok();
    path.filter(|path| trap15_files::has_extension(path, &["png"])).ok_or_else(|| {
        Failure::of_script(format!("`{name}` is not a .png file under the script's folder"))
    })
}

/// Where a picture is written. In grading, that is nowhere unless a folder was chosen.
fn output_path(harness: &Harness, name: &str) -> Checked<Option<PathBuf>> {
    let path = beside_script(harness, name)?;
    Ok(match &harness.loader.options.pictures {
        Some(folder) => Some(folder.join(path.file_name().unwrap_or_default())),
        None => harness.loader.grading.is_none().then_some(path),
    })
}

fn expect_picture(harness: &mut Harness, name: &str, tolerated: INT) -> Checked<()> {
    let (reference, files) =
        (beside_script(harness, name)?, harness.loader.environment.files.clone());
    // A negative control sees a wrong screen on purpose, so that screen must not be saved.
    let is_control = harness.is_in_negative_control();
    if harness.loader.options.update_pictures && !is_control {
        return picture::save(&files, &reference, screen(harness)?);
    }
    harness.loader.inputs.insert(reference.clone());
    harness.observe()?;
    harness.note_verdict()?;
    let output = output_path(harness, name)?.filter(|_| !is_control);
    let evidence = |kind: &str| {
        // Not through a link that someone left under that name.
        Some(output.as_ref()?.with_extension(format!("{kind}.png")))
            .filter(|path| !files.is_link(path))
    };
    picture::compare(&files, screen(harness)?, &reference, count(tolerated)? as usize, evidence)
}
