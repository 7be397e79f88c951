use std::path::Path;

use trap15_project::BuildOptions;

use crate::Folder;
use trap15::native::disk;

const GAME: &str = " opt bit
 org $1000
start lea name,a1
 moveq #59,d0
 trap #15
 bfextu d0{24:8},d1 ;a secret comment
 moveq #3,d0
 trap #15
 simhalt
name dc.b 'DATA\\Level.dat',0
 end start
";

#[test]
fn a_pack_holds_the_program_and_the_files_it_names_and_nothing_private() {
    let folder = Folder::with(&[
        ("game/g.X68", GAME),
        ("game/data/level.dat", "1"),
        ("game/maps/1.map", "2"),
        ("game/diary.txt", "private"),
        ("game/level", "private"),
    ]);
    folder.ok("pack game/g.X68 -o packed --with game/maps");
    let pack = trap15::native::packed::read(&folder.path("packed")).unwrap().unwrap();
    assert!(pack.names().eq(["data/level.dat", "g.L68", "g.S68", "maps/1.map"].map(Path::new)));

    let project = pack.install(&disk(), &folder.path("player")).unwrap();
    let listing = std::fs::read_to_string(project.main.with_extension("L68")).unwrap();
    assert!(!listing.contains("secret"));
    assert!(project.build(&BuildOptions::default()).unwrap().assembly.program.simulator.bit_fields);
    let main = project.main.strip_prefix(disk().real_path(&folder.path(""))).unwrap();
    assert_eq!(folder.ok(&format!("run {}", main.display())), "0");

    folder.fails("pack game/g.X68 -o game/diary.txt", 1, &["already there"]);
    folder.write("game/.scores", "3");
    assert!(folder.ok("pack game/g.X68 -o packed --with game/.scores").contains(".scores"));

    // Packing again makes a new file, so that a game that is running is not disturbed.
    let running = std::fs::File::open(folder.path("packed")).unwrap();
    let size = running.metadata().unwrap().len();
    folder.ok("pack game/g.X68 -o packed");
    assert_eq!(running.metadata().unwrap().len(), size);
    assert_eq!(
        trap15::native::packed::read(&folder.path("packed")).unwrap().unwrap().names().count(),
        3
    );
}
