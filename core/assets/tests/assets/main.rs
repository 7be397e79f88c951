//! Reading, converting and painting, on files that the tests put together.

mod amiga;
mod c64;
mod painting;
mod peers;
mod reading;
mod samples;

use std::sync::Arc;

use trap15_assets::{Art, Asset, Converted, Failure, Picture, Pixels, Recipe, encode_png};

/// Serves `file` under any name but that of the maps' tiles.
fn reader(file: &[u8]) -> impl Fn(&str) -> Result<Arc<[u8]>, String> {
    move |name| Ok(if name == "tiles.png" { samples::png().into() } else { file.into() })
}

/// `options` are lines of a rule, with `;` between them.
fn recipe(kind: &str, options: &str) -> Recipe {
    Recipe::new(kind, options.replace(';', "\n").parse().unwrap()).unwrap()
}

fn convert_file(name: &str, file: &[u8], kind: &str, options: &str) -> Result<Converted, Failure> {
    recipe(kind, options).convert(name, &reader(file))
}

fn convert(picture: &Picture, kind: &str, options: &str) -> Result<Converted, Failure> {
    convert_file("art.png", &encode_png(picture).unwrap(), kind, options)
}

fn art(name: &str, file: &[u8]) -> Art {
    Asset::read(name, None, &reader(file)).unwrap().into_art().unwrap()
}

fn indices(picture: &Picture) -> &[u8] {
    match &picture.pixels {
        Pixels::Indexed { indices, .. } => indices,
        Pixels::Direct(_) => panic!("it has no palette"),
    }
}

fn part<'a>(converted: &'a Converted, name: &str) -> &'a [u8] {
    converted.part(name).unwrap()
}

fn shown(converted: &Converted) -> &Picture {
    match &converted.preview {
        trap15_assets::Preview::Frames(picture, _) => picture,
        _ => panic!("it has no picture"),
    }
}

/// Random indices into a random palette.
fn noise(rng: &mut fastrand::Rng, width: usize, height: usize, planes: u32) -> Picture {
    let palette = (0..1 << planes).map(|_| [rng.u8(..), rng.u8(..), rng.u8(..), 255]).collect();
    let indices = (0..width * height).map(|_| rng.u32(..1 << planes) as u8).collect();
    Picture::indexed(width, height, indices, palette)
}

/// Red grows to the right and green downwards.
fn gradient(width: usize, height: usize) -> Picture {
    let colour =
        |at| [(at % width * 255 / width) as u8, (at / width * 255 / height) as u8, 90, 255];
    Picture::direct(width, height, (0..width * height).map(colour).collect())
}
