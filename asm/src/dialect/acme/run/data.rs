//! The statements that make bytes.

use super::super::CHOOSE_PROCESSOR;
use super::super::tree::{ExpressionId, FileName, Items, Tree};
use super::super::value::{Number, Value};
use super::{Assembler, columns};
use crate::encode::mos6510::{
    self, Encoded, Form, Instruction, Mnemonic, Operand, check_range, integer_bytes,
};
use crate::engine::{Problem, Result};
use crate::mos::Conversion;
use crate::{ItemFormat, MapKind};

const NOP: u8 = 0xEA;

impl From<mos6510::Problem> for Problem {
    fn from(problem: mos6510::Problem) -> Self {
        let text = problem.to_string();
        let reported = if problem.is_warning() { Self::warning(text) } else { Self::error(text) };
        match problem {
            mos6510::Problem::Oversized => {
                reported.help("define it earlier, or put `+1` after the mnemonic")
            }
            mos6510::Problem::ForcedWidth(_) => reported.help("`<` takes the low byte"),
            mos6510::Problem::TooFar(_) => reported.help("branch the other way over a `jmp`"),
            _ => reported,
        }
    }
}

/// How the items of one `!byte` or `!text` statement are stored.
#[derive(Clone, Copy)]
enum DataFormat {
    Integers(ItemFormat),
    Text { xor: u8 },
}

impl DataFormat {
    fn of_numbers(self) -> ItemFormat {
        match self {
            Self::Integers(item) => item,
            Self::Text { .. } => ItemFormat::BYTES,
        }
    }
}

impl Assembler<'_, '_> {
    /// Outputs the bytes that the statement has gathered.
    fn flush(&mut self, kind: MapKind, item: ItemFormat) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.bytes);
        let outcome = self.output(&mut bytes, kind, item);
        self.bytes = bytes;
        outcome
    }

    #[inline(always)]
    fn output(&mut self, bytes: &mut [u8], kind: MapKind, item: ItemFormat) -> Result<()> {
        if self.pass.xor != 0 && kind != MapKind::Reserved {
            bytes.iter_mut().for_each(|byte| *byte ^= self.pass.xor);
        }
        self.memory.emit(self.engine, bytes, kind, item)
    }

    #[inline(never)]
    pub(super) fn instruction(
        &mut self,
        tree: &Tree,
        mnemonic: Mnemonic,
        form: Form,
        postfix: Option<u8>,
        operands: Items,
    ) -> Result<()> {
        let (address, registers) = (self.memory.counter(), self.pass.registers);
        let (first, second) = match &tree.expressions[operands.range()] {
            [] => (None, None),
            [first, rest @ ..] => (Some(first), rest.first()),
        };
        let mut operands = [Operand::default(); 2];
        if let Some(first) = first {
            operands[0] = self.number(tree, first)?.operand();
        }
        if let Some(second) = second {
            operands[1] = self.number(tree, second)?.operand();
        }
        let instruction = Instruction { mnemonic, form, postfix, address, registers };
        let Encoded { bytes, len, problem } = self.pass.instructions.encode(&instruction, operands);
        self.output(&mut bytes.to_le_bytes()[..len.into()], MapKind::Code, ItemFormat::BYTES)?;
        let Some(problem) = problem else { return Ok(()) };
        if !self.pass.instructions.has(mnemonic) {
            return Err(Problem::error("this is not an instruction").help(CHOOSE_PROCESSOR));
        }
        Err(problem.into())
    }

    #[inline(never)]
    pub(super) fn integers(
        &mut self,
        tree: &Tree,
        width: u8,
        big_endian: bool,
        values: Items,
    ) -> Result<()> {
        self.items(tree, DataFormat::Integers(ItemFormat { width, big_endian }), values)
    }

    #[inline(never)]
    pub(super) fn text(
        &mut self,
        tree: &Tree,
        conversion: Option<Conversion>,
        xor: Option<ExpressionId>,
        values: Items,
    ) -> Result<()> {
        let xor = self.byte(tree, xor, 0)?;
        self.pass.statement_conversion = conversion;
        let outcome = self.items(tree, DataFormat::Text { xor }, values);
        self.pass.statement_conversion = None;
        outcome
    }

    fn items(&mut self, tree: &Tree, format: DataFormat, values: Items) -> Result<()> {
        self.bytes.clear();
        self.engine.budget.spend(2 * values.range().len())?;
        for expression in &tree.expressions[values.range()] {
            let stored = match self.plain_number(expression) {
                Some(number) => self.store_number(number, format),
                None => self.any_value(tree, expression).and_then(|it| self.store(&it, format)),
            };
            if let Err(problem) = stored {
                self.engine.report(problem.at(columns(tree, expression.place)));
            }
            if self.engine.stopped() {
                break;
            }
        }
        self.flush(MapKind::Data, format.of_numbers())
    }

    #[inline]
    fn store(&mut self, value: &Value, format: DataFormat) -> Result<()> {
        match value {
            &Value::Number(number) => self.store_number(number, format),
            _ => self.store_object(value, format),
        }
    }

    fn store_object(&mut self, value: &Value, format: DataFormat) -> Result<()> {
        self.engine.budget.spend(4 * value.size())?;
        match (value, format) {
            (Value::List(list), _) => {
                list.items.iter().try_for_each(|item| self.store(item, format))
            }
            (Value::Text(text), DataFormat::Text { xor }) => {
                let table = *self.table();
                self.bytes.extend(text.iter().map(|&byte| table[usize::from(byte)] ^ xor));
                Ok(())
            }
            (Value::Text(text), _) if text.len() <= 1 => text.iter().try_for_each(|&byte| {
                self.store(&Value::integer(self.convert(byte).into()), format)
            }),
            _ => Err(Problem::error("a string of several characters is not a number")
                .help("use `!text`, `!pet` or `!scr` for strings")),
        }
    }

    #[inline]
    fn store_number(&mut self, number: Number, format: DataFormat) -> Result<()> {
        let ItemFormat { width, big_endian } = format.of_numbers();
        let (bytes, checked) = integer_bytes(number.to_integer().unwrap_or(0), width, big_endian);
        let end = self.bytes.len() + usize::from(width);
        self.bytes.extend_from_slice(&bytes);
        self.bytes.truncate(end);
        Ok(checked?)
    }

    /// An optional byte that may wait for a later pass.
    pub(super) fn byte(
        &mut self,
        tree: &Tree,
        id: Option<ExpressionId>,
        default: u8,
    ) -> Result<u8> {
        let Some(expression) = id.map(|id| tree.expression(id)) else { return Ok(default) };
        let value = self.number(tree, expression)?.to_integer().unwrap_or(0);
        let checked = check_range(value, 1).map(|()| value as u8);
        checked.map_err(|problem| Problem::from(problem).at(columns(tree, expression.place)))
    }

    /// A number of bytes, cut off just above what could ever fit.
    fn count(&mut self, tree: &Tree, id: ExpressionId) -> Result<usize> {
        let count = self.known(tree, id)?;
        usize::try_from(count.min(0x1_0001)).map_err(|_| {
            Problem::error(format!("the size is negative ({count})"))
                .at(columns(tree, tree.expression(id).place))
        })
    }

    /// Outputs `length` bytes: those of `start`, and then `fill`.
    pub(super) fn padded(&mut self, start: &[u8], length: usize, fill: u8) -> Result<()> {
        self.bytes.clear();
        self.bytes.extend_from_slice(&start[..length.min(start.len())]);
        self.bytes.resize(length, fill);
        self.flush(MapKind::Data, ItemFormat::BYTES)
    }

    pub(super) fn fill(
        &mut self,
        tree: &Tree,
        count: ExpressionId,
        value: Option<ExpressionId>,
    ) -> Result<()> {
        let (count, value) = (self.count(tree, count)?, self.byte(tree, value, 0)?);
        self.padded(&[], count, value)
    }

    pub(super) fn skip(&mut self, tree: &Tree, count: ExpressionId) -> Result<()> {
        let count = self.count(tree, count)?;
        self.bytes.clear();
        self.bytes.extend(self.memory.ahead().iter().take(count));
        self.bytes.resize(count, 0);
        self.flush(MapKind::Reserved, ItemFormat::BYTES)
    }

    pub(super) fn align(
        &mut self,
        tree: &Tree,
        mask: ExpressionId,
        wanted: ExpressionId,
        value: Option<ExpressionId>,
    ) -> Result<()> {
        let (mask, wanted) = (self.known(tree, mask)?, self.known(tree, wanted)?);
        let value = self.byte(tree, value, NOP)?;
        let counter = i64::from(self.memory.counter());
        let count = (counter..=counter + 0x1_0000).position(|address| address & mask == wanted);
        self.engine.budget.spend(count.unwrap_or(0x1_0000))?;
        let impossible = || Problem::error(format!("no address AND {mask} gives {wanted}"));
        self.padded(&[], count.ok_or_else(impossible)?, value)
    }

    pub(super) fn initial_memory(&mut self, tree: &Tree, value: ExpressionId) -> Result<()> {
        if self.fill.is_none() {
            self.known(tree, value)?;
            let fill = self.byte(tree, Some(value), 0)?;
            self.fill = Some(fill);
            self.memory.fill(fill);
            // What has been skipped so far has the wrong contents, so ask for another pass.
            self.pass.unknown = self.pass.unknown.max(1);
        }
        Ok(())
    }

    pub(super) fn binary(
        &mut self,
        tree: &Tree,
        file: &FileName,
        size: Option<ExpressionId>,
        skip: Option<ExpressionId>,
    ) -> Result<()> {
        let path = self.locate(tree, file)?;
        let contents = self.engine.sources.open_binary(&path)?;
        let size = size.map(|size| self.count(tree, size)).transpose()?;
        let skip = skip.map_or(Ok(0), |skip| self.known(tree, skip))?;
        let rest = contents.get(usize::try_from(skip).unwrap_or(0)..).unwrap_or_default();
        self.padded(rest, size.unwrap_or(rest.len()), 0)?;
        match size.filter(|&size| size > rest.len()) {
            Some(size) => Err(Problem::warning(format!(
                "the file has only {} of these {size} bytes, so the rest are zeros",
                rest.len()
            ))),
            None => Ok(()),
        }
    }
}
