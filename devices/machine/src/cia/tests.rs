use super::register::*;
use super::*;

/// Timer A is started in cycle 10, and may interrupt.
fn started(model: Model, latch: u8, control: u8) -> Cia {
    let mut cia = Cia::new(model);
    cia.write(TIMER_A_LOW, latch);
    cia.write(TIMER_A_HIGH, 0);
    cia.write(INTERRUPT_CONTROL, 0x80 | source::TIMER_A);
    cia.run_to(10);
    cia.write(CONTROL_A, control);
    cia
}

fn trace(cia: &mut Cia, number: u8, cycles: u64) -> Vec<u8> {
    let step = |_| {
        cia.run_to(cia.now() + 1);
        cia.peek(number)
    };
    (0..cycles).map(step).collect()
}

#[test]
fn timer_starts_late_and_never_shows_zero() {
    let mut cia = started(Model::Mos6526, 3, 0x01);
    assert_eq!(trace(&mut cia, TIMER_A_LOW, 10), [3, 3, 2, 1, 3, 3, 2, 1, 3, 3]);
}

#[test]
fn request_follows_the_flag_by_a_cycle() {
    let mut cia = started(Model::Mos6526, 3, 0x09);
    assert_eq!(trace(&mut cia, INTERRUPT_CONTROL, 6), [0, 0, 0, 0, 0x01, 0x81]);
    assert_eq!(cia.interrupt_pin().since, 16);
    assert_eq!(cia.peek(CONTROL_A), 0x08, "a one-shot timer stops");
}

#[test]
fn only_the_8520_starts_a_one_shot_timer_on_its_high_byte() {
    for (model, starts) in [(Model::Mos6526, false), (Model::Mos8520, true)] {
        let mut cia = started(model, 50, 0x08);
        cia.write(TIMER_A_HIGH, 0);
        cia.run_to(100);
        assert_eq!(cia.is_interrupting(), starts);
    }
}

#[test]
fn skipping_equals_ticking_and_interrupts_are_never_announced_late() {
    let mut random = fastrand::Rng::with_seed(6526);
    let mut lazy = Cia::new(Model::Mos6526);
    let mut eager = lazy.clone();
    for _ in 0..30_000 {
        let due = lazy.next_interrupt().unwrap_or(u64::MAX);
        let was_interrupting = lazy.is_interrupting();
        let longest = if random.bool() { 4 } else { 300 };
        lazy.run_to(lazy.now() + random.u64(1..longest));
        while eager.now < lazy.now {
            eager.tick();
            assert!(was_interrupting || !eager.is_interrupting() || eager.now >= due);
        }
        assert_eq!(lazy, eager);
        let number = random.u8(4..16);
        let is_high_byte = matches!(number, TIMER_A_HIGH | TIMER_B_HIGH);
        let value = if is_high_byte { 0 } else { random.u8(..) };
        let reads = random.bool();
        for cia in [&mut lazy, &mut eager] {
            if reads {
                cia.read(INTERRUPT_CONTROL);
            } else {
                cia.write(number, value);
            }
        }
    }
}

#[test]
fn masking_stops_a_request_only_two_cycles_after_a_read() {
    for (read_cycle, interrupts) in [(12, true), (13, false)] {
        let mut cia = started(Model::Mos6526, 3, 0x09);
        cia.run_to(read_cycle);
        cia.read(INTERRUPT_CONTROL);
        cia.run_to(15);
        cia.write(INTERRUPT_CONTROL, source::TIMER_A);
        cia.run_to(20);
        assert_eq!(cia.is_interrupting(), interrupts);
    }
}

#[test]
fn enabling_a_set_flag_interrupts_two_cycles_later() {
    let mut cia = Cia::new(Model::Mos6526);
    cia.raise(source::FLAG);
    cia.write(INTERRUPT_CONTROL, 0x80 | source::FLAG);
    assert_eq!(trace(&mut cia, INTERRUPT_CONTROL, 2), [0x10, 0x90]);
}
