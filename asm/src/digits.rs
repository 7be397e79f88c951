//! Digits by table. Tests for letters would be mispredicted all through a table of hexadecimal data.

/// The value of a hexadecimal digit, and `$FF` for any other byte.
#[inline]
pub fn value(byte: u8) -> u8 {
    static VALUES: [u8; 256] = {
        let mut values = [0xFF; 256];
        let mut byte = 0;
        while byte < 256 {
            if let Some(value) = (byte as u8 as char).to_digit(16) {
                values[byte] = value as u8;
            }
            byte += 1;
        }
        values
    };
    VALUES[usize::from(byte)]
}

/// The two hexadecimal digits of a byte, in upper case.
#[inline]
pub fn of(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|nibble| b"0123456789ABCDEF"[usize::from(nibble)])
}
