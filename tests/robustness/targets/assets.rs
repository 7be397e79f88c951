//! The files that artists save: read, converted, painted on and written back.

#[path = "../../../core/assets/tests/assets/samples.rs"]
mod samples;

use std::sync::Arc;

use trap15_assets::{Asset, Brush, Drawing, Gamut, Kind, Recipe, Shape};
use trap15_machine::Until;
use trap15_project::tune_player;

use super::{Inputs, choices};

/// A larger picture is only read, so that the fuzzer keeps its speed.
const MOST_CONVERTED_PIXELS: usize = 64_000;
const OPTIONS: [&str; 8] = [
    "",
    "reduce = true",
    "dither = true",
    "frame = '8x1'",
    "size = '24x21'",
    "transparent = 1",
    "tag = 'walk'",
    "layer = 'things'",
];

/// The name tells only the formats that have no signature.
pub fn check(name: &str, input: &[u8]) -> bool {
    let (file, rng) = (Arc::<[u8]>::from(input), &mut choices(input));
    let read = |wanted: &str| Ok(if wanted == name { file.clone() } else { samples::png().into() });
    let asset = match Asset::read(name, None, &read) {
        Ok(Asset::Art(art)) if art.picture.width * art.picture.height > MOST_CONVERTED_PIXELS => {
            return true;
        }
        Ok(asset) => asset,
        Err(_) => return false,
    };
    let kinds = Kind::ALL.iter().filter(|kind| kind.takes(&asset) || **kind == Kind::Map);
    let kind = rng.choice(kinds.collect::<Vec<_>>()).unwrap();
    let recipe = Recipe::new(kind.name(), rng.choice(OPTIONS).unwrap().parse().unwrap());
    if let Err(failure) = recipe.unwrap_or(Recipe::plain(*kind)).convert(name, &read) {
        assert!(failure.to_string().contains(name), "{failure}");
    }
    match asset {
        Asset::Art(art) => {
            let Ok(mut drawing) = Drawing::new(name, file.clone(), art.into()) else { return true };
            let within = drawing.art().area();
            let ink = rng.choice(drawing.inks(Gamut::TwelveBit));
            let ink = ink.unwrap_or(drawing.eraser(Gamut::TwelveBit));
            let to = [rng.usize(..within.width), rng.usize(..within.height)];
            drawing.paint(Shape::Line, [0, 0], to, Brush { ink, is_wide: false, within });
            if rng.bool() {
                _ = drawing.add_frame(within.size());
            }
            _ = drawing.to_file();
        }
        Asset::Tune(tune) if rng.u8(..8) == 0 => {
            _ = tune_player(&tune, rng.u16(..40)).map(|mut player| player.run(Until::frames(2)));
        }
        Asset::Tune(_) | Asset::Sound(_) => {}
    }
    true
}

pub fn picture_seeds() -> Inputs {
    vec![samples::png(), samples::bmp(), samples::ilbm(), samples::pbm()]
}

pub fn aseprite_seeds() -> Inputs {
    vec![samples::aseprite()]
}

pub fn tiled_seeds() -> Inputs {
    vec![samples::TMX.into(), samples::TMJ.into()]
}

pub fn c64_art_seeds() -> Inputs {
    vec![samples::koala(), samples::spritepad(), samples::charpad(5), samples::charpad(8)]
}

pub fn sound_seeds() -> Inputs {
    vec![samples::svx(), samples::sid(), super::rig::sound()]
}
