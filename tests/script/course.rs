//! The exercises that are built into the program.

use std::path::Path;

use trap15::native::{disk, scripts};
use trap15_checks::{Options, Script, output};
use trap15_teaching::Exercise;

use crate::Folder;

#[test]
fn each_starter_builds_but_fails_and_each_solution_earns_every_point() {
    let (folder, exercises) = (Folder::with(&[]), Exercise::all());
    assert_eq!(exercises.len(), 12);
    for (exercise, number) in exercises.into_iter().zip(1..) {
        assert!(exercise.title().starts_with(&format!("{number}. ")));
        let main = exercise.install(&*disk(), &folder.path("")).unwrap();
        assert!(!main.with_file_name("teacher").exists());
        let run = || {
            let script = Script::read(&disk(), &main.with_file_name("checks.rhai")).unwrap();
            let report = scripts::run(&script, &Options::default()).unwrap();
            (output::summary((exercise.title(), &report)), report)
        };

        let (summary, starter) = run();
        let is_fair =
            |check: &trap15_checks::Check| check.failure().is_none_or(|it| it.replay.is_some());
        assert!(starter.checks.iter().all(is_fair), "a failure is not the program's: {summary}");
        assert!(starter.earned() <= 3.0 && starter.possible() == 10.0, "{summary}");

        std::fs::write(&main, exercise.solution()).unwrap();
        let (summary, solved) = run();
        assert!(solved.passed() && solved.earned() == 10.0, "{summary}");

        exercise.install(&*disk(), &folder.path("")).unwrap();
        assert_eq!(std::fs::read_to_string(&main).unwrap(), exercise.solution());
    }
}

#[test]
fn an_exercise_can_be_handed_out() {
    let folder = Folder::with(&[]);
    let mut command = folder.trap15("handout -o copy.zip");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("course/exercises/12-bitmap"));
    assert!(command.output().unwrap().status.success());
    let names: Vec<_> = folder.unzip("copy.zip").files().keys().cloned().collect();
    assert_eq!(names, ["bitmap.X68", "boat.bmp", "brief.md", "checks.rhai", "trap15.toml"]);
}
