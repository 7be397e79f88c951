//! The habits of AsmOne and Seka sources.

use std::path::Path;

use trap15_asm::{Address, Assembly, MemoryFiles, Options, assemble};

use super::{amiga_options, build_files, check, check_warned, code, devpac, hex};

#[test]
fn spellings() {
    check(
        devpac,
        &[
            (" dc.b `a'\"; ``b`,0\n move.w #`AB`,d0", "6127 223B 2060 6200 303C 4142"),
            ("m macro\n dc.b \\1\n endm\n m `a, b`", "612C 2062"),
            (" qrept 2\n qrept 2\n nop\n endqr\n endqr", "4E71 4E71 4E71 4E71"),
            ("größe nop\n.über bra.s größe\n bra.s .über", "4E71 60FC 60FC"),
            ("a nop\n.x rts\nb bra.s a|.x", "4E71 4E75 60FC"),
            (" bra.s later|.x\nLater nop\n.x rts", "6002 4E71 4E75"),
            ("k=4\n.x=1\n dc.w k|.x", "0005"),
        ],
    );
}

#[test]
fn a_short_branch_that_cannot_reach_grows() {
    let built = devpac(" beq.b far\n ds.b 128\nfar rts");
    assert!(code(&built).starts_with("6700 0082") && built.report().contains("warning"));
    assert!(code(&devpac(" beq.b far\n ds.b 126\nfar rts")).starts_with("677E"));
}

#[test]
fn a_jump_table_keeps_its_entries_even() {
    let table = |jump: &str, entries: &str| {
        let entries: String = entries.split(' ').map(|to| format!(" bra {to}\n")).collect();
        code(&devpac(&format!(" {jump}\ntable\n{entries} nop\nnear rts\n ds.b 200\nfar rts")))
    };
    for jump in ["jmp table(pc,d0.w)", "jsr table-4(pc,d0.w)"] {
        let built = table(jump, "near far near");
        assert!(built[10..].starts_with("6000 000C 6000 00D2 6000 0004"), "{built}");
    }
    // These work as vasm shortens them.
    assert!(table("jmp table(pc,d0.w)", "near near far")[10..].starts_with("6008 6006 6000"));
    assert!(table("jmp (a0)", "near far near")[5..].starts_with("6008 6000"));
}

#[test]
fn a_path_may_begin_with_the_old_name_of_the_main_folder() {
    let build = |source| build_files(source, &[("project/gfx/logo", "AB")], &amiga_options());
    let built = build(" incbin intro/gfx/logo");
    assert_eq!((code(&built).as_str(), built.diagnostics.len()), ("4142", 1));
    assert!(build(" incbin intro/logo").has_errors());
}

#[test]
fn a_file_name_may_lack_its_closing_quote() {
    let built =
        build_files(" include \"k.i \n dc.w k", &[("project/k.i", "k=9")], &amiga_options());
    assert_eq!(code(&built), "0009");
}

#[test]
fn a_file_on_the_authors_disk_is_found_where_it_has_moved_to() {
    let files = [("art/new/logo", "AB"), ("art/old/logo", "CD"), ("music/tune", "EF")];
    let build =
        |source| build_files(source, &files, &Options { root: Some("".into()), ..amiga_options() });
    assert_eq!(code(&build(" incdir work:\n incbin mods/tune\n incbin x/old/logo")), "4546 4344");
    let ambiguous = build(" incbin work:logo");
    assert!(ambiguous.errors().any(|it| it.help.as_ref().unwrap().contains("art/old/logo")));
    assert!(build(" incbin tune").has_errors());
}

/// Two rows of 9 pixels in two planes, with three colours.
fn picture(source: &str, packing: u8, body: &[u8]) -> Assembly {
    let header = [0, 9, 0, 2, 0, 0, 0, 0, 2, 0, packing, 0, 0, 0, 1, 1, 0, 9, 0, 2];
    let palette = b"CMAP\0\0\0\x09\x10\x20\x30\xFF\x80\x0F\0\0\xA0\0BODY\0\0\0";
    let start = b"FORM\0\0\0\0ILBMBMHD\0\0\0\x14";
    let file = [start, &header[..], palette, &[body.len() as u8], body].concat();
    let files = MemoryFiles::new().with("main.s", source).with("p", file);
    assemble(Path::new("main.s"), &amiga_options(), &files)
}

#[test]
fn parts_of_pictures() {
    let (plain, packed) = ([1, 1, 1, 1, 2, 3, 4, 5], [0xFD, 1, 0x80, 3, 2, 3, 4, 5]);
    for (source, expected) in [
        (" inciff p", "0101 0101 0203 0405"),
        (" inciff `p`,RN", "0101 0203 0101 0405"),
        (" inciff p,rb,b,ecs", "0123 0F80 000A 0000 0101 0101 0203 0405"),
        (" inciffp p", "0123 0F80 000A"),
        (" inciffp p,CE,$1a0", "01A0 0123 01A2 0F80 01A4 000A"),
    ] {
        assert_eq!(code(&picture(source, 0, &plain)), expected, "{source}");
        assert_eq!(code(&picture(source, 1, &packed)), expected, "{source}");
    }
    assert_eq!(code(&picture(" inciffs p", 1, &packed)), hex(&packed));
    assert!(picture(" inciff p", 1, &packed[..6]).report().contains("ends before its last row"));
    assert!(picture(" inciffp p,24", 0, &plain).report().contains("AGA"));
}

#[test]
fn an_absolute_program_is_loaded_where_it_says() {
    let built = devpac(" org $1000\n load $2000\ns dc.w s\n nop");
    assert_eq!((code(&built).as_str(), built.program.segments()[0].address), ("1000 4E71", 0x2000));
    assert_eq!(built.program.start, Some(Address::absolute(0x2002)));
    let source = ">extern 1,`f`,space,2\n org $1000\n nop\nspace blk.w 2,0";
    let built = build_files(source, &[("project/f", "ABC")], &amiga_options());
    assert_eq!((code(&built).as_str(), built.report().as_str()), ("4E71 4142 0000", ""));
}

#[test]
fn an_org_that_nothing_copies_to_is_pointed_out() {
    check_warned(devpac, &[(" jmp p\n org $50000\np rts", "4EF9 0005 0000 4E75", "ORG")]);
}
