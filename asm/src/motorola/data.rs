//! Constants, blocks and included binaries.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use encoding_rs::UTF_8;

use super::Assembler;
use super::cursor::Cursor;
use super::formulas::Expr;
use super::items::{Block, Content, Fixup};
use super::value::Binary;
use crate::encode::m68000::{Fault, Size};
use crate::engine::{Columns, Problem, Result, Shown};
use crate::{ItemFormat, MapKind};

impl Assembler<'_, '_> {
    /// The items of a `DC`.
    pub fn constants(&mut self, cursor: &mut Cursor, size: Size) -> Result<()> {
        self.constant_list(cursor, size, Self::constant)
    }

    /// The items of a `DR`: each is stored as its distance from where it stands.
    pub fn distances(&mut self, cursor: &mut Cursor, size: Size) -> Result<()> {
        self.constant_list(cursor, size, |this, cursor, size, offset| {
            let start = cursor.at;
            let (target, here) = (this.item_expression(cursor, offset)?, this.here()?);
            let here = this.combine(here, Binary::Add, Expr::number(offset as i32))?;
            let distance = this.combine(target, Binary::Subtract, here)?;
            this.store(distance, size, offset, cursor.since(start).columns);
            Ok(())
        })
    }

    fn constant_list(
        &mut self,
        cursor: &mut Cursor,
        size: Size,
        item: impl Fn(&mut Self, &mut Cursor, Size, u32) -> Result<()>,
    ) -> Result<()> {
        let (start, first_fixup) = (self.items.pool.len(), self.items.fixups.len());
        let is_spaced = self.rules.spaced_data_lists;
        let parsed = loop {
            if let Err(problem) = item(self, cursor, size, (self.items.pool.len() - start) as u32) {
                break Err(problem);
            }
            let more =
                if is_spaced { cursor.spaced_comma() } else { cursor.comma() && !cursor.at_end() };
            if !more {
                // Rows of a table are often numbered in `*` comments.
                let is_comment = cursor.after_space().peek() == b'*';
                break if is_comment { cursor.expect_end() } else { self.end_operands(cursor) };
            }
        };
        if !is_spaced && cursor.after_space().peek() == b',' {
            let problem = Problem::warning("the items after this space are read as a comment");
            self.engine.report(
                problem
                    .help("take out the space before the comma")
                    .fix("Take the space out", Columns::new(cursor.at, cursor.after_space().at), "")
                    .at(Columns::new(cursor.at, cursor.line.len())),
            );
        }
        let (len, fixups) = (self.items.pool.len() - start, self.items.fixups.len() - first_fixup);
        self.engine.show(Shown::Data { unit: size.bytes() });
        self.push(
            Content::Bytes {
                start: start as u32,
                fixups: fixups as u32,
                kind: MapKind::Data,
                format: ItemFormat::m68000(size),
            },
            len as u32,
        )?;
        self.engine.budget.spend(2 * len + fixups * size_of::<Fixup>())?;
        parsed
    }

    fn constant(&mut self, cursor: &mut Cursor, size: Size, offset: u32) -> Result<()> {
        let (start, unit) = (cursor.at, size.bytes() as usize);
        if self.rules.is_quote(cursor.peek()) {
            let mut after = *cursor;
            let bytes = self.string(&mut after)?;
            let may_be_number = self.rules.short_strings_are_numbers;
            if after.at_operand_end() && !(may_be_number && unit > 1 && bytes.len() <= unit) {
                let after_space = offset > 0 && cursor.line[..start].ends_with([' ', '\t']);
                if !may_be_number
                    && after_space
                    && unit > 1
                    && !(unit * 3 / 4 + usize::from(unit == 2)..=unit).contains(&bytes.len())
                {
                    let problem = Problem::warning(
                        "EASy68K reads a string after a space as a number, and stores other bytes",
                    );
                    self.engine.report(
                        problem
                            .help("take out the space to get the same from both")
                            .at(after.since(start).columns),
                    );
                }
                let end = self.items.pool.len() + bytes.len().next_multiple_of(unit);
                self.items.pool.extend_from_slice(&bytes);
                self.items.pool.resize(end, 0);
                *cursor = after;
                return Ok(());
            }
        }
        let expr = self.item_expression(cursor, offset)?;
        self.store(expr, size, offset, cursor.since(start).columns);
        Ok(())
    }

    #[inline]
    fn store(&mut self, expr: Expr, size: Size, offset: u32, columns: Columns) {
        let number = match expr.settled() {
            Some(value) => {
                if let Some(fault) = Fault::of_data(value.address(), size) {
                    self.engine.report(Problem::from(fault).at(columns));
                }
                value.number
            }
            None => {
                self.items.fixups.push(Fixup { offset, size, expr, columns });
                0
            }
        };
        match size {
            Size::Long => self.items.pool.extend(number.to_be_bytes()),
            Size::Word => self.items.pool.extend((number as u16).to_be_bytes()),
            _ => self.items.pool.push(number as u8),
        }
    }

    /// The bytes of the quoted string that starts here.
    pub(super) fn string<'t>(&mut self, cursor: &mut Cursor<'t>) -> Result<Cow<'t, [u8]>> {
        let quote = &cursor.rest()[..1];
        let inside = cursor.quoted()?;
        if inside.text.bytes().all(|byte| byte.is_ascii() && byte != quote.as_bytes()[0]) {
            return Ok(inside.text.as_bytes().into());
        }
        let text = inside.text.replace(&quote.repeat(2), quote);
        let encoding = match self.engine.sources.legacy_encoding(self.engine.at.line.file) {
            Some(encoding) => encoding,
            None if self.rules.unicode_strings == UTF_8 => return Ok(text.into_bytes().into()),
            None => self.rules.unicode_strings,
        };
        let mut bytes = Vec::new();
        for character in text.chars() {
            match encoding.encode(character.encode_utf8(&mut [0; 4])) {
                (encoded, _, false) => bytes.extend_from_slice(&encoded),
                _ => {
                    let message = format!(
                        "`{character}` is not in the {} character set, and becomes `?`",
                        encoding.name()
                    );
                    self.engine.report(Problem::warning(message).at(inside.columns));
                    bytes.push(b'?');
                }
            }
        }
        Ok(bytes.into())
    }

    /// Bytes that count as an instruction.
    pub fn code(&mut self, bytes: &[u8]) -> Result<()> {
        let start = self.items.pool.len() as u32;
        self.items.pool.extend_from_slice(bytes);
        self.push(
            Content::Bytes { start, fixups: 0, kind: MapKind::Code, format: ItemFormat::BYTES },
            bytes.len() as u32,
        )
    }

    /// `count` units, each holding `fill` if that is given.
    pub fn block(
        &mut self,
        count: Expr,
        size: Size,
        fill: Option<Expr>,
        kind: MapKind,
    ) -> Result<()> {
        let is_settled = count.settled().is_some() || self.areas.offset.is_some();
        let len = if is_settled {
            let count = self.number_now(count)?;
            block_len(count, size)?
        } else {
            self.estimate(count).and_then(|count| block_len(count.number, size).ok()).unwrap_or(0)
        };
        if is_settled && fill.is_some() && self.areas.offset.is_none() {
            self.count_output(len.into())?;
        }
        if !is_settled && size == Size::Byte {
            self.items.mark_parity_unknown();
        }
        self.items.blocks.push(Block { count, size, fill, kind });
        self.engine.show(if kind == MapKind::Data {
            Shown::Block { unit: size.bytes() }
        } else {
            Shown::Nothing
        });
        self.push(Content::Block(self.items.blocks.len() as u32 - 1), len)
    }

    pub fn binary(&mut self, bytes: Arc<[u8]>, range: Range<usize>) -> Result<()> {
        let len = range.len();
        self.count_output(len as u64)?;
        self.items.binaries.push((bytes, range));
        self.engine.show(Shown::Nothing);
        self.push(Content::Binary(self.items.binaries.len() as u32 - 1), len as u32)
    }
}

pub(super) fn block_len(count: i32, size: Size) -> Result<u32> {
    let count = u32::try_from(count).map_err(|_| {
        Problem::error(format!("a block cannot have a negative length, and this is {count}"))
    })?;
    count
        .checked_mul(size.bytes())
        .ok_or_else(|| Problem::error("this block is longer than all of memory"))
}
