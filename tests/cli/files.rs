//! Files as people really save them.

use crate::Folder;

type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;

#[test]
fn every_encoding_and_line_end_prints_what_the_editor_shows() {
    let source = " org $1000\nstart lea text,a1\n moveq #14,d0\n trap #15\n simhalt\n include \"MY DATA\\Text.INC\"\n end start\n*~Font name~Courier New~\n";
    let text = "text dc.b 'Año café',0";
    let windows = |text: &str| text.replace('\n', "\r\n");
    let marked = |text: &str| format!("\u{FEFF}{}", windows(text));
    let encodings: [Encode; 6] = [
        &|text| text.into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| marked(text).into(),
        &|text| encoding_rs::WINDOWS_1252.encode(&windows(text)).0.into(),
        &|text| marked(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        &|text| marked(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::with(&[]);
        folder.write("Main.x68", encode(source));
        folder.write("My Data/text.inc", encode(text));
        assert_eq!(folder.ok("run Main.x68"), "Año café");
    }
}

#[test]
#[cfg(unix)]
fn an_endless_device_is_refused_as_an_include() {
    let folder = Folder::with(&[("p.X68", " org $1000\n incbin '/dev/zero'\n end $1000\n")]);
    folder.fails("build p.X68", 1, &["not an ordinary file"]);
}
