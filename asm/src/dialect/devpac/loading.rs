//! What AsmOne puts into memory itself before it runs a program: the files of `>EXTERN`, and the
//! code after `ORG` and `LOAD`.
//!
//! An executable has no way to ask for an address, so it gets a routine that copies them there first.

use std::sync::Arc;

use super::Devpac;
use super::words::Naming;
use crate::MapKind;
use crate::encode::m68000::Size;
use crate::engine::{Origin, Result};
use crate::motorola::{Area, Binary, Cursor, Expr, Head, Patch};

/// `movem.l d0/a0-a1,-(sp)`
const SAVE: [u16; 2] = [0x48E7, 0x80C0];
/// `lea from,a0`, `lea to,a1`, `move.l #length,d0`, and a loop of `move.b (a0)+,(a1)+`.
const COPY: [u16; 13] = [0x41F9, 0, 0, 0x43F9, 0, 0, 0x203C, 0, 0, 0x6002, 0x12D8, 0x5380, 0x64FA];
const COPY_OPERANDS: [u32; 3] = [2, 8, 14];
/// `movem.l (sp)+,d0/a0-a1` and `jmp entry`.
const RESTORE_AND_JUMP: [u16; 5] = [0x4CDF, 0x0301, 0x4EF9, 0, 0];
const JUMP_OPERAND: u32 = 6;

#[derive(Default)]
pub struct Loads {
    files: Vec<ExternalFile>,
    copies: Vec<Transfer>,
    /// The code being read, if it is to be copied.
    open_part: Option<LoadedPart>,
}

struct LoadedPart {
    origin: Origin,
    from: Expr,
    to: Expr,
    running_at: Expr,
}

struct ExternalFile {
    origin: Origin,
    bytes: Arc<[u8]>,
    len: usize,
    address: Expr,
}

struct Transfer {
    origin: Origin,
    from: Expr,
    to: Expr,
    len: Expr,
}

impl Devpac<'_, '_> {
    /// `>EXTERN [number,]"file",address[,length]`. With a name in place of a file it is `XREF`.
    pub(super) fn external_file(&mut self, head: &Head, cursor: &mut Cursor) -> Result<()> {
        if cursor.peek().is_ascii_digit() {
            // The number lets AsmOne's user load only some of the files.
            self.asm.number(cursor)?;
            cursor.expect(b',')?;
        } else if !super::RULES.is_quote(cursor.peek()) {
            return self.naming(Naming::Share, &Head { label: None, ..*head }, cursor);
        }
        let bytes = self.open_binary(cursor)?;
        if !cursor.spaced_comma() {
            return Err(cursor.expected("a comma and the address to load it at"));
        }
        let address = self.asm.expression(cursor)?;
        let limit = if cursor.comma() { self.asm.number(cursor)? } else { 0 };
        let len = if limit > 0 { bytes.len().min(limit as usize) } else { bytes.len() };
        self.loads.files.push(ExternalFile { origin: self.asm.engine.at, bytes, len, address });
        Ok(())
    }

    /// `LOAD address`: where the code after an `ORG` is put.
    pub(super) fn load(&mut self, cursor: &mut Cursor) -> Result<()> {
        if !self.asm.areas.is_relocatable() {
            let address = self.asm.last_expression(cursor)?;
            return self.asm.set_load_address(address);
        }
        if self.asm.areas.pc().is_floating() || self.asm.areas.offset.is_some() {
            return Ok(());
        }
        let (to, running_at) = (self.asm.last_expression(cursor)?, self.asm.here()?);
        self.sections.uncopied_origin = None;
        let name = format!("load {}", self.asm.engine.at.serial);
        self.enter_named(Area { name, follows: true, ..Area::default() })?;
        let (origin, from) = (self.asm.engine.at, self.asm.here()?);
        self.loads.open_part = Some(LoadedPart { origin, from, to, running_at });
        self.asm.set_origin(running_at)
    }

    /// Ends the code that the last `LOAD` applies to.
    pub(super) fn end_loaded_part(&mut self) -> Result<()> {
        let Some(LoadedPart { origin, from, to, running_at }) = self.loads.open_part.take() else {
            return Ok(());
        };
        let end = self.asm.here()?;
        let len = self.asm.combine(end, Binary::Subtract, running_at)?;
        self.loads.copies.push(Transfer { origin, from, to, len });
        Ok(())
    }

    pub(super) fn finish_loads(&mut self) -> Result<()> {
        self.end_loaded_part()?;
        for ExternalFile { origin, bytes, len, address } in std::mem::take(&mut self.loads.files) {
            self.asm.engine.at = origin;
            if self.asm.areas.is_relocatable() {
                self.enter_named(Area { name: "extern".into(), ..Area::default() })?;
                let (from, len) = (self.asm.here()?, Expr::number(len as i32));
                self.loads.copies.push(Transfer { origin, from, to: address, len });
            } else {
                // The address is usually that of a block which the source has set aside.
                self.asm.engine.output.overlap_intended = true;
                self.asm.set_origin(address)?;
            }
            self.asm.binary(bytes, 0..len)?;
        }
        if self.loads.copies.is_empty() { Ok(()) } else { self.add_copying_routine() }
    }

    fn add_copying_routine(&mut self) -> Result<()> {
        self.asm.engine.at = self.loads.copies[0].origin;
        self.enter_named(Area { name: "loader".into(), ..Area::default() })?;
        let (routine, entry) = (self.asm.here()?, self.sections.entry);
        self.asm.set_start(routine)?;
        self.words(&SAVE, [])?;
        for Transfer { origin, from, to, len } in std::mem::take(&mut self.loads.copies) {
            self.asm.engine.at = origin;
            self.words(&COPY, COPY_OPERANDS.into_iter().zip([from, to, len]))?;
        }
        self.words(&RESTORE_AND_JUMP, entry.map(|entry| (JUMP_OPERAND, entry)))
    }

    fn words(
        &mut self,
        words: &[u16],
        operands: impl IntoIterator<Item = (u32, Expr)>,
    ) -> Result<()> {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        let patch = |(offset, value)| Patch { offset, size: Size::Long, value };
        self.asm.patched_bytes(&bytes, MapKind::Code, operands.into_iter().map(patch).collect())
    }
}
