//! What converting assets adds to the loop of editing and running.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use trap15::native::disk;
use trap15_assets::{Picture, colour, encode_png};
use trap15_project::{BuildOptions, Project, Settings};

use crate::debugger::{milliseconds, patch_delay};
use crate::measure::own_seconds;
use crate::table::Table;

const PICTURES: usize = 40;

/// Shows five interleaved planes for ever.
const SHOW: &str = "
        lea     $dff000,a5
        move.w  #$7fff,$9a(a5)
        move.l  #copper,$80(a5)
        move.l  #$2c812cc1,$8e(a5)
        move.l  #$003800d0,$92(a5)
        move.l  #$00a000a0,$108(a5)
        move.w  #$8380,$96(a5)
frame:  cmp.b   #10,6(a5)
        bne.s   frame
        btst    #0,5(a5)
        bne.s   frame
        lea     picture,a0
        lea     $e0(a5),a1
        moveq   #4,d0
plane:  move.l  a0,(a1)+
        lea     40(a0),a0
        dbra    d0,plane
        bra.s   frame
        section art,data_c
copper: incbin  \"0.raw.copper\"
        dc.l    $01005200,$fffffffe
picture: incbin \"0.raw\"
";

/// 320 by 256 in 32 colours, every pixel of which differs from seed to seed.
fn picture(seed: usize) -> Result<Vec<u8>> {
    let mut rng = fastrand::Rng::with_seed(seed as u64);
    let palette = (0..32).map(|_| colour::from_amiga(rng.u16(..))).collect();
    let indices = (0..320 * 256).map(|_| rng.u8(..32)).collect();
    encode_png(&Picture::indexed(320, 256, indices, palette))
}

fn write_project(folder: &Path, pictures: usize, source: &str) -> Result<()> {
    let mut rules = String::new();
    for number in 0..pictures {
        fs::write(folder.join(format!("{number}.png")), picture(number)?)?;
        rules += &format!(
            "[[asset]]\nname = '{number}.raw'\nfrom = '{number}.png'\nto = 'amiga-planes'\ninterleaved = true\n"
        );
    }
    fs::write(folder.join("trap15.toml"), rules)?;
    Ok(fs::write(folder.join("main.s"), source)?)
}

fn rebuild_seconds(pictures: usize, source: &str) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    write_project(folder.path(), pictures, source)?;
    let project = Project::open(&disk(), &folder.path().join("main.s"), &Settings::default())?;
    own_seconds(|| {
        ensure!(!project.build(&BuildOptions::default())?.has_errors(), "it does not build");
        Ok(())
    })
}

pub fn row(table: &mut Table) -> Result<()> {
    let folder = tempfile::tempdir()?;
    write_project(folder.path(), 1, SHOW)?;
    let pictures = (1..=5).map(picture).collect::<Result<Vec<_>>>()?;
    let main = folder.path().join("main.s").canonicalize()?;
    let delay = patch_delay(&main, &main.with_file_name("0.png"), &pictures)?;
    milliseconds(table, "From saving a 320x256 picture to the patched game", delay, Some(100));

    let added = rebuild_seconds(PICTURES, " include assets.i\n rts")? - rebuild_seconds(0, " rts")?;
    let work = format!("What {PICTURES} such pictures add to a rebuild while they are unchanged");
    milliseconds(table, &work, Duration::from_secs_f64(added.max(0.0)), Some(5));
    Ok(())
}
