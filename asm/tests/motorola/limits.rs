//! Sources that ask too much are refused, with the limit named.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use trap15_asm::{Assembly, Options};

use crate::{amiga_options, build_files, code, devpac, easy68k};

#[track_caller]
fn check(built: &Assembly, limit: &str) {
    let report = built.report();
    assert!(report.contains(limit) && report.contains("project/main:"), "{report}");
}

#[test]
fn recursion_is_bounded() {
    check(&easy68k(" INCLUDE main"), "limit of 64");
    check(&easy68k("M MACRO\n M\n M\n ENDM\n M"), "limit of 256");
    check(&devpac("m macro\n rept 2\n m\n endr\n endm\n m"), "limit of 200");
    check(&easy68k(&format!(" DC.W {}1", "(-".repeat(5000))), "limit of 200");
    check(&easy68k(&" REPEAT\n".repeat(5000)), "limit of 200");
    let chain: String = (0..5000).map(|index| format!("s{index} = s{}+1\n", index + 1)).collect();
    check(&devpac(&format!(" dc.w s0\n{chain}s5000 = 0")), "limit of 200");
}

#[test]
fn repetition_is_bounded() {
    check(&devpac(" rept 1000000\n rept 1000000\n endr\n endr"), "3 million statements");
    check(&devpac(" rept 100000000\n bra *\n endr"), "3 million statements");
    check(&devpac("m macro\n m \\1\\1\n endm\n m x"), "limit of 4 MB");
}

#[test]
fn output_is_bounded() {
    check(&devpac(" dcb.l $10000000,1"), "limit of 64 MB");
    check(&devpac(" dcb.b n,1\nn = $7FFFFFFF"), "limit of 64 MB");
    check(&devpac(" nop\n cnop 0,$40000000"), "limit of 64 MB");
    check(&devpac("l dcb.l $F00000,l\n dcb.l $F00000,l"), "limit of 64 MB");
    check(&easy68k(&" ORG 0\n DCB.B $FFFFFF,0\n".repeat(5)), "limit of 64 MB");
}

#[test]
fn a_layout_that_never_settles_is_refused() {
    check(&devpac("a ds.b b-a+1\nb"), "limit of 100 passes");
}

#[test]
fn errors_are_cut_off() {
    let built = easy68k(&" BOGUS\n MOVE\n".repeat(5000));
    check(&built, "limit of 1000 errors");
    assert_eq!(built.diagnostics.len(), 1001);
}

#[test]
fn long_chains_are_no_trouble() {
    assert_eq!(code(&devpac(&format!(" dc.l {}0\nk = 1", "k+".repeat(100_000)))), "0001 86A0");
    assert_eq!(code(&devpac("n set k\n rept 50000\nn set n+n-n+1\n endr\n dc.w n\nk = 1")), "C351");
}

#[test]
fn an_assembly_can_be_cancelled() {
    let options = Options { cancel: Some(Arc::new(AtomicBool::new(true))), ..amiga_options() };
    check(&build_files(" nop", &[], &options), "cancelled");
}
