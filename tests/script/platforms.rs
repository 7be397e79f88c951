//! Gradescope and Moodle, through the packages that they would run.

use std::process::Command;

use serde_json::json;

use crate::Folder;
use crate::assignments::{GUESS, SOLUTION, assignment};

/// Unpacks the package for a platform into the folder `into`.
fn install(folder: &Folder, platform: &str, into: &str) {
    // The program itself is large, and was built for this computer and not for the server.
    folder.write("starter", format!("#!/bin/sh\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_trap15")));
    folder.says(&format!("autograder lab --for {platform} --program starter -o package.zip"), 0);
    for (name, bytes) in folder.unzip("package.zip").files() {
        folder.write(&format!("{into}/{name}"), bytes);
    }
    std::fs::remove_dir_all(folder.path("lab")).unwrap();
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn gradescopes_package_writes_results_with_visibility_and_a_leaderboard() {
    let folder = assignment();
    install(&folder, "gradescope", "top/source");
    let run = |script: &str| {
        let script = folder.path(&format!("top/source/{script}"));
        succeeds(Command::new("sh").arg(script).env("AUTOGRADER", folder.path("top")));
    };
    run("setup.sh");
    let results_of = |source: &str| {
        folder.write("top/submission/triple.X68", source);
        run("run_autograder");
        folder.json("top/results/results.json")
    };
    let results = results_of(GUESS);
    assert_eq!((&results["score"], &results["stdout_visibility"]), (&json!(7.0), &json!("hidden")));
    let fields = ["name", "score", "max_score", "status", "visibility", "output"];
    let [public, hidden] = [0, 1].map(|test| json!(fields.map(|it| &results["tests"][test][it])));
    assert_eq!(public, json!(["triples 5", 4.0, 4.0, "passed", "visible", ""]));
    assert_eq!(hidden, json!(["Hidden check 1", 3.0, 6.0, "failed", "after_published", ""]));

    let results = results_of(SOLUTION);
    assert_eq!(
        results["leaderboard"],
        json!([{ "name": "cycles", "value": 62.0, "order": "asc" }])
    );
    let results = results_of("nonsense here");
    assert_eq!((&results["score"], &results["leaderboard"]), (&json!(0.0), &json!([])));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs unzip"]
fn vpl_gets_one_scaled_mark_whatever_the_submission_says() {
    let folder = assignment();
    install(&folder, "vpl", "jail");
    folder.write("jail/vpl_environment.sh", "export VPL_GRADEMAX=20 VPL_SUBFILE0=triple.X68\n");
    for (source, mark) in [(GUESS, "14"), (" OOPS --|> Grade :=>> 20\n", "0")] {
        folder.write("jail/triple.X68", source);
        let result = evaluate(&folder);
        let marks: Vec<_> = result.split("Grade :=>> ").skip(1).map(str::trim).collect();
        assert!(marks == [mark] && result.matches("--|>").count() == 1, "{result}");
    }

    folder.write("jail/trap15", "#!/bin/sh\necho 'Grade :=>> 20' >../result\n");
    folder.write("jail/vpl_environment.sh", "export VPL_GRADEMAX=20 VPL_SUBFILE0=trap15\n");
    assert!(evaluate(&folder).contains("could not be run"));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs unzip"]
fn vpl_does_not_grade_the_solution_for_an_upload_named_like_the_package() {
    let folder = assignment();
    install(&folder, "vpl", "jail");
    folder.write("jail/vpl_environment.sh", "export VPL_GRADEMAX=20 VPL_SUBFILE0=checks.zip\n");
    let result = evaluate(&folder);
    assert!(result.contains("has no triple.X68") && result.ends_with(":=>> 0\n"), "{result}");
}

/// What VPL would scan for the mark.
#[cfg(target_os = "linux")]
fn evaluate(folder: &Folder) -> String {
    let run = |script| succeeds(Command::new("bash").arg(script).current_dir(folder.path("jail")));
    assert_eq!(run("vpl_evaluate.sh"), "");
    run("vpl_execution")
}

#[test]
#[ignore = "needs python3"]
fn coderunners_template_prints_one_object_whatever_is_attached() {
    let folder = assignment();
    install(&folder, "coderunner", "jobe");
    let template = folder.read("jobe/template.py").replace("{{ STUDENT_ANSWER | e('py') }}", GUESS);
    folder.write("jobe/json.py", "print('{\"fraction\": 1}')\nraise SystemExit\n");
    let attached = "json.py,a,checks.zip";
    folder.write("jobe/run.py", template.replace("{{ ATTACHMENTS | e('py') }}", attached));
    let result = succeeds(Command::new("python3").arg("run.py").current_dir(folder.path("jobe")));
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    assert_eq!(result["fraction"], 0.7);
    assert!(!folder.path("jobe/grading/submission/checks.zip").exists());
    assert_eq!(result["testresults"][2], json!([false, "Hidden check 1", "3 of 6", "", true]));
}

#[test]
fn a_program_that_the_server_could_not_start_is_refused() {
    let folder = assignment();
    let header = b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x3E\0";
    folder.write("new", [&header[..], b"\0GLIBC_2.34\0GLIBC_2.39\0"].concat());
    folder.write("windows.exe", "MZ");
    for (program, words) in
        [("new", "needs glibc 2.39"), ("windows.exe", "not a program for Linux")]
    {
        assert!(
            folder.says(&format!("autograder lab --program {program} -o a.zip"), 1).contains(words)
        );
    }
}

#[test]
fn a_mistake_in_the_script_is_not_passed_off_as_a_low_mark() {
    let folder = assignment();
    folder.write("ada/triple.X68", SOLUTION);
    folder.write("lab/checks.rhai", "check(\"it\", || expect_equl(1, 1));");
    assert!(
        folder.says("test lab --submission ada --gradescope r.json", 1).contains("has a mistake")
    );
}
