//! The directives that store data.

use encoding_rs::WINDOWS_1252;

use super::super::text::Encoding;
use super::super::tree::{DataFile, ExpressionId, Fill, FillLayout};
use super::super::value::Value;
use super::Assembler;
use super::labels::{Members, Owner};
use crate::engine::{Problem, Result, excerpt};
use crate::format::prg::{BASIC_START, sys_line};
use crate::{ItemFormat, MapKind};

/// Where `BasicUpstart2` goes on: after the longest line that it can make.
const AFTER_UPSTART: u32 = 0x080E;

impl Assembler<'_, '_> {
    /// Appends a value's low bytes. One that is not known yet holds its place with zeros.
    #[inline]
    fn append(&mut self, bytes: &mut Vec<u8>, value: ExpressionId, width: u8) -> Result<()> {
        let number = self.number(value)?;
        if number.is_none() {
            self.wait_for_bytes();
        }
        bytes.extend(&(number.unwrap_or(0.0) as i64).to_le_bytes()[..width.into()]);
        Ok(())
    }

    fn store_data(&mut self, bytes: &[u8], width: u8) -> Result<()> {
        self.store(bytes, MapKind::Data, ItemFormat { width, big_endian: false })
    }

    fn store_encoded(&mut self, text: &str) -> Result<()> {
        let bytes: Vec<_> = text.chars().map(|it| self.runtime.encoding.byte(it)).collect();
        self.store_data(&bytes, 1)
    }

    pub(super) fn data(&mut self, width: u8, values: &[ExpressionId]) -> Result<()> {
        let mut bytes = Vec::with_capacity(values.len() * usize::from(width));
        values.iter().try_for_each(|&value| self.append(&mut bytes, value, width))?;
        self.store_data(&bytes, width)
    }

    pub(super) fn store_text(&mut self, text: ExpressionId) -> Result<()> {
        match self.text(text)? {
            Some(text) => self.store_encoded(&text),
            None => self.store_unknown_length(),
        }
    }

    pub(super) fn fill(&mut self, fill: &Fill, owner: Owner) -> Result<()> {
        let count = self.evaluate_as(fill.count, |count| match count.as_number() {
            Some(..=-1.0) => Err(Problem::error("the count cannot be negative")),
            Some(count) => Ok(count as usize),
            None => Err(count.mismatch("a count")),
        })?;
        self.engine().budget.spend(count.saturating_mul(4 + fill.weight as usize))?;
        let width = if fill.layout == FillLayout::Bytes { 1 } else { 2 };
        let mut bytes = Vec::new();
        for round in 0..count {
            self.variables[fill.index.0 as usize] = round.into();
            fill.pattern.iter().try_for_each(|&value| self.append(&mut bytes, value, width))?;
        }
        if fill.layout != FillLayout::LowThenHigh {
            return self.store_data(&bytes, width);
        }
        self.labels.set_members(owner, Members::Halves(count));
        let half = |which| bytes.iter().skip(which).step_by(2).copied();
        self.store_data(&half(0).chain(half(1)).collect::<Vec<_>>(), 1)
    }

    pub(super) fn import_data(
        &mut self,
        kind: DataFile,
        name: ExpressionId,
        range: &[ExpressionId],
    ) -> Result<()> {
        let caller = self.tree.span(name).line.file;
        let name = self.evaluate_as(name, Value::string)?;
        self.runtime.caller = caller;
        let file = self.runtime.read(&name)?;
        let range = range.iter().map(|&it| Ok(self.number(it)?.map(|number| number as usize)));
        let Some(range) = range.collect::<Result<Option<Vec<_>>>>()? else {
            return self.store_unknown_length();
        };
        let header = if kind == DataFile::C64 { 2 } else { 0 };
        let start = range.first().map_or(header, |offset| offset.saturating_add(header));
        let rest = file.get(start..).unwrap_or_default();
        let bytes =
            range.get(1).map_or(Some(rest), |&length| rest.get(..length)).ok_or_else(|| {
                Problem::error(format!(
                    "`{}` has only {} bytes from there",
                    excerpt(&name),
                    rest.len()
                ))
            })?;
        match (kind, str::from_utf8(bytes)) {
            (DataFile::Text, Ok(text)) => self.store_encoded(text),
            (DataFile::Text, Err(_)) => self.store_encoded(&WINDOWS_1252.decode(bytes).0),
            _ => self.store_data(bytes, 1),
        }
    }

    pub(super) fn choose_encoding(&mut self, name: ExpressionId) -> Result<()> {
        self.runtime.encoding = self.evaluate_as(name, |name| {
            let name = name.string()?;
            let known = Encoding::NAMES.into_iter().find(|(known, _)| *known == name);
            known.map(|(_, encoding)| encoding).ok_or_else(|| {
                let names = Encoding::NAMES.map(|(name, _)| name).join(", ");
                Problem::error(format!("the encodings are {names}"))
            })
        })?;
        Ok(())
    }

    pub(super) fn align(&mut self, size: ExpressionId) -> Result<()> {
        let (Some(size), Some(counter)) = (self.number(size)?, self.segments.counter()) else {
            return self.store_unknown_length();
        };
        let Some(end) = counter.checked_next_multiple_of(size as u32) else {
            return Err(Problem::error("an alignment must be positive"));
        };
        self.engine().budget.spend((end - counter) as usize)?;
        self.store(&vec![0; (end - counter) as usize], MapKind::Reserved, ItemFormat::BYTES)
    }

    pub(super) fn basic_upstart(&mut self, address: &Value, sets_origin: bool) -> Result<()> {
        if sets_origin {
            self.begin_block(Some(BASIC_START.into()), "Basic".into(), false)?;
        }
        match self.segments.counter().filter(|_| !address.is_unknown()) {
            Some(origin) => self.store_data(&sys_line(origin as u16, address.integer()?), 1)?,
            None => self.store_unknown_length()?,
        }
        if sets_origin {
            self.begin_block(Some(AFTER_UPSTART), "Basic End".into(), false)?;
        }
        Ok(())
    }
}
