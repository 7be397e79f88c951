//! Makes a C64 cartridge of a program's bytes, and finds the bank of each line and label.
//!
//! Neither 6502 dialect knows of banks. A source lays its banks one after another, each assembled
//! for the address at which it will be seen, and may write the CRT file's headers between them. So
//! a statement's bank follows from where its bytes are stored.

mod banks;

use thiserror::Error;

use crate::format::binary;
use crate::format::crt::{self, Cartridge, ERASED, Hardware, Mode, Stretch, WINDOW};
use crate::{Program, Segment};
pub use banks::Banked;
pub(crate) use banks::{Place, Storage};

/// The largest ROM, with room for its headers.
pub(crate) const LARGEST_IMAGE: usize = 0x11_0000;

/// What a source's bytes are meant to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CartridgeType {
    /// A cartridge if they are a CRT file, or lie at `$8000` with the signature that starts one.
    #[default]
    Auto,
    /// An ordinary program, unless they are a CRT file.
    None,
    /// 8 or 16 KB at `$8000`.
    Plain,
    Ultimax,
    Ocean,
    MagicDesk,
    EasyFlash,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Error {
    #[error(transparent)]
    Format(#[from] crt::Error),
    #[error(transparent)]
    Image(#[from] binary::Error),
    #[error("it does not begin with two vectors and \"CBM80\", by which the KERNAL starts one")]
    NoAutostart,
    #[error("its first bank has no reset vector at $FFFC")]
    NoResetVector,
    #[error("it begins as one does, but its type is not known; choose it with --cartridge-type")]
    UnknownType,
}

impl CartridgeType {
    /// Whether the user has asked for a cartridge.
    pub fn is_chosen(self) -> bool {
        !matches!(self, Self::Auto | Self::None)
    }
}

pub(crate) struct LaidOut {
    pub cartridge: Cartridge,
    pub file: Vec<u8>,
    /// From the addresses at which the program stores its bytes.
    stretches: Vec<Stretch>,
}

/// Whether the program's bytes are a CRT file, or the beginning of one.
pub(crate) fn is_crt_file(segments: &[Segment]) -> bool {
    beginning(segments) == crt::SIGNATURE
}

/// As many bytes as either signature needs.
fn beginning(segments: &[Segment]) -> Vec<u8> {
    let start = binary::extent(segments).start;
    binary::image(segments, start..start + crt::SIGNATURE.len() as u64, 0).unwrap_or_default()
}

/// The CRT file of the program, or `None` if it is no cartridge and none was asked for.
pub fn crt_file(
    program: &Program,
    wanted: CartridgeType,
    name: &str,
) -> Result<Option<Vec<u8>>, Error> {
    Ok(lay_out(program, wanted, name)?.map(|laid_out| laid_out.file))
}

pub(crate) fn lay_out(
    program: &Program,
    wanted: CartridgeType,
    name: &str,
) -> Result<Option<LaidOut>, Error> {
    let (segments, extent) = (program.segments(), binary::extent(program.segments()));
    if is_crt_file(segments) {
        let file = binary::image(segments, extent.clone(), program.fill)?;
        let (cartridge, mut stretches) = Cartridge::read_with_stretches(&file)?;
        for Stretch { source, .. } in &mut stretches {
            *source = source.start + extent.start as usize..source.end + extent.start as usize;
        }
        return Ok(Some(LaidOut { cartridge, file, stretches }));
    }
    let (hardware, mode) = match wanted {
        CartridgeType::None => return Ok(None),
        CartridgeType::Auto if extent.start != crt::ROML.into() || extent.end > 0xC000 => {
            // A program that only begins at $8000 may have the signature to survive a reset.
            let is_in_ram = extent.start == crt::ROML.into() && extent.end <= 0x1_0000;
            let is_image = !is_in_ram && crt::has_autostart(&beginning(segments));
            return if is_image { Err(Error::UnknownType) } else { Ok(None) };
        }
        CartridgeType::Auto | CartridgeType::Plain => {
            let is_small = extent.end - extent.start / WINDOW as u64 * WINDOW as u64 <= 0x2000;
            (Hardware::Plain, if is_small { Mode::Rom8K } else { Mode::Rom16K })
        }
        CartridgeType::Ultimax => (Hardware::Plain, Mode::Ultimax),
        CartridgeType::Ocean => (Hardware::Ocean, Mode::Rom16K),
        CartridgeType::MagicDesk => (Hardware::MagicDesk, Mode::Rom8K),
        CartridgeType::EasyFlash => (Hardware::EasyFlash, Mode::Ultimax),
    };
    let (stretches, mut rom) = (stretches(segments, hardware, mode), Vec::new());
    for Stretch { source, rom_offset } in &stretches {
        rom.resize(*rom_offset, ERASED);
        rom.extend(binary::image(segments, source.start as u64..source.end as u64, ERASED)?);
    }
    let cartridge = Cartridge { name: name.to_uppercase(), ..Cartridge::new(hardware, mode, rom)? };
    match wanted {
        CartridgeType::Auto if !crt::has_autostart(&cartridge.rom) => Ok(None),
        _ if cartridge.starts_itself() => {
            Ok(Some(LaidOut { file: cartridge.write(), cartridge, stretches }))
        }
        _ if mode == Mode::Ultimax => Err(Error::NoResetVector),
        _ => Err(Error::NoAutostart),
    }
}

/// Banks follow each other from the one that has the lowest byte. A single bank may instead lie
/// where an Ultimax cartridge is seen, at `$8000` and `$E000`.
fn stretches(segments: &[Segment], hardware: Hardware, mode: Mode) -> Vec<Stretch> {
    let windows = [crt::ROML, crt::ULTIMAX_ROMH].map(|at| at.into()..usize::from(at) + WINDOW);
    let is_in_window = |segment: &Segment| {
        let (start, end) = (segment.address as usize, segment.end() as usize);
        start == end || windows.iter().any(|window| window.start <= start && end <= window.end)
    };
    if mode == Mode::Ultimax && segments.iter().all(is_in_window) {
        let stretch = |(source, rom_offset)| Stretch { source, rom_offset };
        return windows.into_iter().zip([0, WINDOW]).map(stretch).collect();
    }
    let extent = binary::extent(segments);
    let (start, end) = (extent.start as usize, extent.end as usize);
    // An Ultimax image of 8 KB or less is all ROMH.
    if hardware == Hardware::Plain && mode == Mode::Ultimax && end - start <= WINDOW {
        return vec![Stretch { source: start..end, rom_offset: 2 * WINDOW - (end - start) }];
    }
    let alignment = if mode == Mode::Ultimax { hardware.bank_size() } else { WINDOW };
    vec![Stretch { source: start - start % alignment..end, rom_offset: 0 }]
}
