//! A short seeded run of each target that `tests/fuzz` runs at length.

mod targets;

use std::panic::catch_unwind;

use fastrand::Rng;
use trap15_project::Target;

/// Checks the seeds of a target, and then `rounds` mutations of them.
fn exercise(name: &str, rounds: usize) {
    let target = targets::named(name).unwrap();
    let (seeds, words) = ((target.seeds)(), (target.words)());
    let mut rng = Rng::with_seed(1);
    let accepts = |input: &Vec<u8>| {
        let outcome = catch_unwind(|| (target.check)(input));
        outcome.unwrap_or_else(|_| panic!("{name} failed on {}", input.escape_ascii()))
    };
    let mutants: Vec<_> = (0..rounds).map(|_| mutant(&mut rng, &seeds, &words)).collect();
    for inputs in [&seeds, &mutants] {
        let accepted = inputs.iter().filter(|input| accepts(input)).count();
        assert!(accepted > 0, "no input of {name} got past the first refusal");
    }
}

fn mutant(rng: &mut Rng, seeds: &[Vec<u8>], words: &[Vec<u8>]) -> Vec<u8> {
    let mut input = rng.choice(seeds).unwrap().clone();
    for _ in 0..rng.usize(1..4) {
        let piece = match rng.choice(words) {
            Some(word) if rng.bool() => word.clone(),
            _ => (0..rng.usize(..3)).map(|_| rng.u8(..)).collect(),
        };
        let start = rng.usize(..=input.len());
        let replaced = if rng.u8(..4) == 0 { rng.usize(..4) } else { piece.len() };
        input.splice(start..input.len().min(start + replaced), piece);
    }
    input
}

macro_rules! seeded_tests {
    ($($name:ident: $rounds:literal,)*) => {
        $(#[test]
        fn $name() {
            exercise(stringify!($name), $rounds);
        })*

        #[test]
        fn every_target_has_a_seeded_test() {
            let names: Vec<_> = targets::ALL.iter().map(|target| target.name).collect();
            assert_eq!(names, [$(stringify!($name)),*]);
        }
    };
}

seeded_tests! {
    easy68k_source: 300,
    devpac_source: 300,
    acme_source: 300,
    kick_source: 300,
    analysis: 100,
    expression: 2000,
    project_file: 200,
    s_records: 300,
    listing: 200,
    hunk: 300,
    hunk_object: 300,
    ilbm: 300,
    adf: 150,
    prg: 200,
    d64: 200,
    crt: 300,
    sid: 300,
    wav: 200,
    elf: 300,
    c_expression: 300,
    hunk_debug: 300,
    c64_debug: 1000,
    picture: 400,
    aseprite: 600,
    tiled: 600,
    c64_art: 150,
    sound: 300,
    state_file: 50,
    easy68k_state: 100,
    amiga_state: 100,
    c64_state: 200,
    easy68k_code: 40,
    amiga_code: 40,
    c64_code: 40,
    easy68k_tasks: 40,
    amiga_calls: 40,
    c64_calls: 40,
    amiga_registers: 40,
    c64_registers: 40,
}

#[test]
fn an_amiga_state_whose_program_starts_in_the_future_is_refused() {
    for total in ["cycles", "instructions", "frames"] {
        let loads = |value| targets::states::loads_with(Target::Amiga, &["origin", total], value);
        assert!(loads(0) && !loads(1 << 40), "{total}");
    }
}
