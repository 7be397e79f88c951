//! The console, the screen and the sound.

use std::path::PathBuf;

use rhai::{Engine, INT, Map};
use trap15_machine::Picture;

use super::{Shared, count, define};
use crate::bench::Bench;
use crate::report::Checked;
use crate::{Failure, picture, sound};

pub fn register(engine: &mut Engine, shared: &Shared) {
    define!(engine, shared, "console", |bench| Ok(bench
        .guest()?
        .session
        .recording
        .console()
        .to_owned()));

    define!(engine, shared, "picture_width", |bench| Ok(INT::from(screen(bench)?.width)));
    define!(engine, shared, "picture_height", |bench| Ok(INT::from(screen(bench)?.height)));
    define!(engine, shared, "picture_hash", |bench| screen(bench).map(picture::fingerprint));
    define!(engine, shared, "pixel", |bench, x: INT, y: INT| {
        let mut pixels = area(screen(bench)?, [x, y, 1, 1])?;
        Ok(pixels.next().map_or(0, |(_, _, colour)| colour))
    });
    define!(engine, shared, "find_colour", |bench, colour: INT| {
        let screen = screen(bench)?;
        find_colour(screen, colour, [0, 0, screen.width.into(), screen.height.into()])
    });
    define!(
        engine,
        shared,
        "find_colour",
        |bench, colour: INT, x: INT, y: INT, width: INT, height: INT| {
            find_colour(screen(bench)?, colour, [x, y, width, height])
        }
    );
    define!(engine, shared, "save_picture", |bench, name: &str| {
        match output_path(bench, name)? {
            Some(path) => picture::save(&path, screen(bench)?),
            None => Ok(()),
        }
    });
    define!(engine, shared, "expect_picture", |bench, name: &str| expect_picture(bench, name, 0));
    define!(engine, shared, "expect_picture", |bench, name: &str, tolerated: INT| {
        expect_picture(bench, name, tolerated)
    });

    for (name, measure) in
        [("sound_level", sound::level as fn(&[f64]) -> f64), ("sound_pitch", sound::pitch)]
    {
        define!(engine, shared, name, |bench| Ok(measure(&sound::samples(
            &bench.guest()?.sound,
            None
        ))));
        define!(engine, shared, name, |bench, side: &str| {
            let side = ["left", "right"].iter().position(|&known| known == side);
            let side = side.ok_or_else(|| Failure::of_script("a side is \"left\" or \"right\""))?;
            Ok(measure(&sound::samples(&bench.guest()?.sound, Some(side))))
        });
    }
}

fn screen(bench: &mut Bench) -> Checked<Picture<'_>> {
    Ok(bench.guest()?.session.machine().picture())
}

/// The place and colour of each pixel in a rectangle.
fn area(
    screen: Picture,
    [x, y, width, height]: [INT; 4],
) -> Checked<impl Iterator<Item = (INT, INT, INT)>> {
    let fits = |start: INT, length: INT, room: u32| {
        start >= 0 && (0..=INT::from(room) - start).contains(&length)
    };
    if !fits(x, width, screen.width) || !fits(y, height, screen.height) {
        let size = format!("{} by {}", screen.width, screen.height);
        return Err(Failure::of_script(format!(
            "this reaches outside the picture, which is {size}"
        )));
    }
    Ok((y..y + height).flat_map(move |y| {
        let row = &screen.pixels[y as usize * screen.width as usize..];
        (x..x + width).map(move |x| (x, y, picture::colour(row[x as usize])))
    }))
}

/// How many pixels have the colour, and the smallest rectangle around them.
fn find_colour(screen: Picture, colour: INT, within: [INT; 4]) -> Checked<Map> {
    let (mut count, mut corners) = (0, None);
    for (x, y, _) in area(screen, within)?.filter(|&(_, _, found)| found == colour) {
        let [left, top, right, _] = corners.unwrap_or([x, y, x, y]);
        (count, corners) = (count + 1, Some([left.min(x), top, right.max(x), y]));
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
fn beside_script(bench: &Bench, name: &str) -> Checked<PathBuf> {
    let path = trap15_files::FolderAccess::new(bench.script.files.clone(), bench.script.folder())
        .writable(name)
        .ok();
    path.filter(|path| trap15_files::has_extension(path, &["png"])).ok_or_else(|| {
        Failure::of_script(format!("`{name}` is not a .png file under the script's folder"))
    })
}

/// Where a picture is written. In grading, that is nowhere unless a folder was chosen.
fn output_path(bench: &Bench, name: &str) -> Checked<Option<PathBuf>> {
    let path = beside_script(bench, name)?;
    Ok(match &bench.options.pictures {
        Some(folder) => Some(folder.join(path.file_name().unwrap_or_default())),
        None => bench.confinement.is_none().then_some(path),
    })
}

fn expect_picture(bench: &mut Bench, name: &str, tolerated: INT) -> Checked<()> {
    let reference = beside_script(bench, name)?;
    // A negative control sees a wrong screen on purpose, which is neither a reference nor news.
    let is_control = bench.is_negative_control;
    if bench.options.update_pictures && !is_control {
        return picture::save(&reference, screen(bench)?);
    }
    let output = output_path(bench, name)?.filter(|_| !is_control);
    let evidence = |kind: &str| {
        // Not through a link that someone left under that name.
        Some(output.as_ref()?.with_extension(format!("{kind}.png")))
            .filter(|path| !path.is_symlink())
    };
    picture::compare(screen(bench)?, &reference, count(tolerated)? as usize, evidence)
}
