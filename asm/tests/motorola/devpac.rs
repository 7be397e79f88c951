//! The Devpac dialect. Unless a test says otherwise, the bytes are those of vasm 2.0.

use trap15_asm::{Address, Dialect, FileKind, MemoryType, Options, Relocation, SectionKind};

use crate::{amiga_options, build_files, check, check_warned, code, devpac};

#[test]
fn instructions_are_rewritten_as_vasm_does() {
    check(
        devpac,
        &[
            (" add.w #100,d0\n addi.w #1,d0\n add.w #-1,d0", "D07C 0064 5240 D07C FFFF"),
            (
                " add.l #100,a0\n sub.l #-2,a2\n add.l #0,a0\n cmp.l #5,a0",
                "41E8 0064 45EA 0002 B0FC 0005",
            ),
            (" cmp.l #0,d0\n and.w #$ffff,d0\n or.w #0,d0\n eor.b #-1,(a2)", "4A80 4A40 4A40 4612"),
            ("v cmp.w #0,v", "4A79 0000 0000"),
            (
                " move.l #0,a0\n move.l #5,a0\n move.w #0,(a0)\n clr.l d1",
                "91C8 307C 0005 30BC 0000 7200",
            ),
            (
                " move.l #200,d0\n move.l #$10000,d0\n move.l #129,d0",
                "7064 D040 7001 4840 203C 0000 0081",
            ),
            (" lea 0,a0\n lea (a0),a0\n lea -8(a0),a0\n lea 0(a1),a0", "91C8 5188 41D1"),
            (" lea 40000(a0),a1", "2248 D3FC 0000 9C40"),
            (
                "l move.l #l,a0\n pea l\n tst.w l\n move.l l.l,d0",
                "41FA FFFE 487A FFFA 4A79 0000 0000 2039 0000 0000",
            ),
            (
                " move.l 4,a6\n move.l 4.l,a6\n move.w 0.w(a0),d0",
                "2C78 0004 2C79 0000 0004 3028 0000",
            ),
            (
                " movem.l (a0)+,a1/a2\n movem.l (a0)+,d1\n movem.l #3,-(sp)",
                "2258 2458 4CD8 0002 48E7 0003",
            ),
            (
                " asl.b #1,d0\n lsl.w #1,d0\n and #~1,ccr\n link a0,#$ff00",
                "D000 E348 023C 00FE 4E50 FF00",
            ),
            (" move.w 2(pc),d0\n btst #1,2(pc)", "303A 0002 083A 0001 0002"),
            (
                " opt o-\n move.l #1,d0\nl bra l\n opt o4+\n move.l #1,d0",
                "203C 0000 0001 6000 FFFE 7001",
            ),
        ],
    );
}

#[test]
fn rewrites_that_vasm_gets_wrong_keep_their_meaning() {
    check(
        devpac,
        &[
            (" jmp l\n nop\nl rts", "6002 4E71 4E75"),
            (" asl d1", "D241"),
            (" sub.w #$8000,a0", "90FC 8000"),
        ],
    );
}

#[test]
fn branches_take_their_shortest_form() {
    check(
        devpac,
        &[
            (" beq n\nn bsr m\nm bra.s k\nk bra.w j\nj rts", "6100 0002 4DD6 6000 0002 4E75"),
            ("l jsr l\n jmp l(pc)\n bra *+4\n nop", "61FE 4EFA FFFC 6002 4E71"),
        ],
    );
    let first_words =
        |gap: u32| code(&devpac(&format!(" beq l\n ds.b {gap}\nl rts")))[..19].to_owned();
    assert_eq!(first_words(126), "677E 0000 0000 0000");
    assert_eq!(first_words(128), "6700 0082 0000 0000");
    assert_eq!(first_words(40000), "6606 4EF9 0000 9C48");
}

#[test]
fn a_size_that_undoes_its_own_condition_settles() {
    // As MOVEQ the value is 129, and as MOVE.L it is 125.
    check(devpac, &[("a move.l #131-(b-a),d0\nb", "203C 0000 007D")]);
}

#[test]
fn expressions_have_vasms_operators() {
    check(
        devpac,
        &[
            (
                " dc.w 1<<2+1,1<2,!0,-8>>1,5&&1,7//4,7%4,5~1,1!2",
                "0005 FFFF FFFF FFFC FFFF 0003 0003 0004 0003",
            ),
            (
                " dc.w 'a',\"ab\"\n dc.l 'abc'\n dc.b \"it's\",'a''b',0",
                "0061 6162 0061 6263 6974 2773 6127 6200",
            ),
            ("a dc.w b-*,*-a,4-a+b\nb", "0006 0002 000A"),
            ("size=end-start\nstart moveq #size,d0\n bra start\nend:", "7004 60FC"),
            ("unused equ missing+1\n nop", "4E71"),
            ("t dr.w a,t\na", "0004 FFFE"),
        ],
    );
}

#[test]
fn data_is_aligned_only_when_the_source_says() {
    check(
        devpac,
        &[
            (" nop\n cnop 0,4\n dc.b 1\n even\n dc.b 2\n align 2", "4E71 4E71 0100 0200"),
            (" dc.b 1\nl cnop 0,4\n dc.w l-*", "0100 0000 0000"),
            (" dcb.w 2,7\n blk.b 2\n ds.l 1", "0007 0007 0000 0000 0000"),
            ("s bra e\n nop\ne ds.b 8-(*-s)\n rorg 10,$FF", "6002 4E71 0000 0000 FFFF"),
        ],
    );
    check(devpac, &[(" ds.b n\n data\n even\n code\n rts\nn = 1", "0000 4E75")]);
    check_warned(devpac, &[(" dc.b 1\n dc.w 2", "0100 02", "odd address")]);
}

#[test]
fn structures_count_offsets() {
    check(
        devpac,
        &[
            (
                " rsreset\na rs.b 1\n rseven\nb rs.l 2\nc so.w 1\nd fo.w 1\n dc.w a,b,c,d,__RS",
                "0000 0002 000A FFFE 000C",
            ),
            (" offset 4\na ds.w 1\nb ds.l 1\n code\n dc.w a,b", "0004 0006"),
            (" cargs a.l,b\n dc.w a,b", "0004 0008"),
            ("p equr a2\nr reg d0-2/p\n move.w (p)+,2(p,p)\n movem r,(a0)", "359A A002 4890 0407"),
        ],
    );
}

#[test]
fn local_labels_lie_between_global_ones() {
    check(
        devpac,
        &[
            ("a\n.l nop\nk=1\n bra .l\nb\n.l bra a\\.l", "4E71 60FC 60FA"),
            ("a\n1$ bra 1$\nb\n1$ bra 1$", "60FE 60FE"),
            ("a\n.l nop\n inline\n.l bra .l\n einline\n bra .l", "4E71 60FE 60FA"),
        ],
    );
}

#[test]
fn macros_repeats_and_conditions_expand() {
    check(
        devpac,
        &[
            (
                "m macro\n dc.b '\\0',NARG,'\\1|\\2'\n endm\n m.l (a,b),<c>>d>",
                "6C02 2861 2C62 297C 633E 64",
            ),
            (" macro <m>\n dc.b '\\@'\nendm\n m", "5F30 3030 3030 31"),
            ("m macro\n rept NARG\n dc.b \\+\n endr\n endm\n m 1,2,3", "0102 03"),
            (
                "n set 0\n rept 2\n rept 2\n dc.b n,REPTN\nn set n+1\n endr\n endr",
                "0000 0101 0200 0301",
            ),
            ("n=26\nm macro\n dc.b '\\<n>\\<$n>'\n endm\n m", "3236 3141"),
            ("m macro\n ifb \\1\n mexit\n endc\n dc.b \\1\n endm\n m\n m 5", "05"),
            (" if 0\n dc.b 1\n elif 1\n dc.b 2\n else\n dc.b 3\n endif", "02"),
            ("k=1\n ifd k\n ifnd K\n ifc 'a',\"a\"\n iif k=1 dc.b 4\n endc\n endc\n endc", "04"),
            (" rem\n anything\n erem\n nop\n end\nprose", "4E71"),
        ],
    );
}

#[test]
fn asmone_habits_are_accepted() {
    check(
        devpac,
        &[
            ("Loop: bra LOOP", "60FE"),
            ("a nop\nA bra a\n bra A", "4E71 60FC 60FC"),
            ("n set 1\n dc.w N\nn set 2", "0001"),
            ("n set 1\n dc.w N\nN equ 9", "0009"),
            (" andi.l d1,d0\n cmpi.l d2,d0\n addi.w #100,a0", "C081 B082 41E8 0064"),
            (
                " btst.l #14,2(a5)\n move.b #1,ccr\n movec vbr,a0",
                "082D 000E 0002 44FC 0001 4E7A 8801",
            ),
            ("a = 2\nb = a + 3 ; five\n dc.w b", "0005"),
            ("w = 64\nh = 4\nsize = w * h / 8\nrow = w * 2\n dc.w size,row", "0020 0080"),
            ("w = 64\nh = 4 * w is the width\n dc.w h", "0004"),
            ("my.label dc.w [1+2]*2,my.label-*", "0006 FFFE"),
            ("v basereg v,a4\n move.w w(a4),2(a4)\n endb a4\nw", "396C 0006 0002"),
        ],
    );
    check_warned(devpac, &[(" nop : rts", "4E71", "colon")]);
}

#[test]
fn sections_carry_their_kind_memory_and_relocations() {
    let built = devpac(
        "start\n section a,code\n move.l d,b\n section d,data_c\nd dc.l start\n section b,bss,fast\nb ds.b 5\n section a,code\n rts",
    );
    assert_eq!(code(&built), "23F9 0000 0000 0000 0000 4E75");
    let sections = built.program.sections();
    let summary: Vec<_> =
        sections.iter().map(|section| (section.kind, section.memory, section.size)).collect();
    use {MemoryType::*, SectionKind::*};
    assert_eq!(summary, [(Code, Any, 12), (Data, Chip, 4), (Bss, Fast, 5)]);
    assert_eq!(
        sections[0].relocations,
        [Relocation { offset: 6, target: 2 }, Relocation { offset: 2, target: 1 }]
    );
    assert!(sections[2].bytes.is_empty());
}

#[test]
fn sections_that_branch_to_one_another_are_joined() {
    let built =
        devpac(" bsr.w far\n rts\n section d,data\n dc.l far\n section more,code_c\nfar nop");
    assert_eq!(code(&built), "6100 0006 4E75 0000 4E71");
    let [joined, data] = built.program.sections() else { panic!() };
    assert_eq!(
        (joined.memory, joined.size, &data.bytes[..]),
        (MemoryType::Chip, 10, &[0, 0, 0, 8][..])
    );
}

#[test]
fn contents_turn_a_bss_section_into_data() {
    check_warned(devpac, &[(" bss\n ds.w 1\n dc.w 5", "0000 0005", "BSS")]);
}

#[test]
fn org_fixes_addresses() {
    let built = devpac(" org $1000\n dc.w s>>8\ns lea s,a0\n jsr s");
    assert_eq!(
        (code(&built).as_str(), built.program.start),
        ("0010 41F8 1002 4EB8 1002", Some(Address::absolute(0x1002)))
    );
    check(devpac, &[(" nop\ncopied org $100\nl jmp l", "4E71 4EF8 0100")]);
}

#[test]
fn sections_of_an_absolute_program_follow_one_another() {
    let source = " org $400\n bra l\n nop\nl lea d,a0\n data\nd dc.w d\n bss\n ds.w 1";
    assert_eq!(
        code(&build_files(source, &[], &Options::new(Dialect::Devpac))),
        "6002 4E71 41F9 0000 040A 040A 0000"
    );
}

#[test]
fn modules_share_only_what_they_export() {
    let options = Options { modules: vec!["other.s".into()], ..amiga_options() };
    let built = build_files(
        " xref f,k\nown bsr.w f\n dc.w k",
        &[("other.s", " xdef k\nk=7\nown nop\nf:: bra own")],
        &options,
    );
    assert_eq!(code(&built), "6100 0008 0007 0000 4E71 60FC");
    let built = build_files(" xref f\n bsr.w f", &[("other.s", " xref f\nf rts")], &options);
    assert_eq!(code(&built), "6100 0002 4E75");
    let hidden = build_files(" bsr own", &[("other.s", "own rts")], &options);
    assert!(hidden.report().contains("`own` is not defined"));
    assert!(hidden.diagnostics[0].help.as_ref().is_some_and(|help| help.contains("XDEF")));
    assert!(
        build_files("f:: rts", &[("other.s", "f:: rts")], &options)
            .report()
            .contains("also exports `f`")
    );
}

#[test]
fn files_are_found_by_amiga_paths() {
    let files =
        [("project/inc/a.i", " include b.i"), ("project/inc/b.i", " nop"), ("gfx/pic", "abcd")];
    let build = |source| build_files(source, &files, &amiga_options());
    for source in [
        " include inc/A.I",
        " incdir inc\n include 'b.i'",
        " include inc:b.i",
        " incdir work:\n include project/inc/b.i",
    ] {
        let built = build(source);
        assert_eq!((code(&built).as_str(), built.report().as_str()), ("4E71", ""));
    }
    assert_eq!(code(&build(" incbin \"/gfx/pic\",1,2")), "6263");
    let moved = build(" incbin dh0:my/demos/gfx/pic");
    assert_eq!((code(&moved).as_str(), moved.diagnostics.len()), ("6162 6364", 1));
}

#[test]
fn system_includes_are_built_in_but_the_users_own_come_first() {
    let source = " incdir include:\n include Hardware/Custom.i\n dc.w dmacon";
    let built = devpac(source);
    assert_eq!((code(&built).as_str(), built.files[1].kind), ("0096", FileKind::BuiltIn));
    assert_eq!(
        code(&build_files(source, &[("project/hardware/custom.i", "dmacon=1")], &amiga_options())),
        "0001"
    );
}
