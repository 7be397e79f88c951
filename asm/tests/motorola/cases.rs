//! Whole programs, against what the reference assemblers made of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::WINDOWS_1252;
use trap15_asm::format::{binary, hunk, srecord};
use trap15_asm::{Dialect, FileError, Files, Layout, Options, Program, Text, assemble};

struct Disk;

impl Files for Disk {
    fn locate(&self, folder: &Path, name: &str) -> Result<PathBuf, FileError> {
        let mut names = [name.to_owned(), name.to_lowercase()].into_iter();
        names.find_map(|name| folder.join(name).canonicalize().ok()).ok_or(FileError::NotFound)
    }

    fn text(&self, path: &Path) -> Result<Text, FileError> {
        Ok(Text { text: WINDOWS_1252.decode(&self.bytes(path)?).0.into(), encoding: WINDOWS_1252 })
    }

    fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, FileError> {
        std::fs::read(path).map(Arc::from).map_err(|_| FileError::NotFound)
    }
}

fn cases(folder: &str) -> PathBuf {
    Path::new(&std::env::var_os("TRAP15_SHARED").unwrap()).join("cases").join(folder)
}

/// The 64 KB pages of memory that differ from `$FF`.
fn memory(program: &Program) -> Vec<(u64, Vec<u8>)> {
    let pages = program
        .segments()
        .iter()
        .flat_map(|segment| u64::from(segment.address) >> 16..=segment.end() >> 16);
    let image =
        |page: u64| binary::image(program.segments(), page << 16..(page + 1) << 16, 0xFF).unwrap();
    let pages: std::collections::BTreeSet<_> = pages.collect();
    pages
        .into_iter()
        .map(|page| (page, image(page)))
        .filter(|(_, bytes)| bytes.iter().any(|&byte| byte != 0xFF))
        .collect()
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn easy68k_cases_load_as_their_s_records_do() {
    let paths = std::fs::read_dir(cases("easy68k-asm")).unwrap().map(|entry| entry.unwrap().path());
    let sources: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "X68")).collect();
    assert!(sources.len() >= 26);
    for source in sources {
        let built = assemble(&source, &Options::new(Dialect::Easy68k), &Disk);
        assert!(!built.has_errors(), "{}", built.report());
        let ours = srecord::read(&srecord::write(&built.program)).unwrap();
        let theirs = srecord::read(&std::fs::read(source.with_extension("S68")).unwrap()).unwrap();
        assert!(memory(&ours) == memory(&theirs), "{}", source.display());
        assert_eq!(
            (ours.start, ours.memory_map),
            (theirs.start, theirs.memory_map),
            "{}",
            source.display()
        );
    }
}

#[test]
#[ignore = "needs TRAP15_SHARED"]
fn amiga_programs_give_the_executables_that_vasm_does() {
    let options = Options { layout: Layout::Relocatable, ..Options::new(Dialect::Devpac) };
    for program in ["game-loop", "collect"] {
        let source = cases("seeds/amiga").join(program).join("demo.asm");
        let built = assemble(&source, &options, &Disk);
        assert_eq!(built.report(), "");
        let expected = std::fs::read(source.with_extension("exe")).unwrap();
        assert!(hunk::write(built.program.sections()) == expected, "{program}");
    }
}
