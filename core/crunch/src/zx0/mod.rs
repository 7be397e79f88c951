//! Einar Saukas's ZX0 format, version 2.
//!
//! A stream is runs of literal bytes and copies of earlier output, in which a copy that follows
//! literals may reuse the offset of the copy before. Numbers are Elias gamma codes with their
//! control and value bits interlaced. Bits are gathered into bytes that lie among the literals.

mod finder;
mod parse;

/// The offset that a stream may reuse before its first copy.
const FIRST_OFFSET: usize = 1;
/// An offset is this many times its high part, less its low part.
const OFFSET_STEP: usize = 128;
/// In place of an offset's high part, this ends the stream.
const END_MARK: usize = 256;
const MAX_OFFSET: usize = (END_MARK - 1) * OFFSET_STEP;

/// Output that repeats what lies `offset` bytes before it.
#[derive(Clone, Copy, Debug)]
struct Match {
    start: usize,
    end: usize,
    offset: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Packed {
    pub bytes: Vec<u8>,
    /// To unpack in place, the stream must begin at least this far after the output does.
    /// Otherwise the output overtakes what has yet to be read.
    pub lead: usize,
}

/// The format cannot express nothing, so empty data gives no bytes.
pub fn pack(data: &[u8]) -> Packed {
    if data.is_empty() {
        return Packed::default();
    }
    let mut writer = Writer::default();
    let (mut position, mut last_offset) = (0, FIRST_OFFSET);
    for Match { start, end, offset } in parse::cheapest(data) {
        let follows_literals = start > position;
        if follows_literals {
            writer.literals(data, position, start);
        }
        if follows_literals && offset == last_offset {
            writer.bit(false);
            writer.gamma(end - start, false);
        } else {
            writer.offset_high(offset.div_ceil(OFFSET_STEP));
            writer.offset_low(offset.next_multiple_of(OFFSET_STEP) - offset);
            writer.gamma(end - start - 1, false);
        }
        writer.note_output(end);
        (position, last_offset) = (end, offset);
    }
    if position < data.len() {
        writer.literals(data, position, data.len());
    }
    writer.offset_high(END_MARK);
    writer.packed
}

fn gamma_bits(value: usize) -> u32 {
    2 * value.ilog2() + 1
}

#[derive(Default)]
struct Writer {
    packed: Packed,
    /// The byte that bits are being gathered in, and the mask of its next bit.
    bit_byte: usize,
    mask: u8,
    /// Whether the next bit goes into the spare bit of an offset's low byte.
    fills_offset: bool,
}

impl Writer {
    fn bit(&mut self, is_set: bool) {
        let bytes = &mut self.packed.bytes;
        if std::mem::take(&mut self.fills_offset) {
            let last = bytes.len() - 1;
            bytes[last] |= u8::from(is_set);
            return;
        }
        if self.mask == 0 {
            (self.bit_byte, self.mask) = (bytes.len(), 0x80);
            bytes.push(0);
        }
        bytes[self.bit_byte] |= if is_set { self.mask } else { 0 };
        self.mask >>= 1;
    }

    fn gamma(&mut self, value: usize, is_inverted: bool) {
        for place in (0..value.ilog2()).rev() {
            self.bit(false);
            self.bit((value >> place & 1 == 1) != is_inverted);
        }
        self.bit(true);
    }

    fn literals(&mut self, data: &[u8], start: usize, end: usize) {
        // A stream always begins with literals, so the first run needs no mark.
        if start > 0 {
            self.bit(false);
        }
        self.gamma(end - start, false);
        self.packed.bytes.extend(&data[start..end]);
        self.note_output(end);
    }

    fn offset_high(&mut self, high: usize) {
        self.bit(true);
        self.gamma(high, true);
    }

    fn offset_low(&mut self, low: usize) {
        self.packed.bytes.push((low << 1) as u8);
        self.fills_offset = true;
    }

    /// The stream so far gives `length` bytes of output.
    fn note_output(&mut self, length: usize) {
        self.packed.lead = self.packed.lead.max(length.saturating_sub(self.packed.bytes.len()));
    }
}
