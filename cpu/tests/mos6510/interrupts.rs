use trap15_cpu::mos6510::Step;

use crate::{Memory, START};

const NOP: u8 = 0xEA;
const CLI: u8 = 0x58;
const SEI: u8 = 0x78;
const BNE: u8 = 0xD0;

/// How many instructions run before an IRQ that starts in the given cycle is taken.
fn instructions_before_irq(code: &[u8], masked: bool, cycle: usize) -> usize {
    let (mut cpu, mut memory) = Memory::with_code(&[code, &[NOP; 8]].concat());
    cpu.interrupts_masked = masked;
    memory.irq_from = Some(cycle);
    (1..8).find(|_| memory.step(&mut cpu) == Step::Interrupted).unwrap()
}

#[test]
fn an_irq_in_the_last_cycle_waits_for_the_next_instruction() {
    assert_eq!(instructions_before_irq(&[NOP], false, 0), 1);
    assert_eq!(instructions_before_irq(&[NOP], false, 1), 2);
}

#[test]
fn cli_and_sei_act_one_instruction_late() {
    assert_eq!(instructions_before_irq(&[CLI], true, 0), 2);
    assert_eq!(instructions_before_irq(&[SEI], false, 0), 1);
}

#[test]
fn a_taken_branch_does_not_poll_in_its_third_cycle() {
    assert_eq!(instructions_before_irq(&[BNE, 0], false, 0), 1);
    assert_eq!(instructions_before_irq(&[BNE, 0], false, 1), 2);
}

#[test]
fn an_nmi_takes_over_a_brk_under_way() {
    for (cycle, handler) in [(3, 0x1111), (4, 0x2222)] {
        let (mut cpu, mut memory) = Memory::with_code(&[0x00]);
        memory.bytes[0xFFFA..].copy_from_slice(&[0x11, 0x11, 0, 0, 0x22, 0x22]);
        memory.nmi_from = Some(cycle);
        memory.step(&mut cpu);
        assert_eq!(cpu.pc, handler);
        assert_eq!(memory.bytes[0x1FD..0x200], [0x30, 0x02, (START >> 8) as u8]);
    }
}
