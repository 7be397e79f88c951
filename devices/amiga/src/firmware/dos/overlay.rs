//! Loads a program. One with an overlay table is given its own file, to read the rest from.

use trap15_asm::format::hunk::Executable;

use super::{Dos, Kind, Object};
use crate::firmware::heap::Heap;
use crate::firmware::loader::Loaded;
use crate::memory::AmigaMemory;

/// In the first hunk: the file, the overlay table and the table of hunks.
const HEADER_FIELDS: u32 = 8;

const FH_TYPE: u32 = 8;
const FH_ARGUMENT: u32 = 36;
const FH_SIZEOF: u32 = 44;
const MP_FLAGS: u32 = 14;
const MP_SIZEOF: u32 = 36;
/// With no routine to call, this action makes the ROM serve a packet at once.
const PA_CALL: u8 = 3;

impl Dos {
    pub fn load_program(
        &mut self,
        executable: &Executable,
        heap: &mut Heap,
        memory: &mut AmigaMemory,
    ) -> Result<Loaded, String> {
        let mut loaded = Loaded::executable(executable, heap, memory)?;
        let Some(overlay) = &executable.overlay else { return Ok(loaded) };
        let hunks =
            (0..loaded.sections.len()).flat_map(|index| loaded.hunk_pointer(index).to_be_bytes());
        let tables = Vec::from_iter(overlay.table.iter().copied().chain(hunks));
        let size = FH_SIZEOF + MP_SIZEOF + tables.len() as u32;
        let Some(file) = heap.allocate_zeros(size, 0, memory) else {
            loaded.unload(heap);
            return Err("it leaves no memory free".into());
        };
        let (handle, port, table) = (file / 4, file + FH_SIZEOF, file + FH_SIZEOF + MP_SIZEOF);
        memory.set_long(file + FH_TYPE, port);
        memory.set_long(file + FH_ARGUMENT, handle);
        memory.write(port + MP_FLAGS, &[PA_CALL]);
        memory.write(table, &tables);
        let fields = [handle, table, (table + overlay.table.len() as u32) / 4];
        memory.write(loaded.start + HEADER_FIELDS, fields.map(u32::to_be_bytes).as_flattened());

        // Only the last such file stays open, as each is part of every snapshot.
        self.objects.retain(|_, object| object.kind != Kind::OwnFile);
        self.own_file = overlay.file.clone();
        let (size, position) = (overlay.file.len() as u32, overlay.position as u32);
        self.objects
            .insert(handle, Object { kind: Kind::OwnFile, size, position, ..Object::default() });
        Ok(loaded)
    }
}
