//! The moves of copper lists. Words of data are taken for a list if they are valid instructions
//! up to its end mark, or if their line names the register.

use trap15_asm::{MapEntry, MapKind};

use super::{Analysis, ChipWrite, Lines, Loaded};

const END: [u16; 2] = [0xFFFF, 0xFFFE];
/// The registers below this are out of the copper's reach.
const FIRST_REGISTER: u16 = 0x40;
/// A move to this does nothing.
const LAST_REGISTER: u16 = 0x1FE;

#[derive(Clone, Copy)]
struct Word<'a> {
    source: &'a MapEntry,
    item: usize,
    value: u16,
}

pub(super) fn writes<'a>(analysis: &Analysis<'a>) -> Vec<ChipWrite<'a>> {
    let Some(base) = analysis.target.description().reference.register_base else {
        return Vec::new();
    };
    let (mut writes, mut lines) = (Vec::new(), Lines::default());
    // A list may have a binary file or some space in it.
    let belongs = |entry: &MapEntry| {
        entry.kind != MapKind::Code && (entry.item.width > 1 || entry.len.is_multiple_of(4))
    };
    for run in analysis.assembly.map.entries().split(|entry| !belongs(entry)) {
        // From the end, since only the end mark tells where the pairs begin.
        let mut words = run.iter().flat_map(|entry| words_of(analysis, entry)).rev().peekable();
        let mut is_in_list = false;
        while let (Some(second), Some(&first)) = (words.next(), words.peek()) {
            let address = base + u32::from(first.value);
            let is_wait = first.value & 1 == 1;
            let is_move = !is_wait && (FIRST_REGISTER..=LAST_REGISTER).contains(&first.value);
            is_in_list = [first.value, second.value] == END
                || is_in_list && (is_move || is_wait && second.value & 0x7F00 != 0);
            let is_named = is_move
                && !is_in_list
                && first.source.item.width > 1
                && first.item.is_multiple_of(2)
                && analysis.names_register(first.source, address, &mut lines);
            if is_move && (is_in_list || is_named) {
                let Word { source, item, value } = second;
                let loaded = Loaded { source, value: value.into(), is_mask: false };
                let write = analysis.write_to(address, loaded);
                writes.extend(write.map(|it| ChipWrite { item: Some(item), ..it }));
            }
            if is_in_list || is_named {
                words.next();
            }
        }
    }
    writes.reverse();
    writes
}

fn words_of<'a>(
    analysis: &Analysis<'a>,
    source: &'a MapEntry,
) -> impl DoubleEndedIterator<Item = Word<'a>> + use<'a> {
    let words = analysis.bytes_of(source).as_chunks().0.iter().enumerate();
    words.map(move |(index, &bytes)| Word {
        source,
        item: 2 * index / usize::from(source.item.width),
        value: u16::from_be_bytes(bytes),
    })
}
