//! AsmOne's directives that include parts of an IFF picture.

use super::Devpac;
use super::words::PicturePart;
use crate::engine::{Problem, Result};
use crate::format::ilbm::{self, Ilbm};
use crate::motorola::Cursor;

const COLOR00: i32 = 0x180;
const COLOR_REGISTERS: usize = 32;

impl From<ilbm::Error> for Problem {
    fn from(why: ilbm::Error) -> Self {
        Self::error(format!("cannot include this file: {why}"))
    }
}

impl Devpac<'_, '_> {
    pub(super) fn include_picture(&mut self, part: PicturePart, cursor: &mut Cursor) -> Result<()> {
        let file = self.open_binary(cursor)?;
        self.asm.engine.budget.spend(file.len())?;
        let picture = Ilbm::read(&file)?;
        let bytes = match part {
            PicturePart::Planes => planes(&picture, cursor)?,
            PicturePart::Palette => self.palette(&picture, cursor)?,
            PicturePart::Body => picture.body.to_vec(),
        };
        let len = bytes.len();
        self.asm.engine.budget.spend(len)?;
        self.asm.binary(bytes.into(), 0..len)
    }

    /// `[,12]` for a list of colours, or `,CE[,register]` for copper instructions.
    fn palette(&mut self, picture: &Ilbm, cursor: &mut Cursor) -> Result<Vec<u8>> {
        if picture.palette.is_empty() {
            return Err(ilbm::Error::Missing("CMAP").into());
        }
        let colours = picture.palette.iter().map(colour_word);
        if choice(cursor, &["12", "CE"], &["24", "CA"])? == "12" {
            return Ok(colours.flatten().collect());
        }
        let first = if cursor.comma() { self.asm.number(cursor)? } else { COLOR00 };
        if !(COLOR00..COLOR00 + 2 * COLOR_REGISTERS as i32).contains(&first) {
            return Err(Problem::error("the colour registers are $180 to $1BE"));
        }
        let registers = (first as u16..).step_by(2).map(u16::to_be_bytes);
        let moves = registers.zip(colours).take(COLOR_REGISTERS);
        Ok(moves.flat_map(|(register, colour)| [register, colour]).flatten().collect())
    }
}

/// `[,RB|RN[,N|B|A[,ECS]]]`: the layout, and whether the colours go before or after the planes.
fn planes(picture: &Ilbm, cursor: &mut Cursor) -> Result<Vec<u8>> {
    let is_interleaved = choice(cursor, &["RB", "RN"], &[])? == "RB";
    let planes = if is_interleaved { picture.interleaved() } else { picture.consecutive() }?;
    let mut colours: Vec<_> = picture.palette.iter().flat_map(colour_word).collect();
    colours.resize(2 << picture.depth, 0);
    let place = choice(cursor, &["N", "B", "A"], &[])?;
    choice(cursor, &["ECS"], &["AGA"])?;
    Ok(match place {
        "B" => [colours, planes].concat(),
        "A" => [planes, colours].concat(),
        _ => planes,
    })
}

/// The word after a comma, or else the first of the choices.
fn choice(cursor: &mut Cursor, choices: &[&'static str], aga: &[&str]) -> Result<&'static str> {
    if !cursor.comma() {
        return Ok(choices[0]);
    }
    let (start, word) = (*cursor, cursor.field());
    if aga.iter().any(|choice| word.is(choice)) {
        let problem = Problem::error("24-bit colours need the AGA chips, which an Amiga 500 lacks");
        return Err(problem.help("leave this out to get 12-bit colours").at(word.columns));
    }
    let chosen = choices.iter().copied().find(|choice| word.is(choice));
    chosen.ok_or_else(|| start.expected(&choices.join(" or ")))
}

fn colour_word(&[red, green, blue]: &[u8; 3]) -> [u8; 2] {
    [red >> 4, green & 0xF0 | blue >> 4]
}
