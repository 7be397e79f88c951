//! Binary files, pictures and tunes as values.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::super::locate::locate;
use super::super::value::Value;
use super::methods::Answer;
use super::{Object, Runtime};
use crate::engine::{Problem, Result, excerpt};
use crate::format::picture;
use crate::format::prg::Prg;
use crate::format::sid::Tune;
use crate::parse_number;

/// The bytes of a C64 file that give its load address.
const LOAD_ADDRESS: usize = 2;

pub struct Binary {
    bytes: Arc<[u8]>,
    /// The stretches that a template names. The whole has the empty name.
    parts: Vec<(String, Range<usize>)>,
}

pub struct Picture {
    width: usize,
    height: usize,
    /// `0xRRGGBB`, row by row. Transparency is left out.
    pixels: Vec<u32>,
}

impl Runtime<'_, '_> {
    fn locate(&mut self, name: &str) -> Result<PathBuf> {
        locate(self.engine, name, self.caller)
    }

    pub fn read(&mut self, name: &str) -> Result<Arc<[u8]>> {
        self.engine.budget.spend(512)?;
        let path = self.locate(name)?;
        self.engine.sources.open_binary(&path)
    }

    pub fn read_tune(&mut self, name: &str) -> Result<Tune> {
        let bytes = self.read(name)?;
        self.engine.budget.spend(bytes.len())?;
        Tune::read(&bytes).map_err(|why| unusable(name, why))
    }

    pub fn read_prg(&mut self, name: &str) -> Result<Prg> {
        let bytes = self.read(name)?;
        self.engine.budget.spend(bytes.len())?;
        Prg::read(&bytes).map_err(|why| unusable(name, why))
    }

    pub(super) fn load_binary(&mut self, name: &Value, template: Option<&Value>) -> Result<Value> {
        let bytes = self.read(&name.string()?)?;
        let template = template.map_or(Ok(String::new()), Value::string)?;
        let (mut base, mut starts) = (0, Vec::new());
        for entry in template.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let part = entry.split_once('=').and_then(|(name, start)| {
                Some((usize::try_from(parse_number(start.trim())?).ok()?, name.trim()))
            });
            match part {
                Some(part) => starts.push(part),
                None if entry == "C64FILE" => base = LOAD_ADDRESS,
                None => {
                    let message = format!("`{}` is not like `Name=$100`", excerpt(entry));
                    return Err(Problem::error(message));
                }
            }
        }
        starts.sort_by_key(|&(start, _)| start);
        let ends = starts.iter().skip(1).map(|(next, _)| next.saturating_add(base));
        let parts = starts.iter().zip(ends.chain([bytes.len()]));
        let parts =
            parts.map(|(&(start, name), end)| (name.into(), start.saturating_add(base)..end));
        let parts = parts.chain([(String::new(), base..bytes.len())]).collect();
        self.allocate(Object::Binary(Binary { bytes, parts }))
    }

    pub(super) fn load_picture(&mut self, name: &Value, colours: Option<&Value>) -> Result<Value> {
        let name = name.string()?;
        let path = self.locate(&name)?;
        let picture = match self.pictures.get(&path) {
            Some(picture) => picture.clone(),
            None => {
                let picture = picture::Picture::read(&self.read(&name)?);
                let picture = as_java_sees(&picture.map_err(|why| unusable(&name, why))?);
                self.engine.budget.spend(4 * picture.pixels.len())?;
                self.pictures.entry(path).or_insert(Rc::new(picture)).clone()
            }
        };
        let colours = match colours {
            Some(list) => {
                let colours = self.list(list)?.iter().take(4);
                colours.map(|colour| Ok(colour.integer()? as u32)).collect::<Result<_>>()?
            }
            None => {
                self.engine.budget.spend(picture.pixels.len())?;
                first_colours(&picture)
            }
        };
        self.allocate(Object::Picture(picture, colours))
    }

    pub(super) fn file_method(&mut self, index: usize, name: &str, given: &[Value]) -> Answer {
        Ok(Some(match (&self.heap[index].0, name, given) {
            (Object::Binary(file), ..) => return file.method(name, given),
            (Object::Tune(tune), "getData", [at]) => {
                Value::Number(tune.data[at.index(tune.data.len())?].cast_signed().into())
            }
            (Object::Picture(picture, colours), _, [x, y]) => {
                let (width, row) = (picture.width, y.index(picture.height)?);
                let row = &picture.pixels[row * width..][..width];
                let code = |pixel: &u32| colours.iter().position(|it| it == pixel).unwrap_or(0);
                let eight = || x.index(width / 8).map(|byte| row[8 * byte..][..8].iter().map(code));
                match name {
                    "getPixel" => Value::Number(row[x.index(width)?].into()),
                    "getSinglecolorByte" => eight()?.fold(0, |byte, it| byte << 1 | it & 1).into(),
                    "getMulticolorByte" => {
                        eight()?.step_by(2).fold(0, |byte, it| byte << 2 | it).into()
                    }
                    _ => return Ok(None),
                }
            }
            (&Object::CreatedFile(file), "writeln", [] | [_]) => {
                let line = given.first().map(|value| self.display(value)).transpose()?.flatten();
                self.created_files[file].1 += &(line.unwrap_or_default() + "\n");
                Value::Null
            }
            _ => return Ok(None),
        }))
    }
}

impl Binary {
    /// `getSize`, `get` and `uget`, with or without the name of a part.
    fn method(&self, name: &str, given: &[Value]) -> Answer {
        let part = |name: Option<&str>| {
            self.parts.iter().find(|(own, _)| Some(&**own) == name).map(|(_, range)| range)
        };
        let sized = name.strip_prefix("get").and_then(|rest| rest.strip_suffix("Size"));
        if let (Some(range), []) = (part(sized), given) {
            return Ok(Some(range.len().into()));
        }
        let unsigned = name.strip_prefix("uget");
        let (Some(range), [] | [_]) = (part(unsigned.or(name.strip_prefix("get"))), given) else {
            return Ok(None);
        };
        // A part may be read past its end, as far as the file goes.
        let bytes = self.bytes.get(range.start..).unwrap_or_default();
        let byte = bytes[given.first().unwrap_or(&Value::Number(0.0)).index(bytes.len())?];
        Ok(Some(Value::Number(if unsigned.is_some() {
            byte.into()
        } else {
            byte.cast_signed().into()
        })))
    }
}

pub(super) fn field(file: &Object, name: &str) -> Option<Value> {
    let number = |value: u32| Value::Number(value.into());
    Some(match (file, name) {
        (Object::Picture(picture, _), "width") => picture.width.into(),
        (Object::Picture(picture, _), "height") => picture.height.into(),
        (Object::Tune(tune), _) => match name {
            "header" => Value::text(if tune.needs_real_machine { "RSID" } else { "PSID" }),
            "version" => number(tune.version.into()),
            "location" => number(tune.load_address.into()),
            "init" => number(tune.init.into()),
            "play" => number(tune.play.into()),
            "songs" => number(tune.songs.into()),
            "startSong" => number(tune.start_song.into()),
            "name" => Value::text(&tune.name),
            "author" => Value::text(&tune.author),
            "copyright" => Value::text(&tune.released),
            "speed" => number(tune.speed),
            "flags" => number(tune.flags.into()),
            "startpage" => number(tune.free_page.into()),
            "pagelength" => number(tune.free_pages.into()),
            "size" => tune.data.len().into(),
            _ => return None,
        },
        _ => return None,
    })
}

/// Black, then the first three other colours in the order in which they appear.
fn first_colours(picture: &Picture) -> Vec<u32> {
    let mut colours = vec![0];
    for pixel in &picture.pixels {
        if colours.len() < 4 && !colours.contains(pixel) {
            colours.push(*pixel);
        }
    }
    colours
}

/// Java takes the levels of a grey picture for linear light, and converts them to sRGB.
fn as_java_sees(file: &picture::Picture) -> Picture {
    let number = |&[r, g, b, _]: &picture::Rgba| u32::from_be_bytes([0, r, g, b]);
    let pixels = file.colours().iter().map(number).collect();
    let mut picture = Picture { width: file.width, height: file.height, pixels };
    if file.is_grey {
        let levels: [u32; 256] = std::array::from_fn(|level| {
            let light = level as f64 / 255.0;
            let curve = 1.055 * libm::pow(light, 1.0 / 2.4) - 0.055;
            (curve.max(0.0) * 255.0).round() as u32 * 0x01_0101
        });
        picture.pixels.iter_mut().for_each(|pixel| *pixel = levels[*pixel as usize & 0xFF]);
    }
    picture
}

fn unusable(name: &str, why: impl std::fmt::Display) -> Problem {
    Problem::error(format!("cannot use `{}`: {why}", excerpt(name)))
}
