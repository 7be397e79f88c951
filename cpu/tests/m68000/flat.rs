//! What flat memory offers its machine.

use trap15_cpu::m68000::{Cpu, Exit, Flat, Limit, PAGE_SIZE, Region, StackedPc, Vector};

use crate::support::{STACK, START};

const FOREVER: Limit = Limit { instructions: u64::MAX, cycles: u64::MAX };
const TRAP_15: u16 = 0x4E4F;

fn load(words: &[u16]) -> (Cpu, Flat) {
    let (mut cpu, mut flat) = (Cpu::default(), Flat::default());
    flat.write(START, &words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>());
    flat.jump(&mut cpu, START);
    cpu.set_a(7, STACK);
    (cpu, flat)
}

fn run_to_exception(cpu: &mut Cpu, flat: &mut Flat) -> Vector {
    match flat.run(cpu, FOREVER) {
        Exit::Exception(exception) => exception.vector,
        exit => panic!("{exit:?}"),
    }
}

#[test]
fn a_served_trap_is_counted_and_takes_no_cycles() {
    let (mut cpu, mut flat) = load(&[0x7001, TRAP_15, 0x7002]);
    assert_eq!(run_to_exception(&mut cpu, &mut flat), Vector::TRAP_15);
    assert_eq!((cpu.pc(), cpu.instructions), (START + 2, 1));
    flat.skip(&mut cpu, 2);
    assert_eq!(run_to_exception(&mut cpu, &mut flat), Vector::LINE_F);
    assert_eq!((cpu.d(0), cpu.instructions, cpu.cycles), (2, 3, 8));
}

#[test]
fn the_stacked_pc_can_be_past_the_opcode() {
    for (words, skipped) in [([0xA000, 0], 2), ([0x46C0, 0], 2), ([0x4E72, 0], 4), ([0x4AFC, 0], 0)]
    {
        let (mut cpu, mut flat) = load(&words);
        cpu.set_sr(0);
        let vector = run_to_exception(&mut cpu, &mut flat);
        flat.write(vector.address(), &0x2000_u32.to_be_bytes());
        assert_eq!(flat.take_exception(&mut cpu, StackedPc::PastOpcode), Exit::Yield);
        assert_eq!((cpu.pc(), flat.long(STACK - 4)), (0x2000, START + skipped));
    }
}

#[test]
fn regions_refuse_or_ignore_accesses() {
    let (load_word, store_word) = (0x3010, 0x3080);
    for (region, opcode, sr, is_refused, value) in [
        (Region::Rom, store_word, 0x2000, false, 0xFFFF),
        (Region::ReadOnly, store_word, 0x2000, true, 0xFFFF),
        (Region::ReadOnly, load_word, 0x2000, false, 0xFFFF),
        (Region::Protected, store_word, 0x2000, false, 0),
        (Region::Protected, load_word, 0x0000, true, 0xFFFF),
        (Region::Invalid, load_word, 0x2000, true, 0xFFFF),
    ] {
        // The access is made once without the region, so that it has been predecoded and permitted.
        let (mut cpu, mut flat) = load(&[opcode, TRAP_15]);
        cpu.set_sr(sr);
        cpu.set_a(0, 0x5000);
        run_to_exception(&mut cpu, &mut flat);
        flat.write(0x5000, &[0xFF; 2]);
        flat.set_regions(&[(0x5001..=0x5FFF, region)]);
        flat.jump(&mut cpu, START);
        let expected = if is_refused { Vector::BUS_ERROR } else { Vector::TRAP_15 };
        assert_eq!((run_to_exception(&mut cpu, &mut flat), flat.word(0x5000)), (expected, value));
    }
}

#[test]
fn code_may_end_where_an_invalid_region_begins_but_not_run_into_it() {
    let (mut cpu, mut flat) = load(&[0x7001, 0x7002]);
    flat.set_regions(&[(START + 2..=START + 99, Region::Invalid)]);
    assert_eq!(run_to_exception(&mut cpu, &mut flat), Vector::BUS_ERROR);
    assert_eq!((cpu.d(0), cpu.pc()), (1, START + 2));
}

#[test]
fn a_run_yields_at_the_first_store_to_a_vector() {
    let (mut cpu, mut flat) = load(&[0x21C0, 0x0064, 0x21C0, 0x0064, TRAP_15]);
    assert_eq!(flat.run(&mut cpu, FOREVER), Exit::Yield);
    let stored: Vec<_> =
        (0..=255).filter(|&at| flat.stored_vectors().contains(Vector(at))).collect();
    assert_eq!((stored, cpu.instructions), (vec![25], 1));
    assert_eq!(run_to_exception(&mut cpu, &mut flat), Vector::TRAP_15);
}

#[test]
fn each_store_after_a_snapshot_dirties_its_page_again() {
    let (mut cpu, mut flat) = load(&[0x2080, TRAP_15]);
    assert_eq!(flat.take_dirty_pages(), [0]);
    cpu.set_a(0, 3 * PAGE_SIZE as u32 - 2);
    for _ in 0..3 {
        flat.jump(&mut cpu, START);
        run_to_exception(&mut cpu, &mut flat);
        assert_eq!(flat.take_dirty_pages(), [2, 3]);
    }
    assert_eq!((flat.take_dirty_pages(), flat.page(4)), (vec![], None));
}

#[test]
fn a_restored_page_replaces_predecoded_code() {
    let (mut cpu, mut flat) = load(&[0x7001, TRAP_15]);
    run_to_exception(&mut cpu, &mut flat);
    let mut page = flat.page(0).unwrap().to_vec();
    page[START as usize + 1] = 9;
    flat.restore_page(0, &page);
    flat.jump(&mut cpu, START);
    run_to_exception(&mut cpu, &mut flat);
    assert_eq!(cpu.d(0), 9);
}

#[test]
fn a_store_into_the_prefetch_queue_shows_one_round_late() {
    // ADDQ.W #1,(A0) changes the MOVEQ after it, which it has already fetched.
    let (mut cpu, mut flat) = load(&[0x5250, 0x7000, TRAP_15]);
    cpu.set_a(0, START + 2);
    for round in 0..4 {
        flat.jump(&mut cpu, START);
        run_to_exception(&mut cpu, &mut flat);
        assert_eq!(cpu.d(0), round);
    }
}

#[test]
fn a_call_that_pushes_over_its_target_runs_the_word_it_fetched_first() {
    let (mut cpu, mut flat) = load(&[0x4E90]);
    for _ in 0..2 {
        flat.write(STACK - 4, &TRAP_15.to_be_bytes());
        flat.jump(&mut cpu, START);
        cpu.set_a(0, STACK - 4);
        cpu.set_a(7, STACK);
        assert_eq!(run_to_exception(&mut cpu, &mut flat), Vector::TRAP_15);
    }
}

#[test]
fn host_accesses_wrap_at_the_end_of_memory() {
    let mut flat = Flat::default();
    flat.write(0xFF_FFFE, &[1, 2, 3, 4]);
    let mut bytes = [0; 6];
    flat.read(0xFFFF_FFFD, &mut bytes);
    assert_eq!(bytes, [0xFF, 1, 2, 3, 4, 0xFF]);
}

/// If a call from one instruction to the next kept its frame, a long chain would need more stack
/// than this. Where the compiler does not turn them into jumps, chains must be short enough to fit.
#[test]
fn a_long_run_fits_on_a_small_stack() {
    let register_only = [0x5280, 0x4E71, 0xE388, 0xC0C1];
    let with_memory = [0x2080, 0x2410, 0x48E7, 0xC000, 0x4CDF, 0x0003];
    let call_and_return = [0x6102, 0x6002, 0x4E75];
    for body in [&register_only[..], &with_memory, &call_and_return, &[]] {
        let branch_back = 0x6100 - 2 * (body.len() as u16 + 1);
        let (mut cpu, mut flat) = load(&[body, &[branch_back]].concat());
        cpu.set_a(0, 0x5000);
        let run = move || {
            let exit = flat.run(&mut cpu, Limit { instructions: 100_000, ..FOREVER });
            (exit, cpu.instructions)
        };
        let thread = std::thread::Builder::new().stack_size(96 << 10).spawn(run).unwrap();
        assert_eq!(thread.join().unwrap(), (Exit::Yield, 100_000));
    }
}

#[test]
fn a_branch_past_either_end_of_memory_wraps() {
    // The furthest BRA.W backwards from the first word, and forwards from near the last.
    for (from, displacement, to) in [(0, 0x8000_u16, 0xFF_8002), (0xFF_FFF0, 0x7FFE, 0x7FF0)] {
        let (mut cpu, mut flat) = (Cpu::default(), Flat::default());
        flat.write(from, &[[0x60, 0x00], displacement.to_be_bytes()].concat());
        flat.write(to, &TRAP_15.to_be_bytes());
        flat.jump(&mut cpu, from);
        assert_eq!(run_to_exception(&mut cpu, &mut flat), Vector::TRAP_15);
        assert_eq!(cpu.pc() & 0xFF_FFFF, to);
    }
}
