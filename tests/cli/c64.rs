//! How a C64 program is started.

use crate::Folder;

#[test]
fn a_program_that_loads_over_a_vector_or_the_stack_starts_itself() {
    for (head, hook) in [
        ("* = $0326\n !word go, $f6ed", "CHROUT"),
        ("* = $0326\n !word wrong, go", "STOP"),
        ("* = $0300\n !word $e38b, go", "main loop"),
        ("* = $01f8\n !word go - 1", "return address"),
        ("* = $0314\n !word go", "IRQ"),
        ("* = $032c\n !word go\n* = $0801\n !text 11, 8, 1, 0, $9e, \"2061\", 0, 0, 0", "CLALL"),
    ] {
        let source = format!("{head}\nwrong brk\ngo lda #9\n sta $fb\n jmp *\n");
        let folder = Folder::with(&[("p.a", &source)]);
        folder.ok("build p.a -o boot.prg");
        let outcome = folder.typing("", "run boot.prg --frames 5 --peek $fb.b --report r.json");
        assert!(outcome.status == 0 && outcome.err.contains(hook), "{outcome:?}");
        assert_eq!(folder.json("r.json")["peek"]["$fb.b"], 9, "{hook}");
    }
}
