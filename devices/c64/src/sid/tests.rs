use trap15_machine::{SAMPLE_RATE, Snapshot};

use super::oscillator::{NOISE, PULSE, RING, SAWTOOTH, TEST, TRIANGLE, TURN};
use super::*;

const CLOCK: u64 = 1_000_000;

fn sid_with(writes: &[(u8, u8)]) -> Sid {
    model_with(SidModel::Mos6581, writes)
}

fn model_with(model: SidModel, writes: &[(u8, u8)]) -> Sid {
    let mut sid = Sid::new(CLOCK, model);
    writes.iter().for_each(|&(register, value)| sid.write(register, value));
    sid
}

/// Voice 1 held at full level, at 1,000 Hz.
fn tone(control: u8, more: &[(u8, u8)]) -> Vec<f32> {
    tone_of(SidModel::Mos6581, control, more)
}

fn tone_of(model: SidModel, control: u8, more: &[(u8, u8)]) -> Vec<f32> {
    let [low, high] = ((u64::from(TURN) * 1000 / CLOCK) as u16).to_le_bytes();
    let voice = [(0, low), (1, high), (3, 8), (6, 0xF0), (4, control | GATE), (MODE_VOLUME, 15)];
    let mut sound = Vec::new();
    model_with(model, &[&voice, more].concat()).run_until(CLOCK / 2, &mut sound);
    assert_eq!(sound.len(), SAMPLE_RATE as usize / 2);
    sound[sound.len() / 2..].iter().map(|frame| f32::from(frame[0])).collect()
}

/// The amplitude of one frequency.
fn strength(samples: &[f32], hertz: f32) -> f32 {
    let angle =
        |index: usize| std::f32::consts::TAU * (hertz * index as f32 / SAMPLE_RATE as f32).fract();
    let part = |wave: fn(f32) -> f32| -> f32 {
        samples.iter().enumerate().map(|(index, sample)| sample * wave(angle(index))).sum()
    };
    part(f32::sin).hypot(part(f32::cos)) * 2.0 / samples.len() as f32
}

#[test]
fn waveforms_have_their_harmonics() {
    for (waveform, second, third) in
        [(TRIANGLE, 0.0, 0.111), (SAWTOOTH, 0.5, 0.333), (PULSE, 0.0, 0.333)]
    {
        let sound = tone(waveform, &[]);
        let share = |hertz| strength(&sound, hertz) / strength(&sound, 1000.0);
        assert!((share(2000.0) - second).abs() < 0.02, "{waveform:#x}");
        assert!((share(3000.0) - third).abs() < 0.02, "{waveform:#x}");
    }
}

#[test]
fn ring_modulation_and_sync_follow_the_neighbour() {
    // Voice 3 at 300 Hz.
    let neighbour = [(14, 0xA9), (15, 0x13)];
    let ring = tone(TRIANGLE | RING, &neighbour);
    assert!(strength(&ring, 1300.0) > 20.0 * strength(&ring, 1000.0));
    let sync = tone(SAWTOOTH | SYNC, &neighbour);
    assert!(strength(&sync, 900.0) > 20.0 * strength(&sync, 1000.0));
}

#[test]
fn the_filter_passes_the_selected_side() {
    let through = |mode: u8| {
        // The cutoff is at about 3,000 Hz.
        let sound = tone(SAWTOOTH, &[(CUTOFF_HIGH, 155), (ROUTING, 1), (MODE_VOLUME, mode | 15)]);
        [1000.0, 9000.0]
            .map(|hertz| strength(&sound, hertz) / strength(&tone(SAWTOOTH, &[]), hertz))
    };
    let ([low_1k, low_9k], [high_1k, high_9k]) =
        (through(filter::LOW_PASS), through(filter::HIGH_PASS));
    assert!(low_1k > 0.9 && low_9k < 0.15 && high_1k < 0.15 && high_9k > 0.9);
}

#[test]
fn each_models_band_pass_peaks_at_its_own_cutoff() {
    for (model, setting, harmonic) in [
        (SidModel::Mos6581, 128, 1),
        (SidModel::Mos8580, 128, 7),
        (SidModel::Mos6581, 176, 7),
        (SidModel::Mos8580, 192, 10),
        (SidModel::Mos6581, 208, 16),
    ] {
        let filter =
            [(CUTOFF_HIGH, setting), (ROUTING, 0xF1), (MODE_VOLUME, filter::BAND_PASS | 15)];
        let (plain, filtered) = (tone_of(model, SAWTOOTH, &[]), tone_of(model, SAWTOOTH, &filter));
        let gain = |harmonic: &u8| {
            let hertz = 1000.0 * f32::from(*harmonic);
            strength(&filtered, hertz) / strength(&plain, hertz)
        };
        let peak = (1..20).max_by(|a, b| gain(a).total_cmp(&gain(b)));
        assert_eq!(peak, Some(harmonic), "{model:?} at {setting}");
    }
    let open = [(CUTOFF_HIGH, 255), (ROUTING, 1), (MODE_VOLUME, filter::LOW_PASS | 15)];
    let gain = strength(&tone(SAWTOOTH, &open), 1000.0) / strength(&tone(SAWTOOTH, &[]), 1000.0);
    assert!((gain - 1.0).abs() < 0.02, "the highest cutoff gives {gain}");
}

#[test]
fn programs_can_tell_the_models_apart() {
    let [old, new] = [SidModel::Mos6581, SidModel::Mos8580].map(|model| {
        let reading = |control: u8, cycles: u64| {
            let mut sid = model_with(model, &[(18, TEST), (14, 0xFF), (15, 0xFF), (18, control)]);
            sid.run_until(cycles, &mut Vec::new());
            sid.peek(OSCILLATOR_3)
        };
        let loudest = (1..256).map(|cycles| reading(SAWTOOTH | TRIANGLE, cycles)).max();
        let mut click = Vec::new();
        model_with(model, &[(MODE_VOLUME, 15)]).run_until(1000, &mut click);
        (reading(SAWTOOTH, 4), loudest.unwrap(), click.iter().map(|frame| frame[0]).max().unwrap())
    });
    assert_eq!((old.0, new.0), (3, 2));
    assert!(old.1 < 0x80 && new.1 >= 0x80);
    assert!(old.2 > 10 * new.2);
}

#[test]
fn the_envelope_keeps_the_data_sheets_times() {
    // An attack of 100 ms, and a decay to half.
    let mut sid = sid_with(&[(19, 0x80), (20, 0x80), (18, NOISE | GATE)]);
    let mut level_at = |milliseconds: u64| {
        sid.run_until(milliseconds * 1000, &mut Vec::new());
        sid.peek(ENVELOPE_3)
    };
    assert_eq!([50, 100, 200].map(&mut level_at), [127, 251, 0x88]);
}

#[test]
fn a_change_of_volume_is_heard_with_no_voice_playing() {
    let (mut sid, mut sound) = (sid_with(&[]), Vec::new());
    for half_wave in 1..=500 {
        sid.write(MODE_VOLUME, if half_wave % 2 == 0 { 15 } else { 0 });
        sid.run_until(half_wave * 500, &mut sound);
    }
    let samples: Vec<f32> = sound.iter().map(|frame| frame[0].into()).collect();
    assert!(strength(&samples, 1000.0) > 3000.0);
}

#[test]
fn blocks_equal_single_cycles() {
    let mut random = fastrand::Rng::with_seed(6581);
    let (mut lazy, mut eager) = (sid_with(&[]), sid_with(&[]));
    let (mut lazy_sound, mut eager_sound) = (Vec::new(), Vec::new());
    for round in 0..3000 {
        let longest = if round % 100 == 99 { 80_000 } else { 1200 };
        lazy.run_until(lazy.clock + random.u64(1..longest), &mut lazy_sound);
        (eager.clock..lazy.clock).for_each(|clock| eager.run_until(clock + 1, &mut eager_sound));
        assert!(
            Snapshot::new(&lazy, Vec::new()) == Snapshot::new(&eager, Vec::new()),
            "round {round}"
        );
        let register = random.u8(..=MODE_VOLUME);
        let is_envelope = register % VOICE_REGISTERS > 4;
        let value = random.u8(..) & if is_envelope { 0xB3 } else { 0xFF };
        lazy.write(register, value);
        eager.write(register, value);
    }
    assert!(lazy_sound == eager_sound);
}

/// What voice 3's register reads as in each of the next cycles.
fn readings(sid: &mut Sid, register: u8, cycles: u64) -> Vec<u8> {
    let read = |_| {
        sid.run_until(sid.clock + 1, &mut Vec::new());
        sid.peek(register)
    };
    (0..cycles).map(read).collect()
}

#[test]
fn the_pulse_and_the_noise_follow_the_phase_late() {
    let first_change = |waveform, frequency, width| {
        let mut sid = sid_with(&[(18, TEST), (15, frequency), (17, width), (18, waveform)]);
        let values = readings(&mut sid, OSCILLATOR_3, 1000);
        values.iter().position(|&value| value != values[0]).map(|index| index + 1)
    };
    assert_eq!(first_change(SAWTOOTH, 0x10, 0), Some(16));
    assert_eq!(first_change(PULSE, 0x10, 1), Some(256 + 1));
    assert_eq!(first_change(NOISE, 0x10, 0), Some(128 + 2));
}

#[test]
fn noise_locks_up_under_another_waveform_until_the_test_bit_frees_it() {
    let mut sid = sid_with(&[(15, 0xFF), (18, NOISE | SAWTOOTH)]);
    sid.run_until(5000, &mut Vec::new());
    sid.write(18, NOISE);
    assert_eq!(readings(&mut sid, OSCILLATOR_3, 1000), [0; 1000]);
    sid.write(18, NOISE | TEST);
    sid.write(18, NOISE);
    assert_ne!(readings(&mut sid, OSCILLATOR_3, 1000), [0; 1000]);
}

#[test]
fn a_combined_sawtooth_never_reaches_its_upper_half() {
    let mut sid = sid_with(&[(18, TEST), (15, 0x10), (18, SAWTOOTH | PULSE)]);
    let values = readings(&mut sid, OSCILLATOR_3, 4096);
    assert_eq!((values.iter().max(), &values[..2048]), (Some(&0x7F), &values[2048..]));
}

#[test]
fn a_step_that_meets_the_gates_opening_is_compared_with_the_decay_rate() {
    let is_delayed = |start: u64| {
        let mut sid = sid_with(&[(19, 0x01)]);
        sid.run_until(start, &mut Vec::new());
        sid.write(18, GATE);
        readings(&mut sid, ENVELOPE_3, 100) == [0; 100]
    };
    assert_eq!(Vec::from_iter((0..9).filter(|&start| is_delayed(start))), [7]);
}
