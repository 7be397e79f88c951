//! Memory, as bytes and as instructions.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use trap15_debugger::{Session, instruction_at, read_bytes};
use trap15_machine::Event;

use super::adapter::Adapter;

/// Of one request, and of its offset.
const MOST_INSTRUCTIONS: u32 = 20_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadMemory {
    memory_reference: String,
    offset: Option<i64>,
    count: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WriteMemory {
    memory_reference: String,
    offset: Option<i64>,
    data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Disassemble {
    memory_reference: String,
    offset: Option<i64>,
    #[serde(default)]
    instruction_offset: i32,
    instruction_count: u32,
}

struct Instruction {
    /// It may lie outside memory, since the editor counts on as many rows as it asked for.
    address: i64,
    /// Empty outside memory.
    bytes: Vec<u8>,
    text: String,
}

/// An address as the protocol writes it.
pub fn reference_to(address: u32) -> String {
    format!("0x{address:08X}")
}

/// The address so many bytes from a reference. It may lie outside memory.
pub fn address_from(reference: &str, offset: Option<i64>) -> Result<i64> {
    let address = trap15_asm::parse_number(reference.trim());
    let address = address.and_then(|address| address.checked_add(offset.unwrap_or(0)));
    let is_near = |address: &i64| address.unsigned_abs() <= u32::MAX.into();
    address.filter(is_near).with_context(|| format!("`{reference}` is not an address"))
}

impl Adapter {
    /// The end of memory, or of the bank that `address` is in.
    fn memory_end(&self, address: i64) -> Result<i64> {
        let processor = self.program()?.processor();
        Ok(i64::from(processor.base_of(address as u32) | processor.last_address()) + 1)
    }

    pub fn read_memory(&mut self, wanted: ReadMemory) -> Result<Value> {
        let asked = address_from(&wanted.memory_reference, wanted.offset)?;
        let size = self.memory_end(asked)?;
        let [start, end] = [asked, asked + i64::from(wanted.count)].map(|at| at.clamp(0, size));
        let length = (end - start) as usize;
        let bytes =
            self.call(move |session| Ok(read_bytes(session.machine(), start as u32, length)))?;
        let beyond = (asked + i64::from(wanted.count) - end.max(asked)).max(0);
        Ok(json!({
            "address": reference_to(asked.max(0) as u32),
            "data": BASE64_STANDARD.encode(bytes),
            "unreadableBytes": (beyond > 0).then_some(beyond),
        }))
    }

    pub fn write_memory(&mut self, wanted: WriteMemory) -> Result<Value> {
        let address = address_from(&wanted.memory_reference, wanted.offset)?;
        let bytes = BASE64_STANDARD.decode(wanted.data).context("The data is not Base64")?;
        let length = bytes.len();
        let fits = address >= 0 && address + length as i64 <= self.memory_end(address)?;
        ensure!(fits, "The bytes do not lie in memory");
        self.call(move |session| {
            session.apply(Event::Poke { address: address as u32, bytes });
            Ok(())
        })?;
        Ok(json!({ "bytesWritten": length }))
    }

    pub fn disassemble(&mut self, wanted: Disassemble) -> Result<Value> {
        let anchor = address_from(&wanted.memory_reference, wanted.offset)?;
        let (offset, count) = (wanted.instruction_offset, wanted.instruction_count);
        let is_modest = count.max(offset.unsigned_abs()) <= MOST_INSTRUCTIONS;
        ensure!(is_modest, "The limit is {MOST_INSTRUCTIONS} instructions at a time");
        let instructions = self.call(move |session| Ok(decode(session, anchor, offset, count)))?;
        let program = self.program()?;
        let describe = |Instruction { address, bytes, text }| {
            let known = u32::try_from(address).ok().filter(|_| !Vec::is_empty(&bytes));
            let location = known.and_then(|address| program.locate(address));
            let (source, line) = location.and_then(|at| self.sources.place(&program, &at)).unzip();
            let bytes: Vec<_> = bytes.iter().map(|byte: &u8| format!("{byte:02X}")).collect();
            json!({
                "address": u32::try_from(address).map_or_else(|_| address.to_string(), reference_to),
                "instructionBytes": bytes.join(" "),
                "instruction": text,
                "symbol": known.and_then(|address| program.label_at(address)),
                "location": source,
                "line": line,
                "presentationHint": known.is_none().then_some("invalid"),
            })
        };
        Ok(json!({ "instructions": instructions.into_iter().map(describe).collect::<Vec<_>>() }))
    }
}

/// So many instructions, starting `offset` instructions from the one at `anchor`.
fn decode(session: &mut Session, anchor: i64, offset: i32, count: u32) -> Vec<Instruction> {
    let (program, machine) = (session.program().clone(), session.machine());
    let (unit, processor) = (program.processor().word_size() as i64, program.processor());
    let in_memory =
        |address: i64| u32::try_from(address).ok().filter(|&it| processor.wrap(it) == it);
    // Each earlier start is found from the one after it, so that the rows meet the anchor exactly.
    let mut starts = vec![anchor];
    for _ in offset..0 {
        let later = starts[starts.len() - 1];
        let peek = |from, length| Some(read_bytes(machine, from, length));
        let earlier = in_memory(later).and_then(|later| program.instruction_before(later, peek));
        starts.push(earlier.map_or(later - unit, i64::from));
    }
    let mut next = anchor;
    let rows = std::iter::repeat_with(|| {
        let address = starts.pop().unwrap_or(next);
        let (bytes, text) = in_memory(address).map_or_else(Default::default, |at| {
            let decoded = instruction_at(machine, at, &|target| program.label_at(target));
            (read_bytes(machine, at, decoded.length as usize), decoded.text)
        });
        next = address + unit.max(bytes.len() as i64);
        Instruction { address, bytes, text }
    });
    rows.skip(offset.max(0) as usize).take(count as usize).collect()
}
