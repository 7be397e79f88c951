//! Finding and linking the modules of an Amiga program.

use std::path::Path;

use trap15_asm::{Assembly, MemoryFiles, Options, SectionKind, assemble};

use super::{amiga_options, build_files, code, devpac};

fn link(main: &str, others: &[(&str, &str)]) -> Assembly {
    build_files(main, others, &Options { root: Some("".into()), ..amiga_options() })
}

fn file_names(built: &Assembly) -> Vec<&str> {
    built.files.iter().filter_map(|file| file.path.file_name()?.to_str()).collect()
}

#[test]
fn needed_modules_are_found_and_others_left_alone() {
    let built = link(
        " xref unused\nconstant=unused\n bsr.w first",
        &[
            ("project/a.s", " include a.i\nfirst bra.w second"),
            ("project/a.i", " xdef first"),
            ("project/lib/b.asm", "second:: rts"),
            ("project/private.s", "first unfinished"),
            ("project/spare.s", "unused:: rts"),
        ],
    );
    assert_eq!(code(&built), "6100 0002 6000 0002 4E75");
    assert_eq!(file_names(&built), ["main", "a.s", "a.i", "b.asm"]);
}

#[test]
fn only_a_declared_name_is_sought_in_the_whole_project() {
    let far = [("shared/draw.s", "draw:: rts")];
    assert!(link(" bsr.w draw", &far).report().contains("`draw` is not defined"));
    assert_eq!(code(&link(" xref draw\n bsr.w draw", &far)), "6100 0002 4E75");
    let near = [far[0], ("project/draw.s", "draw:: nop")];
    assert_eq!(code(&link(" xref draw\n bsr.w draw", &near)), "6100 0002 4E71");
}

#[test]
fn rival_exporters_are_named() {
    let rivals = [("project/new.s", "draw:: nop\nextra:: rts"), ("project/old.s", "draw:: rts")];
    let report = link(" bsr.w draw", &rivals).report();
    assert!(report.contains("`draw` is exported by more than one file: new.s, old.s"), "{report}");
    assert_eq!(file_names(&link(" dc.l draw,extra", &rivals)), ["main", "new.s"]);
    let tried = [rivals[1], ("project/try.s", " bsr draw\n include old.s")];
    assert_eq!(file_names(&link(" bsr.w draw", &tried)), ["main", "old.s"]);
}

#[test]
fn a_linked_program_starts_with_its_code() {
    let main = " section art,data_c\n dc.w 1\n section main,code\n nop\n dc.w k";
    let linked = link(main, &[("project/k.s", " xdef k\nk=7")]);
    assert_eq!(code(&linked), "4E71 0007");
    let alone = devpac(&format!("k=7\n{main}"));
    assert_eq!(alone.program.sections()[0].kind, SectionKind::Data);
}

#[test]
fn library_offsets_resolve_as_from_amiga_lib() {
    let built = devpac(" xref _LVOOpen\n jsr _LVOOpen(a6)\n jsr _LVOWaitTOF(a6)\n dc.l _custom");
    assert_eq!(code(&built), "4EAE FFE2 4EAE FEF2 00DF F000");
    assert_eq!(code(&devpac("_LVOOpen=2\n dc.w _LVOOpen,_LVOClose")), "0002 FFDC");
    assert!(devpac(" dc.w _LVONothing").has_errors());
}

#[test]
fn every_system_include_assembles_alone_and_with_the_others() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("include/amiga");
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let line = |path: &Path| format!(" include {}\n", path.strip_prefix(&root).unwrap().display());
    // Our own folder holds code.
    let folders = entries(&root).filter(|folder| !folder.ends_with("trap15"));
    let lines: Vec<_> = folders.flat_map(|it| entries(&it)).map(|it| line(&it)).collect();
    lines.iter().for_each(|line| assert_eq!(devpac(line).report(), ""));
    let uses = " dc.w TR_ADDREQUEST,IOTV_SIZE,ioa_SIZEOF,sc_SIZEOF,wd_UserPort,rp_SIZEOF";
    assert_eq!(code(&devpac(&(lines.concat() + uses))), "0009 0028 0044 015A 0056 0064");
}

/// `f` is `bra.w m`, `jsr _LVOForbid(a6)` and an address in a BSS hunk; `k` is 9.
fn object() -> Vec<u8> {
    let name = |text: &[u8; 4]| u32::from_be_bytes(*text);
    let code = [0x3E7, 0, 0x3E9, 3, 0x6000_0000, 0x4EAE_0000, 2, 0x3EC, 1, 1, 8, 0];
    let exports = [0x3EF, 0x0100_0001, name(b"f\0\0\0"), 0, 0x0200_0001, name(b"k\0\0\0"), 9];
    let imports = [0x8300_0001, name(b"m\0\0\0"), 1, 2];
    let library = [0x8300_0003, name(b"_LVO"), name(b"Forb"), name(b"id\0\0"), 1, 6, 0, 0x3F2];
    let bss = [0x3E8, 1, name(b"bss\0"), 0x4000_03EB, 5, 0x3F2];
    let longwords = [&code[..], &exports, &imports, &library, &bss].concat();
    longwords.into_iter().flat_map(u32::to_be_bytes).collect()
}

#[test]
fn object_files_link_unless_they_are_left_over() {
    let build = |paths: &[&str]| {
        let mut files = MemoryFiles::new().with("main.s", " section x,code\nm:: bsr.w f\n dc.w k");
        paths.iter().for_each(|path| files.insert(path, object()));
        assemble(Path::new("main.s"), &amiga_options(), &files)
    };
    let built = build(&["part.o"]);
    assert_eq!(code(&built), "6100 0006 0009 0000 6000 FFF6 4EAE FF7C 0000 0002");
    let [code, bss] = built.program.sections() else { panic!() };
    assert_eq!((code.relocations[0].offset, code.relocations[0].target, bss.size), (16, 1, 20));
    assert!(build(&["build/part.o", "build/main.o"]).report().contains("`f` is not defined"));
}
