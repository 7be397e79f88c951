//! The chip by itself: its shortcuts against single cycles and pixels, and its accesses.

use fastrand::Rng;
use trap15_machine::Snapshot;

use super::graphics::Shifter;
use super::screen::Screen;
use super::*;

fn state(value: &impl Serialize) -> Vec<u8> {
    Snapshot::new(value, Vec::new()).chips
}

#[test]
fn spans_equal_single_cycles_and_forecasts_are_never_late() {
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let standard = if seed % 2 == 0 { Standard::Pal } else { Standard::Ntsc };
        let (mut ram, mut font, mut colours) = ([0; 0x10000], [0; 0x1000], [0; 0x400]);
        [&mut ram[..], &mut font, &mut colours].into_iter().for_each(|bytes| random.fill(bytes));
        let view = View {
            ram: &ram,
            font: &font,
            font_place: super::view::FontPlace::USUAL,
            colours: &colours,
            bank: 0,
            processor_byte: 5,
        };
        let (mut lazy, mut lazy_screen) = (Vic::new(standard), Screen::new(standard));
        let (mut eager, mut eager_screen) = (lazy.clone(), lazy_screen.clone());
        let longest = [4, 40, 400, 4000][seed as usize / 2 % 4];
        while lazy.clock < 2000 * longest.clamp(20, 200) {
            let (stall, interrupt) = (lazy.next_stall(), lazy.next_interrupt());
            let was_interrupting = lazy.pin.is_active();
            lazy.run_until(lazy.clock + random.u64(1..longest), &view, &mut lazy_screen);
            for clock in eager.clock..lazy.clock {
                eager.run_until(clock + 1, &view, &mut eager_screen);
                assert!(eager.stall() == 0 || clock >= stall, "seed {seed} at {clock}");
                assert!(was_interrupting || !eager.pin.is_active() || clock >= interrupt);
            }
            assert!(state(&lazy) == state(&eager), "seed {seed} at {}", lazy.clock);
            assert!(lazy.is_valid(standard, lazy.clock));
            let register = if random.bool() { random.u8(..=LAST) } else { random.u8(0x10..0x20) };
            let value = random.u8(..) | if register == CONTROL_1 && seed < 20 { DEN } else { 0 };
            for vic in [&mut lazy, &mut eager] {
                match register {
                    SPRITE_COLLISIONS | DATA_COLLISIONS => _ = vic.touch(register),
                    PEN_X => vic.set_pen(value & 1 != 0),
                    _ => vic.write(register, value),
                }
            }
        }
        assert!(lazy_screen.pixels == eager_screen.pixels, "seed {seed}");
    }
}

#[test]
fn whole_cells_equal_single_pixels() {
    let mut random = Rng::with_seed(8);
    for _ in 0..2000 {
        let mut registers = Registers::default();
        (0..=LAST)
            .for_each(|register| registers[register] = random.u8(..) & !unused_bits(register));
        let mut cells = Sequencer::default().cells;
        random.fill(&mut cells.patterns);
        random.fill(&mut cells.codes);
        cells.colours.fill_with(|| random.u8(..16));
        cells.shown = (random.u64(..) | random.u64(..)) >> 24;
        let mut whole = Shifter::default();
        whole.set_multicolour(registers.has(CONTROL_2, MCM));
        let mut single = whole.clone();
        let (mut at_once, mut one_by_one) = ([0; 512], [0; 512]);
        let end = random.usize(9..512);
        whole.draw(8..end, &cells, &registers, &mut at_once);
        (8..end).for_each(|at| single.draw(at..at + 1, &cells, &registers, &mut one_by_one));
        assert_eq!((at_once, state(&whole)), (one_by_one, state(&single)));
    }
}

#[test]
fn entering_bitmap_mode_mixes_one_address_only_on_ntsc() {
    let (text, bitmap, mixed) = (1, 2, 3);
    let mut ram = [0; 0x10000];
    ram[0x0400..0x0428].fill(0x20);
    ram[0x2101] = text;
    ram[0x2008..0x2100].fill(bitmap);
    ram[0x2001] = mixed;
    let (font, colours) = ([0; 0x1000], [0; 0x400]);
    let view = View {
        ram: &ram,
        font: &font,
        font_place: super::view::FontPlace::USUAL,
        colours: &colours,
        bank: 0,
        processor_byte: 0,
    };
    for (standard, changing) in [(Standard::Pal, bitmap), (Standard::Ntsc, mixed)] {
        let (mut vic, mut screen) = (Vic::new(standard), Screen::new(standard));
        vic.write(MEMORY, 0x18);
        vic.write(CONTROL_1, 0x1B);
        while (vic.line, vic.cycle) != (52, 31) {
            vic.run_until(vic.clock + 1, &view, &mut screen);
        }
        vic.write(CONTROL_1, 0x1B | BMM);
        vic.run_until(vic.clock + 10, &view, &mut screen);
        assert_eq!(vic.sequencer.cells.patterns[14..17], [text, changing, bitmap]);
    }
}
