//! The blitter's data path: shifters, minterms and the fill circuit.

/// For each minterm byte, its even and its odd bits spread over four 16-bit lanes.
const LANES: [[u64; 2]; 256] = {
    let mut table = [[0; 2]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (minterms, bit) = (index / 8, index % 8);
        if minterms >> bit & 1 != 0 {
            table[minterms][bit % 2] |= 0xFFFF << (bit / 2 * 16);
        }
        index += 1;
    }
    table
};

/// Looks up each bit of the three sources in the truth table `minterms`.
#[inline]
pub fn combine(minterms: u8, a: u16, b: u16, c: u16) -> u16 {
    let choose = |selector: u16, if_clear: u64, if_set: u64| {
        if_clear ^ ((if_clear ^ if_set) & u64::from(selector).wrapping_mul(0x0001_0001_0001_0001))
    };
    let [without_c, with_c] = LANES[usize::from(minterms)];
    let by_c = choose(c, without_c, with_c);
    let by_a = choose(a, by_c, by_c >> 32);
    choose(b, by_a, by_a >> 16) as u16
}

/// Shifts `word` right, or left in descending mode, taking in bits of the word before it.
#[inline]
pub fn shift(previous: u16, word: u16, count: u16, descending: bool) -> u16 {
    let (previous, word) = (u32::from(previous), u32::from(word));
    if descending {
        ((word << 16 | previous) >> (16 - count)) as u16
    } else {
        ((previous << 16 | word) >> count) as u16
    }
}

/// Fills between set bits from right to left. Exclusive fill drops each left edge.
#[inline]
pub fn fill(word: u16, inside: &mut bool, inclusive: bool) -> u16 {
    let parity = [1, 2, 4, 8].iter().fold(word, |parity, step| parity ^ parity << step);
    let filled = if *inside { !parity } else { parity };
    *inside = filled & 0x8000 != 0;
    if inclusive { filled | word } else { filled }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_in_truth_table_order_give_back_the_minterms() {
        for minterms in 0..=u8::MAX {
            let expected = u16::from_be_bytes([minterms; 2]);
            assert_eq!(combine(minterms, 0xF0F0, 0xCCCC, 0xAAAA), expected);
        }
    }

    #[test]
    fn fill_follows_the_manuals_example() {
        let outline = 0b0010_0100_0001_1000;
        assert_eq!(fill(outline, &mut false, true), 0b0011_1100_0001_1000);
        assert_eq!(fill(outline, &mut false, false), 0b0001_1100_0000_1000);
        assert_eq!(fill(outline, &mut true, true), 0b1110_0111_1111_1111);
    }
}
