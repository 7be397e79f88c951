//! Interrupts, trace, STOP, reset, double faults and interception, which the vectors do not cover.

use trap15_cpu::m68000::{
    Activity, Breakpoints, Cpu, Direction, Exception, Exit, FailedAccess, Vector,
};

use crate::support::{Ram, STACK, START, handler, machine};

const NOP: u16 = 0x4E71;
const STOP: u16 = 0x4E72;

/// The status register and return address on top of the stack.
fn frame(cpu: &Cpu, ram: &Ram) -> (u16, u32) {
    (ram.word(cpu.a(7)), ram.long(cpu.a(7) + 2))
}

#[test]
fn an_interrupt_takes_44_cycles_and_raises_the_mask() {
    let (mut cpu, mut ram) = machine(&[NOP]);
    cpu.set_sr(0x0215);
    cpu.set_interrupt_level(3);
    ram.step(&mut cpu);
    assert_eq!((cpu.pc(), cpu.sr()), (handler(Vector::autovector(3)), 0x2315));
    assert_eq!((cpu.cycles, cpu.instructions), (44, 0));
    assert_eq!(frame(&cpu, &ram), (0x0215, START));
    let starts: Vec<_> = ram.log.iter().map(|cycle| cycle.start).collect();
    assert_eq!(starts, [6, 18, 22, 26, 30, 34, 40]);
}

#[test]
fn a_device_can_supply_the_vector() {
    let (mut cpu, mut ram) = machine(&[NOP]);
    ram.vector = Some(70);
    cpu.set_interrupt_level(1);
    ram.step(&mut cpu);
    assert_eq!(cpu.pc(), handler(Vector(70)));
}

#[test]
fn a_masked_interrupt_waits_for_the_mask_to_fall() {
    let (mut cpu, mut ram) = machine(&[NOP, 0x46FC, 0x2200]);
    cpu.set_sr(0x2300);
    cpu.set_interrupt_level(3);
    (0..3).for_each(|_| _ = ram.step(&mut cpu));
    assert_eq!(frame(&cpu, &ram), (0x2200, START + 6));
}

#[test]
fn level_seven_passes_the_mask_once_for_each_rise() {
    let (mut cpu, mut ram) = machine(&[NOP]);
    cpu.set_sr(0x2700);
    cpu.set_interrupt_level(7);
    (0..3).for_each(|_| _ = ram.step(&mut cpu));
    assert_eq!((cpu.a(7), cpu.instructions), (STACK - 6, 2));
    cpu.set_interrupt_level(0);
    cpu.set_interrupt_level(7);
    ram.step(&mut cpu);
    assert_eq!(cpu.a(7), STACK - 12);
}

#[test]
fn an_interrupt_after_the_prefetch_waits_for_one_more_instruction() {
    // MULU prefetches first, and then takes at least 34 cycles.
    for (cycle, interrupted) in [(2, START + 2), (20, START + 4)] {
        let (mut cpu, mut ram) = machine(&[0xC0C0, NOP, NOP]);
        ram.step(&mut cpu);
        cpu.set_interrupt_level_at(2, cycle);
        while cpu.interrupt_mask() == 0 {
            ram.step(&mut cpu);
        }
        assert_eq!(frame(&cpu, &ram).1, interrupted);
    }
}

#[test]
fn stop_wakes_at_the_same_cycle_however_the_run_is_cut() {
    for slice in [1, 7, 5000] {
        let (mut cpu, mut ram) = machine(&[STOP, 0x2100]);
        assert_eq!(ram.step(&mut cpu), Exit::Stopped);
        cpu.set_interrupt_level_at(2, 1001);
        let breakpoints = Breakpoints::from_iter([handler(Vector::autovector(2))]);
        while cpu.run(&mut ram, cpu.cycles + slice, &breakpoints) != Exit::Breakpoint {}
        assert_eq!((cpu.cycles, frame(&cpu, &ram)), (1004 + 44, (0x2100, START + 4)));
    }
}

#[test]
fn trace_follows_the_instruction() {
    let (mut cpu, mut ram) = machine(&[NOP]);
    cpu.set_sr(0xA000);
    (0..2).for_each(|_| _ = ram.step(&mut cpu));
    assert_eq!((cpu.pc(), cpu.sr(), cpu.cycles), (handler(Vector::TRACE), 0x2000, 4 + 34));
    assert_eq!(frame(&cpu, &ram), (0xA000, START + 2));
}

#[test]
fn a_traced_trap_is_entered_first_and_an_illegal_instruction_is_not_traced() {
    let (mut cpu, mut ram) = machine(&[0x4E43]);
    cpu.set_sr(0xA000);
    (0..2).for_each(|_| _ = ram.step(&mut cpu));
    assert_eq!(frame(&cpu, &ram), (0x2000, handler(Vector::trap(3))));

    let (mut cpu, mut ram) = machine(&[0x4AFC]);
    cpu.set_sr(0xA000);
    (0..2).for_each(|_| _ = ram.step(&mut cpu));
    assert_eq!(frame(&cpu, &ram), (0xA000, START));
}

#[test]
fn a_traced_stop_does_not_wait() {
    let (mut cpu, mut ram) = machine(&[STOP, 0x2700]);
    cpu.set_sr(0xA000);
    (0..2).for_each(|_| _ = ram.step(&mut cpu));
    assert_eq!((cpu.activity, cpu.pc()), (Activity::Running, handler(Vector::TRACE)));
}

#[test]
fn division_by_zero_takes_38_cycles() {
    let (mut cpu, mut ram) = machine(&[0x80C1]);
    ram.step(&mut cpu);
    assert_eq!((cpu.pc(), cpu.cycles), (handler(Vector::DIVIDE_BY_ZERO), 38));
    assert_eq!(frame(&cpu, &ram).1, START + 2);
}

#[test]
fn a_bus_error_stacks_the_address() {
    let (mut cpu, mut ram) = machine(&[0x3010]);
    cpu.set_a(0, 0x5000);
    ram.bus_error_at = Some(0x5000);
    ram.step(&mut cpu);
    assert_eq!((cpu.pc(), cpu.a(7)), (handler(Vector::BUS_ERROR), STACK - 14));
    assert_eq!((ram.word(cpu.a(7)) & 0x1F, ram.long(cpu.a(7) + 2)), (0x15, 0x5000));
}

#[test]
fn an_odd_handler_is_an_address_error_and_an_odd_stack_a_double_fault() {
    let (mut cpu, mut ram) = machine(&[0x4E40]);
    ram.set_words(Vector::trap(0).address(), &[0, 0x3001]);
    ram.step(&mut cpu);
    assert_eq!((cpu.pc(), cpu.a(7)), (handler(Vector::ADDRESS_ERROR), STACK - 20));

    let (mut cpu, mut ram) = machine(&[0x4E40]);
    cpu.set_a(7, STACK + 1);
    assert_eq!(ram.step(&mut cpu), Exit::Halted);
    cpu.set_interrupt_level(7);
    assert_eq!(ram.step(&mut cpu), Exit::Halted);
}

#[test]
fn reset_ends_a_halt_in_40_cycles() {
    let (mut cpu, mut ram) = machine(&[NOP]);
    ram.set_words(0, &[0, 0x7000, 0, START as u16]);
    cpu.set_sr(0x8000);
    cpu.activity = Activity::Halted;
    cpu.reset(&mut ram);
    assert_eq!((cpu.a(7), cpu.pc(), cpu.sr(), cpu.cycles), (0x7000, START, 0x2700, 40));
    assert_eq!(ram.step(&mut cpu), Exit::Yield);
}

#[test]
fn an_intercepted_fault_leaves_the_registers_as_they_were() {
    // MOVE.W (A0)+,-(A1), whose write fails after both registers and the flags have changed.
    let (mut cpu, mut ram) = machine(&[0x3318]);
    ram.intercepts = true;
    cpu.set_a(0, 0x5000);
    cpu.set_a(1, 0x6001);
    let before = cpu.clone();
    let access =
        Some(FailedAccess { address: 0x5FFF, direction: Direction::Write, is_fetch: false });
    let expected = Exception { vector: Vector::ADDRESS_ERROR, pc: START, opcode: 0x3318, access };
    assert_eq!(ram.step(&mut cpu), Exit::Exception(expected));
    assert_eq!((cpu.registers, cpu.sr(), cpu.pc()), (before.registers, before.sr(), START));
    assert_eq!(cpu.instructions, 0);
}
