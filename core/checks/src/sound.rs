//! How loud a stretch of sound is, and what note it has.

use trap15_machine::SAMPLE_RATE;

/// The periods of 20 Hz and 8 kHz, in samples.
const LONGEST_PERIOD: usize = SAMPLE_RATE as usize / 20;
const SHORTEST_PERIOD: usize = SAMPLE_RATE as usize / 8000;
/// Below this a sound is taken for silence.
const AUDIBLE: f64 = 0.001;
/// How unlike itself a period later a sound may be and still have that period.
const TOLERANCE: f64 = 0.15;

/// From -1 to 1: one side, or the two mixed.
pub fn samples(sound: &[[i16; 2]], side: Option<usize>) -> Vec<f64> {
    let pick = |frame: &[i16; 2]| match side {
        Some(side) => f64::from(frame[side]),
        None => f64::midpoint(frame[0].into(), frame[1].into()),
    };
    sound.iter().map(|frame| pick(frame) / 32768.0).collect()
}

/// The root mean square about the average, so that a steady voltage is silent.
pub fn level(samples: &[f64]) -> f64 {
    let count = samples.len().max(1) as f64;
    let mean = samples.iter().sum::<f64>() / count;
    (samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / count).sqrt()
}

/// The fundamental of the loudest part in hertz, or 0 for silence and noise. It is found by the
/// YIN method of de Cheveigné and Kawahara, which overtones do not mislead.
pub fn pitch(samples: &[f64]) -> f64 {
    let length = samples.len().min(2 * LONGEST_PERIOD);
    let windows = samples.windows(length.max(1)).step_by(LONGEST_PERIOD / 2);
    let loudest = windows.map(|window| (level(window), window)).max_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, window)) = loudest.filter(|&(level, _)| level >= AUDIBLE) else { return 0.0 };
    let half = length / 2;
    let difference = |lag: usize| {
        window[..half].iter().zip(&window[lag..]).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
    };
    let (mut before, mut here, mut total) = (0.0, difference(1), 0.0);
    for lag in 1..half {
        let after = difference(lag + 1);
        total += here;
        if lag >= SHORTEST_PERIOD && here < after && here * lag as f64 <= TOLERANCE * total {
            // The lowest point of the parabola through the three.
            let shift = (before - after) / (2.0 * (before + after - 2.0 * here));
            return f64::from(SAMPLE_RATE) / (lag as f64 + shift.clamp(-1.0, 1.0));
        }
        (before, here) = (here, after);
    }
    0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fundamental_is_found_under_a_louder_overtone_and_not_in_noise() {
        for hertz in [55.0, 522.8, 3000.0] {
            let phase = |index| std::f64::consts::TAU * hertz * f64::from(index) / 48_000.0;
            let wave = (0..9000).map(phase).map(|at| 0.5 + 0.2 * at.sin() + 0.3 * (2.0 * at).sin());
            let found = pitch(&wave.collect::<Vec<_>>());
            assert!((found / hertz - 1.0).abs() < 0.005, "{found} for {hertz}");
        }
        let mut rng = fastrand::Rng::with_seed(1);
        assert_eq!(pitch(&(0..2000).map(|_| rng.f64()).collect::<Vec<_>>()), 0.0);
        assert_eq!((pitch(&[0.5; 2000]), level(&[0.5; 2000]), pitch(&[])), (0.0, 0.0, 0.0));
    }
}
