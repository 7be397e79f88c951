//! The benchmark programs give their known results.

use std::path::Path;

use crate::Folder;

/// D0, instructions and cycles.
fn results(source: &Path) -> [u64; 3] {
    let folder = Folder::with(&[("main.X68", &std::fs::read_to_string(source).unwrap())]);
    folder.ok("run main.X68 --report report.json");
    let report = folder.json("report.json");
    [&report["registers"]["d0"], &report["instructions"], &report["cycles"]]
        .map(|number| number.as_u64().unwrap())
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn the_six_programs_give_their_checksums_and_counts() {
    let folder = Path::new(&std::env::var_os("TRAP15_SHARED").unwrap()).join("bench");
    for (name, expected) in [
        ("SIEVE.X68", [0xDEAD_1E37, 170_558_882, 1_997_051_856]),
        ("CRC32.X68", [0xAB46_D8DE, 167_972_598, 1_796_669_586]),
        ("QSORT.X68", [0x78FE_6C85, 181_319_598, 2_305_846_834]),
        ("MATMUL.X68", [0xBEA3_60F2, 132_810_017, 2_041_001_320]),
        ("MEMCOPY.X68", [0x3194_A22A, 178_188_002, 2_304_140_016]),
        ("PIXELS.X68", [0xE5A5_D101, 171_786_377, 2_197_137_606]),
    ] {
        assert_eq!(results(&folder.join(name)), expected, "{name}");
    }
}
