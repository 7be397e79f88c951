//! Amiga programs of several files, from their main file alone.

use std::collections::BTreeSet;
use std::path::Path;

use trap15_project::Settings;
use trap15_workspace::ProjectModel;

use super::folder::Folder;
use super::{build_with, tree};

const MAIN: &[u8] = b" section main,code\n xref draw\n jsr draw\n rts";
const DRAW: &[u8] = b" section main,code\n xdef draw\ndraw rts";

#[test]
fn editors_see_a_module_as_part_of_its_program_once_it_exists() {
    let files = tree(&[("/game/demo.s", MAIN)]);
    let (main, module) = (Path::new("/game/demo.s"), Path::new("/game/draw.s"));
    let mut model = ProjectModel::new(files.clone(), Settings::default());
    assert!(model.build_of(main).unwrap().assembly.has_errors());
    files.write(module, DRAW).unwrap();
    model.files_changed(&BTreeSet::from([module.to_owned()]));
    assert!(!model.build_of(main).unwrap().assembly.has_errors());
    assert_eq!(model.main_of(module), main);
}

#[test]
fn no_module_is_sought_outside_the_root() {
    let files = tree(&[("/class/a/main.s", MAIN), ("/class/b/draw.s", DRAW)]);
    let build = || build_with(&files, "/class/a/main.s", &Settings::default());
    assert!(build().assembly.has_errors());
    files.write(Path::new("/class/.gitignore"), b"").unwrap();
    assert!(!build().assembly.has_errors());
}

#[test]
fn extern_and_load_fill_memory_before_the_program_starts() {
    let source = " section main,code\n move.w $60000,d1\n add.w space,d1\n jmp part\n\
                  space dc.w 0\n org $50000\n load $50000\npart move.w d1,$3f0.w\n moveq #0,d0\n rts\n\
                  >extern `one`,$60000\n >extern \"one\",space";
    let folder = Folder::with(&[("main.s", source), ("one", "\0\x15")]);
    let (status, said) = folder.run("run main.s --frames 20 --peek $3f0.w");
    assert!(status == 0 && said.contains("= 42"), "{said}");
}
