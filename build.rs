use std::path::{Path, PathBuf};
use std::{env, fs};

/// Larger pictures are screenshots of the program, which its manual can do without.
const LARGEST_PICTURE: u64 = 48 << 10;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    list_manual();

    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "windows" && target("ENV") == "msvc" {
        // Windows gives the main thread 1 MB of stack, where other systems give it 8.
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
        let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/windows.manifest");
        println!("cargo::rerun-if-changed={manifest}");
        println!("cargo::rustc-link-arg-bins=/MANIFEST:EMBED");
        println!("cargo::rustc-link-arg-bins=/MANIFESTINPUT:{manifest}");
    }
}

/// Writes the list of the files that the IDE's manual holds, so that a new page needs no code.
fn list_manual() {
    println!("cargo::rerun-if-changed=docs");
    let mut names = vec![("CHANGELOG.md".to_owned(), "")];
    for folder in ["", "images/"] {
        for entry in fs::read_dir(Path::new("docs").join(folder)).into_iter().flatten().flatten() {
            let name = format!("{folder}{}", entry.file_name().display());
            let is_small = entry.metadata().is_ok_and(|file| file.len() <= LARGEST_PICTURE);
            if name.ends_with(".md") || name.ends_with(".png") && is_small {
                names.push((name, "docs/"));
            }
        }
    }
    names.sort();
    let entry = |(name, folder): &(String, &str)| {
        let path = format!("/{folder}{name}");
        format!("({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let list = format!("&[{}]", names.iter().map(entry).collect::<String>());
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("manual.rs");
    fs::write(output, list).expect("the build folder can be written");
}
