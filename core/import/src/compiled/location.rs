//! Where a variable is at some instruction. Whatever cannot be worked out for certain is `None`.

use std::ops::Range;

use gimli::{
    BigEndian, Encoding, EndianSlice, Evaluation, EvaluationResult, Location, Piece, Value,
};

/// A variable that is not in memory is no larger than this.
const LARGEST_LOOSE_VALUE: u32 = 4096;
const MOST_OPERATIONS: u32 = 1000;
const ADDRESS_MASK: u64 = 0xFFFF_FFFF;

type Pieces<'a> = Vec<Piece<EndianSlice<'a, BigEndian>>>;

#[derive(Debug, Default)]
pub enum Locator {
    /// The compiler has done away with it.
    #[default]
    Nowhere,
    /// The same throughout its scope.
    Always(Recipe),
    /// Nowhere, outside these stretches of code.
    ByAddress(Vec<(Range<u32>, Recipe)>),
    Number(i64),
    Bytes(Vec<u8>),
}

/// A DWARF expression.
#[derive(Debug)]
pub struct Recipe {
    pub(crate) code: Box<[u8]>,
    pub(crate) encoding: Encoding,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Memory(u32),
    /// Its low bytes.
    Register(usize),
    /// A value that was computed, or gathered from pieces of which some may be missing.
    Bytes(Vec<Option<u8>>),
}

/// One stack frame of a machine.
pub trait FrameState {
    fn register(&self, index: usize) -> Option<u32>;
    /// The caller's stack pointer.
    fn call_frame_address(&self) -> Option<u32>;
    /// Where a linked address has been loaded.
    fn loaded(&self, linked: u32) -> Option<u32>;
    fn read(&mut self, address: u32, bytes: &mut [u8]);
}

impl Locator {
    /// The linked address of a variable that never moves.
    pub fn fixed_address(&self) -> Option<u32> {
        let Self::Always(Recipe { code, .. }) = self else { return None };
        let (&operation, address) = code.split_first()?;
        (operation == gimli::DW_OP_addr.0).then_some(u32::from_be_bytes(address.try_into().ok()?))
    }

    /// Whether it claims one register or stack slot throughout its scope. That holds only while the
    /// function's frame is whole.
    pub fn needs_frame(&self) -> bool {
        matches!(self, Self::Always(_)) && self.fixed_address().is_none()
    }

    /// Where the `size` bytes of the variable are when the code is at the linked address `pc`.
    pub fn place(
        &self,
        size: u32,
        pc: u32,
        frame_base: &Self,
        state: &mut dyn FrameState,
    ) -> Option<Place> {
        let known = |bytes: &[u8]| Place::Bytes(bytes.iter().copied().map(Some).collect());
        let pieces = match self {
            Self::Number(number) => return Some(known(low_bytes(&number.to_be_bytes(), size)?)),
            Self::Bytes(bytes) => return Some(known(bytes)),
            _ => self.recipe_at(pc)?.evaluate(frame_base.recipe_at(pc), state)?,
        };
        match pieces[..] {
            [Piece { size_in_bits: None, location: Location::Address { address }, .. }] => {
                Some(Place::Memory(address as u32))
            }
            [Piece { size_in_bits: None, location: Location::Register { register }, .. }] => {
                (size <= 4).then_some(Place::Register(register.0.into()))
            }
            _ => gather(&pieces, size, state).map(Place::Bytes),
        }
    }

    fn recipe_at(&self, pc: u32) -> Option<&Recipe> {
        match self {
            Self::Always(recipe) => Some(recipe),
            Self::ByAddress(list) => list.iter().find(|it| it.0.contains(&pc)).map(|it| &it.1),
            _ => None,
        }
    }
}

impl Recipe {
    fn evaluate(
        &self,
        frame_base: Option<&Self>,
        state: &mut dyn FrameState,
    ) -> Option<Pieces<'_>> {
        use EvaluationResult::*;
        let mut evaluation =
            Evaluation::new(EndianSlice::new(&self.code, BigEndian), self.encoding);
        evaluation.set_max_iterations(MOST_OPERATIONS);
        let mut need = evaluation.evaluate();
        loop {
            need = match need.ok()? {
                Complete => return Some(evaluation.result()).filter(|_| !self.code.is_empty()),
                RequiresMemory { address, size: size @ ..=4, base_type, .. }
                    if base_type.0 == 0 =>
                {
                    let mut bytes = [0; 4];
                    state.read(address as u32, &mut bytes[4 - usize::from(size)..]);
                    evaluation.resume_with_memory(Value::Generic(u32::from_be_bytes(bytes).into()))
                }
                RequiresRegister { register, base_type } if base_type.0 == 0 => {
                    let value = state.register(register.0.into())?;
                    evaluation.resume_with_register(Value::Generic(value.into()))
                }
                RequiresFrameBase => {
                    let base = match frame_base?.evaluate(None, state)?.first()?.location {
                        Location::Address { address } => address,
                        Location::Register { register } => {
                            state.register(register.0.into())?.into()
                        }
                        _ => return None,
                    };
                    evaluation.resume_with_frame_base(base)
                }
                RequiresCallFrameCfa => {
                    evaluation.resume_with_call_frame_cfa(state.call_frame_address()?.into())
                }
                RequiresRelocatedAddress(linked) => {
                    evaluation.resume_with_relocated_address(state.loaded(linked as u32)?.into())
                }
                _ => return None,
            };
        }
    }
}

fn gather(pieces: &Pieces, size: u32, state: &mut dyn FrameState) -> Option<Vec<Option<u8>>> {
    let mut gathered = Vec::new();
    for piece in pieces {
        let bits = piece.size_in_bits.unwrap_or(u64::from(size) * 8);
        let length =
            u32::try_from(bits / 8).ok().filter(|&it| it <= size.min(LARGEST_LOOSE_VALUE))?;
        if bits % 8 != 0 || piece.bit_offset.is_some_and(|offset| offset > 0) {
            return None;
        }
        let low = |value: u32| Some(low_bytes(&value.to_be_bytes(), length)?.to_vec());
        let bytes = match piece.location {
            Location::Register { register } => state.register(register.0.into()).and_then(low),
            Location::Value { value } => {
                value.to_u64(ADDRESS_MASK).ok().and_then(|it| low(it as u32))
            }
            Location::Bytes { value } => {
                Some(value.to_vec()).filter(|it| it.len() == length as usize)
            }
            Location::Address { address } => {
                let mut bytes = vec![0; length as usize];
                state.read(address as u32, &mut bytes);
                Some(bytes)
            }
            Location::Empty | Location::ImplicitPointer { .. } => None,
        };
        gathered.extend((0..length as usize).map(|at| Some(bytes.as_ref()?[at])));
    }
    Some(gathered)
}

fn low_bytes(big_endian: &[u8], size: u32) -> Option<&[u8]> {
    big_endian.get(big_endian.len().checked_sub(size as usize)?..)
}
