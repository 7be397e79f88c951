//! Comparisons with programs and files that the user gives.
#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "a peer is outside")]

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use fastrand::Rng;
use trap15_assets::{Asset, Brush, Drawing, Gamut, Shape, encode_png};

use crate::{convert, noise};

/// `TRAP15_AMIGECONV` is the command.
#[test]
#[ignore = "needs amigeconv"]
fn given_peer_amigeconv_writes_the_same_bytes() {
    let (peer, folder) = (std::env::var("TRAP15_AMIGECONV").unwrap(), tempfile::tempdir().unwrap());
    let (input, output) = (folder.path().join("in.png"), folder.path().join("out"));
    let mut rng = Rng::with_seed(4);
    for (planes, arguments, kind, options) in [
        (1..=8, "-f bitplane", "amiga-planes", ""),
        (1..=8, "-f bitplane -l", "amiga-planes", "interleaved = true"),
        (1..=5, "-f bitplane -d 5", "amiga-planes", "planes = 5"),
        (1..=8, "-m -f bitplane", "amiga-mask", ""),
        (1..=8, "-m -f bitplane -l", "amiga-mask", "interleaved = true"),
        (1..=8, "--mask=inverted -f bitplane", "amiga-mask", "inverted = true"),
        (1..=8, "-f palette -p pal4", "amiga-palette", ""),
        (1..=8, "-f palette -p pal4 -n", "amiga-palette", "truncate = true"),
        (1..=8, "-f palette -p pal4 -c 16", "amiga-palette", "colours = 16"),
        (1..=5, "-f palette -p pal4 -x", "amiga-copper", ""),
        (2..=2, "-f sprite -w 16", "amiga-sprite", ""),
        (2..=2, "-f sprite -w 16 -t", "amiga-sprite", "control-words = true"),
        (4..=4, "-f sprite -w 16 -a", "amiga-sprite", "attached = true"),
        (4..=4, "-f sprite -w 16 -a -t", "amiga-sprite", "attached = true; control-words = true"),
    ] {
        for planes in planes {
            let width = rng.usize(1..5) * if kind == "amiga-sprite" { 16 } else { 8 };
            let picture = noise(&mut rng, width, 9, planes);
            std::fs::write(&input, encode_png(&picture).unwrap()).unwrap();
            let run =
                Command::new(&peer).args(arguments.split(' ')).args([&input, &output]).output();
            assert!(run.unwrap().status.success(), "{arguments}");
            let ours = convert(&picture, kind, options).unwrap().bytes;
            assert_eq!(*ours, std::fs::read(&output).unwrap(), "{arguments} with {planes} planes");
        }
    }
}

/// `TRAP15_ART` is a folder of files that artists saved. Those that are refused are listed.
#[test]
#[ignore = "needs a folder of pictures"]
fn given_peer_files_that_can_be_painted_on_can_be_saved() {
    fn visit(path: &Path, saved: &mut usize) {
        if let Ok(entries) = path.read_dir() {
            return entries.for_each(|entry| visit(&entry.unwrap().path(), saved));
        }
        let name = path.to_string_lossy();
        let read = |name: &str| std::fs::read(name).map(Arc::from).map_err(|why| why.to_string());
        let opened = match Asset::is_named(&name).then(|| Asset::read(&name, None, &read)) {
            Some(Ok(Asset::Art(art))) => Drawing::new(&name, read(&name).unwrap(), art.into()),
            Some(Err(why)) => return println!("{name} was not read: {why:#}"),
            _ => return,
        };
        let Ok(mut drawing) = opened else { return };
        let (ink, within) = (drawing.eraser(Gamut::TwelveBit), drawing.art().area());
        let ink = if within.width == 24 {
            ink
        } else {
            drawing.ink_at([within.width / 2, within.height / 2])
        };
        drawing.paint(Shape::Box, [0, 0], [15, 7], Brush { ink, is_wide: false, within });
        drawing.to_file().unwrap_or_else(|why| panic!("{name}: {why:#}"));
        *saved += usize::from(drawing.is_modified());
    }
    let mut saved = 0;
    visit(Path::new(&std::env::var("TRAP15_ART").unwrap()), &mut saved);
    println!("{saved} were changed and saved");
    assert!(saved > 0);
}
