//! The output window as a grid of characters.

use super::canvas::{Area, shift_block};
use super::shapes::Point;
use super::{MOST_COLUMNS, MOST_ROWS, Screen};

impl Screen {
    fn cell_size(&mut self) -> (i32, i32) {
        let glyphs = self.fonts.glyphs(self.settings.font);
        (glyphs.width as i32, glyphs.height as i32)
    }

    /// How many columns and rows fit.
    fn grid(&mut self) -> (usize, usize) {
        let (width, height) = self.cell_size();
        let (columns, rows) = (self.canvas.width() / width, self.canvas.height() / height);
        ((columns as usize).clamp(1, MOST_COLUMNS), (rows as usize).clamp(1, MOST_ROWS))
    }

    pub(super) fn cursor_cell(&mut self) -> Area {
        let (width, height) = self.cell_size();
        let (column, row) = (i32::from(self.settings.column), i32::from(self.settings.row));
        Area::new(column * width, row * height, width, height)
    }

    pub fn clear(&mut self) {
        self.canvas.reset(self.settings.size.0.into(), self.settings.size.1.into());
        self.cells.fill(b' ');
        (self.settings.row, self.settings.column) = (0, 0);
    }

    /// Moves the cursor, scrolling once if the row is below the window. Returns whether it did.
    pub fn move_to_row(&mut self, row: u16) -> bool {
        let (columns, rows) = self.grid();
        let scrolls = usize::from(row) >= rows;
        if scrolls {
            let height = self.cell_size().1;
            self.canvas.scroll_up(height);
            self.cells.copy_within(columns..columns * rows, 0);
            self.cells[columns * (rows - 1)..columns * rows].fill(b' ');
        }
        self.settings.row = row.min(rows as u16 - 1);
        scrolls
    }

    /// How many characters can follow the cursor before the text has to wrap.
    pub fn room(&mut self) -> usize {
        if self.wraps_text {
            self.grid().0.saturating_sub(self.settings.column.into())
        } else {
            usize::MAX
        }
    }

    /// Moves the cursor to the character before it, which may be at the end of the row above.
    pub fn move_back(&mut self) {
        if self.wraps_text && self.settings.column == 0 && self.settings.row > 0 {
            (self.settings.row, self.settings.column) =
                (self.settings.row - 1, self.grid().0 as u16);
        }
        self.settings.column = self.settings.column.saturating_sub(1);
    }

    pub fn move_right(&mut self, columns: usize) {
        let columns = u16::try_from(columns).unwrap_or(u16::MAX);
        self.settings.column = self.settings.column.saturating_add(columns);
    }

    /// Draws characters at the cursor and moves it on, without recording them in the cells.
    pub fn show(&mut self, codes: &[u8]) {
        let cell = self.cursor_cell();
        self.draw_text((cell.left, cell.top), codes);
        self.move_right(codes.len());
    }

    /// As [`Self::show`], and recorded. A line that is too long spills into the next row's cells.
    pub fn print(&mut self, codes: &[u8]) {
        let index = self.cell_index(self.settings.row, self.settings.column);
        let cells = self.cells.get_mut(index..).unwrap_or_default();
        cells.iter_mut().zip(codes).for_each(|(cell, code)| *cell = *code);
        self.show(codes);
    }

    pub fn character_at(&mut self, row: u16, column: u16) -> u8 {
        let index = self.cell_index(row, column);
        self.cells.get(index).copied().unwrap_or(b' ')
    }

    fn cell_index(&mut self, row: u16, column: u16) -> usize {
        usize::from(row) * self.grid().0 + usize::from(column)
    }

    /// Draws characters from this top left corner, and leaves the pen at their top right.
    pub fn draw_text(&mut self, (mut x, y): Point, codes: &[u8]) {
        let colours = [self.settings.text_colour, self.settings.fill_colour];
        let glyphs = self.fonts.glyphs(self.settings.font);
        let (width, height) = (glyphs.width as i32, glyphs.height as i32);
        let end = x.wrapping_add(width.wrapping_mul(codes.len() as i32));
        let is_row_visible = !self.canvas.visible_rows(y..y + height).is_empty();
        for &code in codes {
            if x >= self.canvas.width() || !is_row_visible {
                break;
            }
            if x + width > 0 {
                self.canvas.stamp(Area::new(x, y, width, height), glyphs.pixels(code, colours));
            }
            x += width;
        }
        self.move_pen((end, y));
    }

    /// Moves a block, given in cells, by one cell.
    pub fn scroll_block(&mut self, block: Area, right: i32, down: i32) {
        let (width, height) = self.cell_size();
        let pixels = Area {
            left: block.left * width,
            top: block.top * height,
            right: block.right * width,
            bottom: block.bottom * height,
        };
        self.canvas.shift(pixels, right * width, down * height);
        let stride = self.grid().0;
        let rows: Vec<_> = (block.top..block.bottom).map(|row| row as usize * stride).collect();
        let columns = (block.left as usize).min(stride)..(block.right as usize).min(stride);
        shift_block(&mut self.cells, &rows, columns, right, down, b' ');
    }
}
