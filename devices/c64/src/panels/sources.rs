//! When the beam showed a pixel, and which writes decided its colour.

use trap15_machine::{Axis, Coordinate, DisplayWrite, Notation, Ticks, Watch};

use super::viewers::{sprite_data, sprite_pixel};
use crate::board::{Board, COLOUR_RAM, VIC};
use crate::vic::registers::*;
use crate::vic::screen::{VISIBLE, WIDTH};

/// The sprite coordinate of the picture's left edge.
const LEFT: i32 = -8;
/// The sprite coordinates, and the raster lines, of the 40 by 25 cells with no scrolling.
const CELLS_LEFT: i32 = 24;
const CELLS_TOP: i32 = 48;
/// The cycles by which the VIC-II reads a cell ahead of showing it.
const FETCH_LEAD: u64 = 1;
/// The bit of a cell's colour that makes a character multicolour.
const MULTICOLOUR_CELL: u8 = 0x08;

/// The cell, the sprites' X, and the beam.
pub fn coordinates(board: &Board) -> Vec<Coordinate> {
    let (standard, registers) = (board.standard, &board.chips.vic.registers);
    let [scroll_x, scroll_y] = [CONTROL_2, CONTROL_1].map(|it| i32::from(registers[it] & SCROLL));
    let axis =
        |name, notation, origin, pixels| Axis { origin, pixels, ..Axis::new(name, notation) };
    let (lines, first) = (i32::from(standard.lines()), standard.first_line());
    let line_0 = standard.row_of(first) - i32::from(first);
    let line = |origin| Coordinate::down(axis("line", Notation::Both, origin, 1), 0..=lines - 1);
    vec![
        Coordinate::across(
            axis("column", Notation::Decimal, CELLS_LEFT + scroll_x - LEFT, 8),
            0..=39,
        ),
        Coordinate::down(axis("row", Notation::Decimal, line_0 + CELLS_TOP + scroll_y, 8), 0..=24),
        Coordinate::across(axis("X", Notation::Both, -LEFT, 1), 0..=i32::MAX),
        line(line_0),
        // An NTSC picture ends with the first lines of the next frame.
        line(line_0 + lines),
        Coordinate::across(
            axis("cycle", Notation::Decimal, -(VISIBLE.start as i32), 8),
            1..=i32::MAX,
        ),
    ]
}

/// The last cycle in which the beam drew this pixel of the picture.
pub fn pixel_cycle(board: &Board, x: u32, y: u32) -> Option<u64> {
    let standard = board.standard;
    let is_in_picture = x < WIDTH as u32 && (y as usize) < board.screen.pixels.len() / WIDTH;
    let column = is_in_picture.then(|| (x + VISIBLE.start as u32) / 8)?;
    let is_there = |&cycle: &u64| {
        let position = standard.position_at(cycle);
        (i64::from(standard.row_of(position.line)), position.column.into()) == (y.into(), column)
    };
    (0..board.chips.clock).rev().take(standard.cycles_per_frame() as usize).find(is_there)
}

/// See [`trap15_machine::Machine::pixel_sources`]. `origin` is the cycle at which the machine's
/// clock was 0.
pub fn pixel_sources(board: &Board, x: u32, y: u32, origin: u64) -> Vec<Vec<Watch>> {
    let Some(cycle) = pixel_cycle(board, x, y) else { return Vec::new() };
    let (x, line) = (x as i32 + LEFT, board.standard.position_at(cycle).line.into());
    let pixel = Pixel { board, x, line, drawn_at: cycle.saturating_sub(origin) };
    let vic = &board.chips.vic;
    let columns = if vic.registers.has(CONTROL_2, CSEL) { 24..344 } else { 31..335 };
    let is_border = vic.border.vertical || !columns.contains(&x);
    let cell = if is_border { None } else { pixel.cell() };
    let is_foreground = cell.as_ref().is_some_and(|cell| cell.is_foreground);
    // Only the picture says whether the program has opened the border for a sprite.
    let shown = board.screen.pixels[y as usize * WIDTH + (x - LEFT) as usize];
    let is_shown = |sprite: &Sprite| {
        if is_border { sprite.colour == shown } else { !(sprite.is_behind && is_foreground) }
    };
    match ((0..8).find_map(|sprite| pixel.sprite(sprite)).filter(is_shown), cell) {
        (Some(sprite), _) => sprite.sources,
        (None, Some(cell)) => cell.sources,
        (None, None) => vec![vec![pixel.register(if is_border { BORDER } else { BACKGROUND })]],
    }
}

struct Pixel<'a> {
    board: &'a Board,
    /// In sprite coordinates.
    x: i32,
    line: i32,
    drawn_at: Ticks,
}

struct Sprite {
    colour: u8,
    is_behind: bool,
    sources: Vec<Vec<Watch>>,
}

struct Cell {
    is_foreground: bool,
    sources: Vec<Vec<Watch>>,
}

/// The bits of a byte that make its pixel `x`.
fn mask_of(x: i32, is_multicolour: bool) -> u8 {
    if is_multicolour { 0xC0 >> (x % 8 / 2 * 2) } else { 0x80 >> (x % 8) }
}

impl Pixel<'_> {
    /// For a byte that the VIC-II read `lead` cycles before it drew the pixel.
    fn watch(&self, address: u16, changes: Option<u8>, lead: u64) -> Watch {
        let deadline = self.drawn_at.saturating_sub(lead);
        Watch::DisplayWrite(DisplayWrite { address: address.into(), changes, deadline })
    }

    fn register(&self, register: u8) -> Watch {
        // A new colour shows from the second pixel of the next cycle, and all else a cycle later.
        let is_prompt = register >= BORDER && self.x.rem_euclid(8) != 0;
        self.watch(VIC + u16::from(register), None, (!is_prompt).into())
    }

    /// `None` where the sprite is absent or transparent.
    fn sprite(&self, sprite: u8) -> Option<Sprite> {
        let (board, registers) = (self.board, &self.board.chips.vic.registers);
        let has = |register| registers.has(register, 1 << sprite);
        let across = (self.x - i32::from(registers.sprite_x(sprite))) >> u8::from(has(SPRITE_WIDE));
        let down =
            (self.line - 1 - i32::from(registers.sprite_y(sprite))) >> u8::from(has(SPRITE_TALL));
        if !has(SPRITE_ENABLE) || !(0..24).contains(&across) || !(0..21).contains(&down) {
            return None;
        }
        let (data, is_multicolour) = (sprite_data(board, sprite), has(SPRITE_MULTICOLOUR));
        let colour = match sprite_pixel(board, data, is_multicolour, across as usize, down as usize)
        {
            0 => return None,
            1 => SPRITE_SHARED_0,
            2 => SPRITE_COLOUR + sprite,
            _ => SPRITE_SHARED_1,
        };
        // Sprites are fetched between one line and the next.
        let lead = (self.x - LEFT + VISIBLE.start as i32) as u64 / 8;
        let pointer = board.vic_bank() | registers.sprite_pointer_address(sprite);
        let byte = data + (3 * down + across / 8) as u16;
        let shape_and_place = vec![
            self.watch(byte, Some(mask_of(across, is_multicolour)), lead),
            self.watch(pointer, None, lead),
            self.register(2 * sprite),
            self.register(2 * sprite + 1),
        ];
        Some(Sprite {
            colour: registers[colour] & 0x0F,
            is_behind: has(SPRITE_BEHIND),
            sources: vec![shape_and_place, vec![self.register(colour)]],
        })
    }

    /// `None` in the gap that scrolling leaves.
    fn cell(&self) -> Option<Cell> {
        let (registers, view) = (&self.board.chips.vic.registers, self.board.view());
        let x = self.x - CELLS_LEFT - i32::from(registers[CONTROL_2] & SCROLL);
        let y = self.line - CELLS_TOP - i32::from(registers[CONTROL_1] & SCROLL);
        if !(0..320).contains(&x) || !(0..200).contains(&y) {
            return None;
        }
        let (cell, row) = ((y / 8 * 40 + x / 8) as u16, y as u8 % 8);
        let code_address = registers.matrix_address() | cell;
        let (code, is_bitmap) = (view.byte(code_address), registers.has(CONTROL_1, BMM));
        let pattern_address = registers.pattern_address(registers[CONTROL_1], cell, code, row);
        let is_multicolour = registers.has(CONTROL_2, MCM)
            && (is_bitmap || view.colours[usize::from(cell)] & MULTICOLOUR_CELL != 0);
        let mask = mask_of(x, is_multicolour);
        let bits = (view.byte(pattern_address) & mask) >> mask.trailing_zeros();

        // A cell's code and colour are read once, on its first line.
        let first_line =
            FETCH_LEAD + u64::from(row) * u64::from(self.board.standard.cycles_per_line());
        let in_ram = |address: u16, changes, lead| {
            (!view.is_font(address)).then(|| self.watch(view.bank | address, changes, lead))
        };
        let code_watch = in_ram(code_address, None, first_line);
        let pattern = in_ram(pattern_address, Some(mask), FETCH_LEAD);
        let shape: Vec<_> =
            pattern.into_iter().chain(code_watch.clone().filter(|_| !is_bitmap)).collect();
        let colour_ram = Some(self.watch(COLOUR_RAM + cell, None, first_line));
        let colour = match (is_bitmap, is_multicolour, bits) {
            (true, false, _) | (true, true, 1 | 2) => code_watch,
            (false, false, 0) if registers.has(CONTROL_1, ECM) => {
                Some(self.register(BACKGROUND + (code >> 6)))
            }
            (_, _, 0) => Some(self.register(BACKGROUND)),
            (false, true, 1 | 2) => Some(self.register(BACKGROUND + bits)),
            _ => colour_ram,
        };
        let colour = Vec::from_iter(colour);
        // Background is made by erasing the shape or by setting its colour, whichever was last.
        let sources = if bits == 0 { vec![[shape, colour].concat()] } else { vec![shape, colour] };
        Some(Cell { is_foreground: bits > u8::from(is_multicolour), sources })
    }
}
