//! Names on the real disk, where there are links and letter case.

use std::fs;

use trap15::native::disk;

fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("My Art")).unwrap();
    fs::write(folder.path().join("My Art/Hero.BMP"), "hero").unwrap();
    folder
}

#[test]
fn windows_spellings_find_the_file() {
    let folder = project();
    for written in [r"my art\hero.bmp", "./MY ART//Hero.bmp.", r"absent\..\My Art\Hero.BMP "] {
        let path = disk().resolve(folder.path(), written).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "hero", "{written}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_differ_only_in_case_need_the_exact_spelling() {
    let folder = project();
    fs::write(folder.path().join("My Art/hero.bmp"), "other").unwrap();
    assert!(disk().resolve(folder.path(), "My Art/HERO.bmp").is_err());
    let exact = disk().resolve(folder.path(), "my art/hero.bmp").unwrap();
    assert_eq!(fs::read_to_string(exact).unwrap(), "other");
}

#[test]
#[cfg(unix)]
fn nothing_leads_out_of_the_folder() {
    let (folder, outside) = (project(), tempfile::tempdir().unwrap());
    let root = folder.path();
    std::os::unix::fs::symlink(outside.path(), root.join("link")).unwrap();
    std::os::unix::fs::symlink(outside.path().join("new"), root.join("dangling")).unwrap();
    let absolute = outside.path().join("x").display().to_string();
    for written in [r"..\x", "link/x", "dangling", &absolute] {
        assert_eq!(
            disk().confine(root, &disk().resolve(root, written).unwrap()),
            None,
            "{written}"
        );
    }
    assert!(
        disk().confine(root, &disk().resolve(root, r"my art\new\scores.dat").unwrap()).is_some()
    );
}

#[test]
fn a_new_file_is_named_as_windows_would_name_it() {
    let folder = project();
    let path = disk().resolve(folder.path(), "my art./Scores. ").unwrap();
    fs::write(disk().confine(folder.path(), &path).unwrap(), "1").unwrap();
    assert!(folder.path().join("My Art/Scores").exists());
}

#[test]
#[cfg(windows)]
fn devices_and_streams_are_not_files() {
    let folder = project();
    for written in ["CON", r"My Art\nul", "My Art/Hero.BMP:x", r"\\.\NUL", r"\\?\C:\x"] {
        let outcome = disk().resolve(folder.path(), written);
        assert!(matches!(outcome, Err(trap15_files::BadName::NotOnADrive(_))), "{written}");
    }
}

#[test]
fn a_real_path_can_be_written_in_a_source() {
    let folder = project();
    let real = disk().real_path(&folder.path().join("My Art/Hero.BMP"));
    assert_eq!(disk().resolve(folder.path(), real.to_str().unwrap()).unwrap(), real);
    assert_eq!(disk().confine(folder.path(), &real), Some(real));
}
