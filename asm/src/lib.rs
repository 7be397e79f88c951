//! The assembler: one engine, three dialects and the file formats.
