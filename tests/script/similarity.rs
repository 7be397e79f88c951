//! The report of submissions that are alike.

use crate::Folder;

/// Instructions that no other seed gives, with labels and registers chosen by `names`.
fn work(seed: u64, names: (&str, u8)) -> String {
    let (mut random, (label, register)) = (fastrand::Rng::with_seed(seed), names);
    let line = |index| {
        let operation = random.choice(["ADD.W", "SUB.L", "AND.B", "OR.W", "CMP.L"]).unwrap();
        let number = random.u8(..);
        format!("{label}{index} {operation} #{number},D{register}\n BNE {label}{index}\n")
    };
    (0..20).map(line).collect()
}

#[test]
fn a_disguised_copy_is_found_and_shared_starter_code_is_not() {
    let starter = work(0, ("given", 0)) + work(9, ("more", 0)).as_str();
    let folder = Folder::with(&[("starter.X68", &starter)]);
    let disguised = work(1, ("step", 5)).to_lowercase().replace('\n', "\t; <i>mine</i>\r\n\r\n");
    let extended = work(1, ("x", 2)) + work(4, ("y", 2)).as_str();
    let own = [work(1, ("own", 1)), disguised, extended, work(2, ("own", 1)), work(3, ("own", 1))];
    for (name, own) in ('a'..).zip(own) {
        folder.write(&format!("class/{name}/hw.X68"), format!("{starter}{own}"));
    }
    let script = "check(\"it\", || true);";
    let summary = folder.grade(script, "--similarity alike.html --starter starter.X68").summary;
    let findings: Vec<_> = summary.lines().filter(|line| line.contains("passages")).collect();
    assert_eq!(findings.len(), 2, "{summary}");
    assert!(findings[0].starts_with("  a, b: the same"), "{summary}");
    assert!(findings[1].starts_with("  a, b and c: 100% and 50% alike"), "{summary}");
    let page = folder.read("alike.html");
    assert!(page.contains("&lt;i&gt;mine") && !page.contains("given3"), "{page}");

    let summary = folder.grade(script, "--similarity alike.html").summary;
    assert!(summary.contains("d and e"), "{summary}");
}

#[test]
fn a_solution_that_went_round_the_class_is_found_though_each_changed_it() {
    let (folder, leaked) = (Folder::with(&[]), work(1, ("x", 0)) + work(2, ("y", 0)).as_str());
    for number in 0..10 {
        folder.write(&format!("class/copy{number}.X68"), format!("{leaked} MOVEQ #{number},D0\n"));
        folder.write(&format!("class/own{number}.X68"), work(10 + number, ("x", 0)));
    }
    let summary = folder.grade("check(\"it\", || true);", "--similarity alike.html").summary;
    let findings: Vec<_> = summary.lines().filter(|line| line.contains("passages")).collect();
    assert_eq!(findings.len(), 1, "{summary}");
    assert!(findings[0].matches("copy").count() == 10 && !findings[0].contains("own"), "{summary}");
}
