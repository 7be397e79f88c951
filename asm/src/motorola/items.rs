//! What statements become, between reading and output.

use std::ops::Range;
use std::sync::Arc;

use super::Assembler;
use super::formulas::Expr;
use super::statement::Statement;
use super::symbols::SymbolId;
use super::value::Value;
use crate::encode::m68000::Size;
use crate::engine::limits::check_output_size;
use crate::engine::{Columns, Origin, Problem, Result, Shown};
use crate::{ItemFormat, MapEntry, MapKind};

pub(super) struct Item {
    pub origin: Origin,
    pub pc: Value,
    /// Where it is stored, which differs from `pc` in code that is copied before it runs.
    pub position: u32,
    pub size: u32,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// Bytes in the pool, from `start`, to be completed by the next `fixups` fix-ups.
    Bytes {
        start: u32,
        fixups: u32,
        kind: MapKind,
        format: ItemFormat,
    },
    /// An index into the statements.
    Instruction(u32),
    /// An index into the blocks.
    Block(u32),
    /// An index into the binaries.
    Binary(u32),
    Align(Alignment),
    Label(SymbolId),
    Origin(Expr),
    /// Where what follows is stored, while its labels go on as they were.
    Load(Expr),
    Area(u16),
    /// An index into the checks.
    Check(u32),
    Start(Expr),
    Breakpoint,
}

/// Padding up to `offset` bytes past a multiple of `boundary`.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    pub boundary: u32,
    pub offset: u32,
    /// The word to pad with; `None` leaves a gap.
    pub fill: Option<u16>,
}

impl Alignment {
    pub(super) fn padding(self, pc: Value) -> u32 {
        let excess = pc.number as u32 % self.boundary;
        ((self.boundary - excess) % self.boundary).wrapping_add(self.offset)
    }
}

/// A value in data that was not known when it was read.
pub(super) struct Fixup {
    pub offset: u32,
    pub size: Size,
    pub expr: Expr,
    pub columns: Columns,
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub count: Expr,
    pub size: Size,
    /// `None` only reserves the space.
    pub fill: Option<Expr>,
    pub kind: MapKind,
}

/// Something to do with an expression once its value is final.
#[derive(Clone)]
pub enum Check {
    Assert(String),
    Print,
}

#[derive(Default)]
pub(super) struct Items {
    pub list: Vec<Item>,
    pub pool: Vec<u8>,
    pub fixups: Vec<Fixup>,
    pub statements: Vec<Statement>,
    pub blocks: Vec<Block>,
    pub binaries: Vec<(Arc<[u8]>, Range<usize>)>,
    pub checks: Vec<(Expr, Check)>,
    /// What ready-made code addresses relative to the PC, each with a place in that code's section.
    pub relative_targets: Vec<(Value, Expr)>,
    /// Something of unsettled size has gone before, so an even address may turn out odd.
    parity_unknown: bool,
    /// That has been so in some area.
    parity_ever_unknown: bool,
    any_space_taken: bool,
    /// The bytes to be output so far.
    output_size: u64,
}

impl Items {
    pub fn mark_parity_unknown(&mut self) {
        (self.parity_unknown, self.parity_ever_unknown) = (true, true);
    }
}

impl Assembler<'_, '_> {
    /// Adds an item of the current statement at the location counter, and moves that on.
    #[inline]
    pub(super) fn push(&mut self, content: Content, size: u32) -> Result<()> {
        let (pc, position) = (self.areas.pc(), self.areas.position());
        self.areas.advance(size);
        if size > 0 {
            self.odd_label = None;
        }
        if self.areas.offset.is_some() && !matches!(content, Content::Check(_) | Content::Start(_))
        {
            if let Content::Bytes { fixups, .. } = content {
                self.items.fixups.truncate(self.items.fixups.len() - fixups as usize);
            }
            if let Some(row) = self.engine.row() {
                (row.address, row.shown) = (Some(pc.number as u32), Shown::Offset);
            }
            return Ok(());
        }
        self.items.any_space_taken |= match content {
            Content::Instruction(_) => true,
            Content::Block(index) => self.items.blocks[index as usize].count != Expr::number(0),
            _ => size > 0,
        };
        self.items.list.push(Item { origin: self.engine.at, pc, position, size, content });
        if position.checked_add(size.saturating_sub(1)).is_none() {
            return Err(Problem::error("this runs past the last address, $FFFFFFFF"));
        }
        self.engine.budget.spend(size_of::<Item>() + size_of::<MapEntry>())
    }

    /// Refuses early what output would refuse later.
    pub(super) fn count_output(&mut self, size: u64) -> Result<()> {
        self.items.output_size += size;
        check_output_size(self.items.output_size)
    }

    /// Whether nothing has taken any space yet.
    pub fn is_empty(&self) -> bool {
        !self.items.any_space_taken
    }

    pub fn switch_area(&mut self, area: u16) -> Result<()> {
        self.areas.switch(area);
        self.items.parity_unknown = self.items.parity_ever_unknown;
        self.odd_label = None;
        self.push(Content::Area(area), 0)
    }

    pub fn set_origin(&mut self, address: Expr) -> Result<()> {
        let number = self.number_now(address)?;
        self.areas.set_origin(number as u32);
        if address.settled().is_none() {
            self.items.mark_parity_unknown();
        }
        self.odd_label = None;
        self.push(Content::Origin(address), 0)
    }

    pub fn set_load_address(&mut self, address: Expr) -> Result<()> {
        let number = self.number_now(address)?;
        self.areas.set_load_address(number as u32);
        self.push(Content::Load(address), 0)
    }

    /// Whether a named label stands at the location counter.
    pub fn is_labelled(&self) -> bool {
        let is_empty = |item: &&Item| item.size == 0 || matches!(item.content, Content::Align(_));
        let is_named = |item: &Item| matches!(item.content, Content::Label(id) if !self.symbols.name(id).is_empty());
        self.items.list.iter().rev().take(16).take_while(is_empty).any(is_named)
    }

    pub fn set_start(&mut self, address: Expr) -> Result<()> {
        self.push(Content::Start(address), 0)
    }

    /// Marks the next instruction for a breakpoint.
    pub fn set_breakpoint(&mut self) -> Result<()> {
        self.push(Content::Breakpoint, 0)
    }

    pub fn check_later(&mut self, expr: Expr, check: Check) -> Result<()> {
        self.items.checks.push((expr, check));
        self.push(Content::Check(self.items.checks.len() as u32 - 1), 0)
    }

    pub fn align(&mut self, alignment: Alignment) -> Result<()> {
        match alignment.boundary {
            1 => {}
            boundary if boundary % 2 == 1 => self.items.mark_parity_unknown(),
            _ => self.items.parity_unknown = false,
        }
        self.push(Content::Align(alignment), alignment.padding(self.areas.pc()))
    }

    /// Moves to an even address, as instructions need.
    #[inline]
    pub fn align_to_word(&mut self) -> Result<()> {
        if self.areas.pc().number & 1 == 0 && !self.items.parity_unknown {
            return Ok(());
        }
        if let Some((origin, label)) = self.odd_label.take() {
            let message = format!(
                "`{}` is at an odd address, one byte before what follows it",
                self.symbols.name(label)
            );
            let help = "put the label on the same line as what it names, or DS.W 0 above it";
            self.engine.report_at(origin, Problem::warning(message).help(help));
        }
        self.align(Alignment { boundary: 2, offset: 0, fill: self.rules.relaxes.then_some(0) })
    }
}
