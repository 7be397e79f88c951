//! Guests that do anything: bytes as code, and programs of arbitrary calls and register accesses.

use trap15_asm::format::binary;
use trap15_easy68k::TASKS;
use trap15_machine::{Event, Machine};
use trap15_project::Target;

use super::rig::{self, CODE, DATA};
use super::{Inputs, choices, random_bytes, samples};

pub fn code(target: Target, input: &[u8]) -> bool {
    let rng = &mut choices(input);
    rig::with_machine(target, rng.bool(), |machine| {
        machine.apply(&Event::Poke { address: CODE, bytes: input.to_vec() });
        rig::run_and_look(machine, rng);
        machine.progress().instructions > 0
    })
}

pub fn code_seeds(target: Target) -> Inputs {
    let image = |mut build: trap15_project::Build| {
        build.project.settings.origin = Some(CODE);
        let program = build.absolute_program().unwrap();
        let start = binary::extent(program.segments()).start;
        binary::image(program.segments(), start..start + 0x400, 0).unwrap()
    };
    let random = (0..4).map(|seed| random_bytes(seed, 0x100));
    samples::examples(target).into_iter().map(image).chain(random).collect()
}

/// Makes an endless loop with a step for each four bytes of the input. The input is also the data
/// at [`DATA`], which gives calls their strings and the chips something to fetch.
pub struct Steps {
    target: Target,
    prelude: &'static str,
    step: fn([u8; 4]) -> String,
}

pub fn step_seeds() -> Inputs {
    (0..8).map(|seed| random_bytes(seed, 40 << (seed / 2))).collect()
}

impl Steps {
    pub fn check(&self, input: &[u8]) -> bool {
        let rng = &mut choices(input);
        rig::with_machine(self.target, rng.bool(), |machine| {
            self.load(machine, input);
            rig::run_and_look(machine, rng);
            machine.progress().instructions > 0
        })
    }

    pub fn load(&self, machine: &mut dyn Machine, input: &[u8]) {
        let steps = input.as_chunks().0.iter().take(400);
        let steps: String = steps.map(|&bytes| (self.step)(bytes) + "\n").collect();
        let (origin, end) = match self.target {
            Target::C64 => ("* =", ""),
            _ => (" org", " end again"),
        };
        let source = format!("{origin} {CODE}\n{}\nagain\n{steps} jmp again\n{end}", self.prelude);
        let code = samples::assemble(self.target, &source).program.segments()[0].bytes.clone();
        machine.apply(&Event::Poke { address: CODE, bytes: code });
        machine.apply(&Event::Poke { address: DATA, bytes: input.to_vec() });
    }
}

/// Sets a 68000 register to something that a call might take for a number or a pointer.
fn argument(registers: &[&str], [kind, register, high, low]: [u8; 4]) -> String {
    let word = u16::from_be_bytes([high, low]);
    let value = match kind >> 5 {
        0 | 1 => u32::from(low),
        2 => word.cast_signed() as u32,
        3 => u32::from(word) << 16 | u32::from(word),
        4 => u32::from(high) << 18 | u32::from(low) << 2,
        5 => u32::from(high) << 24 | u32::from(low),
        _ => DATA + u32::from(low),
    };
    format!(" move.l #${value:X},{}", registers[usize::from(register) % registers.len()])
}

pub const EASY68K_TASKS: Steps = Steps {
    target: Target::Easy68k,
    prelude: "",
    step: |bytes @ [kind, which, _, low]| match kind % 8 {
        0..3 => format!(" moveq #{},d0\n trap #15", TASKS[usize::from(which) % TASKS.len()].number),
        3 => format!(" move.b #{low},$E00000+{}", which % 0x18),
        _ => argument(&["d1", "d1", "d2", "d3", "d4", "a1", "a2", "a3"], bytes),
    },
};

pub const AMIGA_CALLS: Steps = Steps {
    target: Target::Amiga,
    prelude: " move.l 4,a6\n move.l a6,bases\n lea dos,a1\n jsr -408(a6)\n move.l d0,bases+4
 lea graphics,a1\n jsr -408(a6)\n move.l d0,bases+8\n bra again\nbases ds.l 3
dos dc.b 'dos.library',0\ngraphics dc.b 'graphics.library',0\nfile dc.b 'df0:data',0\n even",
    step: |bytes @ [kind, which, high, low]| match kind % 8 {
        0..3 => {
            let function = 5 + u32::from(which) % [120, 40, 100][usize::from(kind % 8)];
            format!(" move.l bases+{},a6\n jsr -{}(a6)", kind % 8 * 4, 6 * function)
        }
        3 => match which % 4 {
            0 => {
                format!(" move.l #file+{},d1\n move.l #{},d2", high % 8, 1004 + u32::from(low % 3))
            }
            1 => " move.l d0,d7".into(),
            2 => " move.l d7,d1".into(),
            _ => " move.l d7,a1".into(),
        },
        _ => argument(&["d0", "d1", "d2", "d3", "a0", "a1", "a2", "a3"], bytes),
    },
};

pub const C64_CALLS: Steps = Steps {
    target: Target::C64,
    prelude: "",
    step: |[which, a, x, y]| {
        let entries = trap15_c64::kernal_entries();
        let entry = entries[usize::from(which) % entries.len()].address;
        format!(" lda #{a}\n ldx #{x}\n ldy #{y}\n jsr {entry}")
    },
};

pub const AMIGA_REGISTERS: Steps = Steps {
    target: Target::Amiga,
    // In supervisor mode, with a handler that acknowledges every interrupt.
    prelude: " lea $DFF000,a5\n lea $64,a0\n moveq #28,d0\nset move.l #handler,(a0)+\n dbf d0,set
 move.l #again,$80\n move.w #$83FF,$96(a5)\n trap #0\nhandler move.w #$3FFF,$9C(a5)\n rte",
    step: |[kind, register, high, low]| {
        let (offset, value) = (2 * u16::from(register), u16::from_be_bytes([high, low]));
        let cia = [0xBF_E001, 0xBF_D000][usize::from(register >> 4 & 1)];
        let cia = cia + 0x100 * u32::from(register % 16);
        match kind % 16 {
            0..5 => format!(" move.w #{value},{offset}(a5)"),
            // The registers that start and steer DMA lie below the voices'.
            5..8 => format!(" move.w #{value},{}(a5)", offset % 0xA0),
            8 => format!(" move.l #{},{}(a5)", DATA + u32::from(low), offset & !3),
            9 => format!(" move.b #{low},{}(a5)", offset + u16::from(high & 1)),
            10 => format!(" add.w d0,{offset}(a5)"),
            11 | 12 => format!(" move.b #{low},{cia}"),
            13 => format!(" add.b {cia},d0"),
            14 => format!(" move.w #{},d1\n dbf d1,*", value % 0x200),
            _ => format!(" move.w #{value},{offset}(a5)\n").repeat(2),
        }
    },
};

pub const C64_REGISTERS: Steps = Steps {
    target: Target::C64,
    // Without the KERNAL, and with a handler that acknowledges every interrupt.
    prelude: " sei\n lda #$35\n sta 1\n lda #<handler\n sta $fffa\n sta $fffe\n lda #>handler
 sta $fffb\n sta $ffff\n cli\n jmp again\nhandler bit $dc0d\n bit $dd0d\n lsr $d019\n rti",
    step: |[kind, chip, register, value]| {
        let chips = [0xD000, 0xD000, 0xD400, 0xDC00, 0xDD00, 0xD800, 0xDE00, 0x3FC0];
        let address = chips[usize::from(chip % 8)] + u32::from(register % 0x40);
        match kind % 8 {
            0..5 => format!(" lda #{value}\n sta {address}"),
            5 => format!(" inc {address}"),
            6 => format!(" adc {address}"),
            _ => format!(" ldx #{value}\n dex\n bne *-1"),
        }
    },
};
