//! The AmigaDOS track format.
//!
//! MFM puts a clock bit before each data bit, set only between two zeros. Each field of a sector is
//! stored as its odd bits and then its even bits, so every byte on the track carries four bits.

use crate::floppy::disk::{SECTOR_SIZE, SECTORS_PER_TRACK};

/// One turn at 300 revolutions a minute.
pub const TRACK_BYTES: usize = 12_668;

const DATA_BITS: u8 = 0x55;
const SYNC: [u8; 4] = [0x44, 0x89, 0x44, 0x89];

/// Where the fields of a sector start on the track.
const SYNC_AT: usize = 4;
const HEADER_AT: usize = 8;
const LABEL_AT: usize = 16;
const HEADER_SUM_AT: usize = 48;
const DATA_SUM_AT: usize = 56;
const DATA_AT: usize = 64;
const SECTOR_BYTES: usize = DATA_AT + 2 * SECTOR_SIZE;

/// The byte at `position` of the track that holds `sectors`. The gap comes last.
pub fn byte_at(track: u8, sectors: &[u8], position: usize) -> u8 {
    let offset = position % SECTOR_BYTES;
    if position < SECTORS_PER_TRACK * SECTOR_BYTES && (SYNC_AT..HEADER_AT).contains(&offset) {
        return SYNC[offset - SYNC_AT];
    }
    let before = position.checked_sub(1).map_or(0, |before| data_bits(track, sectors, before));
    let bits = data_bits(track, sectors, position);
    bits | !(bits << 1 | bits >> 1 | before << 7) & !DATA_BITS
}

fn data_bits(track: u8, sectors: &[u8], position: usize) -> u8 {
    let (sector, offset) = (position / SECTOR_BYTES, position % SECTOR_BYTES);
    let Some(data) = sectors.chunks(SECTOR_SIZE).nth(sector) else { return 0 };
    let header = [0xFF, track, sector as u8, (SECTORS_PER_TRACK - sector) as u8];
    match offset {
        SYNC_AT..HEADER_AT => SYNC[offset - SYNC_AT] & DATA_BITS,
        HEADER_AT..LABEL_AT => split(&header, offset - HEADER_AT),
        HEADER_SUM_AT..DATA_SUM_AT => split(&checksum(&header), offset - HEADER_SUM_AT),
        DATA_SUM_AT..DATA_AT => split(&checksum(data), offset - DATA_SUM_AT),
        DATA_AT.. => split(data, offset - DATA_AT),
        _ => 0,
    }
}

/// The data bits of the byte at `index` of a stored field.
fn split(field: &[u8], index: usize) -> u8 {
    index.checked_sub(field.len()).map_or_else(|| field[index] >> 1, |index| field[index])
        & DATA_BITS
}

fn join(stored: &[u8]) -> Vec<u8> {
    let (odd, even) = stored.split_at(stored.len() / 2);
    odd.iter().zip(even).map(|(odd, even)| (odd & DATA_BITS) << 1 | even & DATA_BITS).collect()
}

/// The exclusive or of a field's stored long words.
fn checksum(field: &[u8]) -> [u8; 4] {
    let sum = field.as_chunks().0.iter().fold(0, |sum, &long| sum ^ u32::from_be_bytes(long));
    ((sum ^ sum >> 1) & 0x5555_5555).to_be_bytes()
}

/// Copies each sound sector of the raw track into `sectors`, and says whether all were there.
pub fn decode(track: u8, raw: &[u8], sectors: &mut [u8]) -> bool {
    let looped = [raw, &raw[..SECTOR_BYTES.min(raw.len())]].concat();
    let mut found = 0u16;
    for stored in looped.windows(SECTOR_BYTES).filter(|stored| stored[SYNC_AT..HEADER_AT] == SYNC) {
        let header = [join(&stored[HEADER_AT..LABEL_AT]), join(&stored[LABEL_AT..HEADER_SUM_AT])];
        let header = header.concat();
        let data = join(&stored[DATA_AT..]);
        let is_sound = header[..2] == [0xFF, track]
            && join(&stored[HEADER_SUM_AT..DATA_SUM_AT]) == checksum(&header)
            && join(&stored[DATA_SUM_AT..DATA_AT]) == checksum(&data);
        if is_sound && let Some(sector) = sectors.chunks_mut(SECTOR_SIZE).nth(header[2].into()) {
            sector.copy_from_slice(&data);
            found |= 1 << header[2];
        }
    }
    found.count_ones() as usize == SECTORS_PER_TRACK
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::floppy::disk::TRACK_SIZE;

    fn random_track() -> (Vec<u8>, Vec<u8>) {
        let mut sectors = vec![0; TRACK_SIZE];
        fastrand::Rng::with_seed(5).fill(&mut sectors);
        let raw = (0..TRACK_BYTES).map(|position| byte_at(7, &sectors, position)).collect();
        (sectors, raw)
    }

    #[test]
    fn a_track_decodes_wherever_it_starts() {
        let (sectors, mut raw) = random_track();
        raw.rotate_left(3_001);
        let mut decoded = vec![0; TRACK_SIZE];
        assert!(decode(7, &raw, &mut decoded));
        assert_eq!(decoded, sectors);
        assert!(!decode(8, &raw, &mut decoded));
        raw[100] ^= 1;
        assert!(!decode(7, &raw, &mut decoded));
    }

    #[test]
    fn ones_never_touch_and_are_never_more_than_three_cells_apart() {
        let (_, raw) = random_track();
        let bits: String = raw.iter().map(|byte| format!("{byte:08b}")).collect();
        assert!(!bits.contains("11") && !bits.contains("0000"));
    }
}
