//! The SID's voices, filter and registers, which a program cannot read back.

use trap15_machine::{Block, Row, Waveform};

use super::{register_table, words};
use crate::C64;
use crate::board::SID;
use crate::sid::envelope::Phase;
use crate::sid::filter::{BAND_PASS, HIGH_PASS, LOW_PASS};
use crate::sid::oscillator::{NOISE, PEAK, PULSE, RING, SAWTOOTH, SYNC, TEST, TRIANGLE, TURN};

const NOTES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

fn pitch(hertz: f64) -> String {
    let semitones_above_c0 = (12.0 * (hertz / 440.0).log2()).round() + 57.0;
    if semitones_above_c0 < 0.0 {
        return format!("{hertz:.1} Hz");
    }
    let semitones = semitones_above_c0 as usize;
    format!("{hertz:.1} Hz {}{}", NOTES[semitones % 12], semitones / 12)
}

pub fn inspect(machine: &mut C64, _controls: &[u32]) -> Vec<Block> {
    let (sid, clock) = (&machine.board.chips.sid, machine.board.standard.cycles_per_second());
    let rows = sid.voices.iter().enumerate().map(|(index, voice)| {
        let (oscillator, envelope) = (&voice.oscillator, &voice.envelope);
        let pulse = format!("pulse {}%", u32::from(oscillator.pulse_width) * 100 / PEAK);
        let parts = [
            (TRIANGLE, "triangle"),
            (SAWTOOTH, "sawtooth"),
            (PULSE, &pulse),
            (NOISE, "noise"),
            (RING, "ring"),
            (SYNC, "sync"),
            (TEST, "test"),
        ];
        let phase = match envelope.phase {
            _ if envelope.is_silent() => "silent",
            Phase::Attack => "attack",
            Phase::Decay if envelope.is_holding() => "sustain",
            Phase::Decay => "decay",
            Phase::Release => "release",
        };
        Row::new([
            (index + 1).to_string().into(),
            pitch(f64::from(oscillator.frequency) * clock as f64 / f64::from(TURN)).into(),
            words(&parts.map(|(bit, word)| (oscillator.control & bit != 0, word))).into(),
            format!("{:3} {phase}", envelope.level).into(),
            words(&[(sid.routing & 1 << index != 0, "yes")]).into(),
        ])
    });
    let outputs = [(LOW_PASS, "low-pass"), (BAND_PASS, "band-pass"), (HIGH_PASS, "high-pass")];
    let outputs = words(&outputs.map(|(bit, word)| (sid.mode_volume & bit != 0, word)));
    let mut blocks = vec![
        Block::Table {
            columns: &["Voice", "Pitch", "Waveform", "Envelope", "Filtered"],
            rows: rows.collect(),
        },
        Block::Text(format!(
            "{}. Volume {}. Filter {} at {:.0} Hz, resonance {}.",
            sid.model().title(),
            sid.volume(),
            if outputs.is_empty() { "off" } else { &outputs },
            sid.model().cutoff_hz(sid.cutoff),
            sid.routing >> 4,
        )),
        Block::Heading("Registers".into()),
        register_table((SID..).zip(sid.registers())),
    ];
    let scopes = machine.board.observer.trace.iter().flat_map(|trace| &trace.scopes);
    blocks.extend(scopes.enumerate().map(|(voice, scope)| {
        let title = format!("Voice {}", voice + 1);
        Block::Waveform(Waveform { title, voice, samples: scope.sweep(), cursor: None })
    }));
    blocks
}
