//! A C64 program as a cartridge.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trap15_asm::cartridge::{CartridgeType, crt_file};
use trap15_asm::format::binary;
use trap15_asm::format::crt::{Cartridge, ERASED, Hardware, Mode};
use trap15_asm::format::prg::Prg;
use trap15_asm::{Dialect, MemoryFiles, Options, Program, Segment};

use crate::{Build, Export, Format, Project};

const LOADER: &str = include_str!("cartridge_loader.a");
const LOADER_SIZE: u64 = 0x100;
/// The loader runs in the stack's page.
const LOWEST_LOAD_ADDRESS: u16 = 0x0200;

impl Project {
    pub(crate) fn cartridge_type(&self) -> CartridgeType {
        match trap15_c64::cartridge_type(&self.settings.machine) {
            // A cartridge chooses its own start.
            CartridgeType::Auto if self.settings.start.is_some() => CartridgeType::None,
            chosen => chosen,
        }
    }

    /// A raw binary as the ROM of the type of cartridge that the user has chosen.
    pub(crate) fn raw_cartridge(&self, bytes: &[u8]) -> Result<Program> {
        let program = Program::absolute(vec![Segment { address: 0, bytes: bytes.to_vec() }]);
        let cartridge = crt_file(&program, self.cartridge_type(), &self.name())
            .with_context(|| format!("cannot use {} as a cartridge", self.main.display()))?;
        Ok(Program { cartridge, ..program })
    }
}

impl Build {
    pub(crate) fn cartridge(&self) -> Result<Export> {
        let own = || {
            let mut files = self.extra_files().iter().map(|file| &file.bytes);
            files.find(|bytes| Cartridge::read(bytes).is_ok())
        };
        if let Some(file) = self.program().cartridge.as_ref().or_else(own) {
            return Ok(Export { bytes: file.clone(), ..Export::default() });
        }
        let (program, name) = (self.absolute_program()?, self.project.name());
        let laid_out = match self.project.cartridge_type() {
            CartridgeType::Auto => {
                let is_ultimax = binary::extent(program.segments()).start >= 0x8000;
                let ultimax = || crt_file(&program, CartridgeType::Ultimax, &name).ok().flatten();
                crt_file(&program, CartridgeType::Auto, &name)?
                    .or_else(|| is_ultimax.then(ultimax).flatten())
            }
            chosen => crt_file(&program, chosen, &name)?,
        };
        match laid_out {
            Some(bytes) => Ok(Export { bytes, ..Export::default() }),
            None => self.loading_cartridge(),
        }
    }

    /// One that copies the program to RAM and starts it.
    fn loading_cartridge(&self) -> Result<Export> {
        let program = Prg::read(&self.export(Format::Prg)?)?;
        ensure!(
            program.load_address >= LOWEST_LOAD_ADDRESS,
            "the program lies below ${LOWEST_LOAD_ADDRESS:04X}, where the cartridge's loader runs"
        );
        let mut rom = loader(&program, self.start_of(&program)?)?;
        rom.extend(&program.data);
        let cartridge = Cartridge::new(Hardware::MagicDesk, Mode::Rom8K, rom)?;
        let bytes = Cartridge { name: self.project.name().to_uppercase(), ..cartridge }.write();
        let left_out = |path: &Path| {
            let name = path.file_name().unwrap_or_default().display();
            format!("{name} was left out: a cartridge has no files for the program to load")
        };
        let left_out = self.shipped_paths()?.0.iter().map(|path| left_out(path)).collect();
        Ok(Export { bytes, left_out, ..Export::default() })
    }
}

fn loader(program: &Prg, start: u16) -> Result<Vec<u8>> {
    let (load, length) = (i64::from(program.load_address), program.data.len() as i64);
    let is_in_program = (load..load + length).contains(&start.into());
    let banks = trap15_c64::port_that_uncovers(start).filter(|_| is_in_program).unwrap_or(0x37);
    let defines = [
        ("LOAD", load),
        ("LENGTH", length),
        ("END", (load + length) & 0xFFFF),
        ("START", start.into()),
        ("BANKS", banks.into()),
    ];
    let defines = defines.map(|(name, value)| (name.to_owned(), value)).into();
    let options = Options { defines, bytes_only: true, ..Options::new(Dialect::Acme) };
    let files = MemoryFiles::new().with("loader.a", LOADER);
    let assembly = trap15_asm::assemble(Path::new("loader.a"), &options, &files);
    let (segments, extent) =
        (assembly.program.segments(), binary::extent(assembly.program.segments()));
    assert!(
        !assembly.has_errors() && extent.end - extent.start <= LOADER_SIZE,
        "{}",
        assembly.report()
    );
    Ok(binary::image(segments, extent.start..extent.start + LOADER_SIZE, ERASED)?)
}
