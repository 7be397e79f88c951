//! The `r68k` crate on flat memory, as the benchmarks' peer both natively and in a browser.

use r68k::cpu::{Callbacks, ConfiguredCore, Core, Cycles, Exception, ProcessingState};
use r68k::interrupts::AutoInterruptController;
use r68k::ram::{AddressBus, AddressSpace};
#[cfg(target_family = "wasm")]
use wasm_bindgen::prelude::wasm_bindgen;

const MEMORY_SIZE: usize = 1 << 24;

#[cfg_attr(target_family = "wasm", wasm_bindgen)]
pub struct Peer(Memory);

#[cfg_attr(target_family = "wasm", wasm_bindgen)]
impl Peer {
    #[expect(clippy::new_without_default, reason = "JavaScript calls it too")]
    pub fn new() -> Self {
        Self(Memory(vec![0; MEMORY_SIZE + 3].try_into().expect("the size just given")))
    }

    pub fn load(&mut self, address: usize, bytes: &[u8]) {
        self.0.0[address..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Runs to the first exception, which is SIMHALT, and gives D0.
    pub fn run(self, start: u32) -> u32 {
        let mut core = ConfiguredCore::new_with(start, AutoInterruptController::new(), self.0);
        core.processing_state = ProcessingState::Normal;
        core.dar[15] = MEMORY_SIZE as u32;
        while core.processing_state == ProcessingState::Normal {
            // A browser changes to optimised code only between calls.
            core.execute_with_state(1 << 20, &mut StopAtException);
        }
        core.dar[0]
    }
}

struct StopAtException;

impl Callbacks for StopAtException {
    fn exception_callback(
        &mut self,
        core: &mut impl Core,
        _: Exception,
    ) -> r68k::cpu::Result<Cycles> {
        core.stop_instruction_processing();
        Ok(Cycles(0))
    }
}

/// With spare bytes at the end, so that no access needs a bounds check.
struct Memory(Box<[u8; MEMORY_SIZE + 3]>);

impl Memory {
    #[inline]
    fn load<const N: usize>(&self, address: u32) -> [u8; N] {
        self.0[address as usize % MEMORY_SIZE..][..N].try_into().expect("N bytes")
    }

    #[inline]
    fn store<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        self.0[address as usize % MEMORY_SIZE..][..N].copy_from_slice(&bytes);
    }
}

impl AddressBus for Memory {
    fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0[..]);
    }

    #[inline]
    fn read_byte(&self, _: AddressSpace, address: u32) -> u32 {
        u8::from_be_bytes(self.load(address)).into()
    }

    #[inline]
    fn read_word(&self, _: AddressSpace, address: u32) -> u32 {
        u16::from_be_bytes(self.load(address)).into()
    }

    #[inline]
    fn read_long(&self, _: AddressSpace, address: u32) -> u32 {
        u32::from_be_bytes(self.load(address))
    }

    #[inline]
    fn write_byte(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, [value as u8]);
    }

    #[inline]
    fn write_word(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, (value as u16).to_be_bytes());
    }

    #[inline]
    fn write_long(&mut self, _: AddressSpace, address: u32, value: u32) {
        self.store(address, value.to_be_bytes());
    }
}
