//! The built-in library.

use std::path::Path;

use trap15_asm::{Dialect, MemoryFiles, Options, assemble};

use super::{build, hex, prg};

fn bytes(source: &str) -> String {
    hex(&prg(&build(source)).data)
}

#[test]
fn all_files_assemble_together() {
    let files = "6502/std 6502/opcodes cbm/kernel cbm/ioerror cbm/baserror cbm/c64/vic cbm/c64/sid \
                 cbm/c64/cia1 cbm/c64/cia2 cbm/c64/kernel cbm/c64/basic cbm/c64/petscii \
                 cbm/c64/reu cbm/c64/georam cbm/c64/memcopy cbm/c64/float";
    let includes: String = files.split(' ').map(|name| format!("!src <{name}.a>\n")).collect();
    let uses = "inc vic_cborder\nsta sid_filter_volume\njsr k_chrout\n+b_SYS\n+beq $2000";
    assert_eq!(bytes(&(includes.repeat(2) + uses)), "ee20d08d18d420d2ff9ed0034c0020");
}

#[test]
fn floating_point_numbers() {
    let source =
        "!src <cbm/c64/float.a>\n+mflpt 10\n+mflpt -0.5\n+mflpt 0\n+flpt later\nlater = -3";
    assert_eq!(bytes(source), ["8420000000", "8080000000", "0000000000", "82c000000080"].concat());
}

#[test]
fn the_projects_own_file_comes_first() {
    let main = "*=$1000\n!src <cbm/c64/vic.a>\n!byte vic_line";
    let files = MemoryFiles::new().with("main.a", main).with("cbm/c64/vic.a", "vic_line=7");
    assert_eq!(prg(&assemble(Path::new("main.a"), &Options::new(Dialect::Acme), &files)).data, [7]);
    assert!(build("!src \"cbm/c64/vic.a\"").has_errors());
}
