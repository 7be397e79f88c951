//! A small program for each instruction, for a reader to run or step through.

const M68000: &str = include_str!("m68000.txt");
const MOS6510: &str = include_str!("mos6510.txt");

/// As wide as the column that the mnemonic fills.
const MNEMONIC: &str = "???????";

/// For each condition, a byte for which it holds after `CMP.B #5`, and one for which it fails.
const COMPARED_BYTES: [(&str, i16, i16); 16] = [
    ("eq", 5, 3),
    ("ne", 3, 5),
    ("gt", 9, -9),
    ("ge", 5, -9),
    ("lt", -9, 9),
    ("le", 5, 9),
    ("hi", 200, 5),
    ("hs", 200, 3),
    ("lo", 3, 200),
    ("ls", 5, 200),
    ("cc", 9, 3),
    ("cs", 3, 9),
    ("pl", 9, 3),
    ("mi", 3, 9),
    ("vc", 9, -126),
    ("vs", -126, 9),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExampleProgram {
    /// Its extension chooses the dialect and the machine.
    pub file_name: String,
    pub source: String,
}

fn lines_for(file: &'static str, name: &str) -> Option<&'static str> {
    let mut entries = file.split("\n== ").skip(1).filter_map(|entry| entry.split_once('\n'));
    entries.find(|(names, _)| names.split(' ').any(|own| own == name)).map(|(_, lines)| lines)
}

pub(super) fn m68000(mnemonic: &str) -> Option<ExampleProgram> {
    let name = mnemonic.to_ascii_lowercase();
    let conditional = || {
        COMPARED_BYTES.iter().find_map(|(condition, holds, fails)| {
            let lines = lines_for(M68000, &format!("{}*", name.strip_suffix(condition)?))?;
            Some(
                lines.replace("{holds}", &holds.to_string()).replace("{fails}", &fails.to_string()),
            )
        })
    };
    let lines = lines_for(M68000, &name).map(String::from).or_else(conditional)?;
    let lines = lines.replace(MNEMONIC, &format!("{:1$}", name.to_uppercase(), MNEMONIC.len()));
    let source = format!("        ORG     $1000\nstart\n{lines}        END     start\n");
    Some(ExampleProgram { file_name: format!("{name}.X68"), source })
}

pub(super) fn mos6510(name: &str, is_documented: bool) -> Option<ExampleProgram> {
    let processor = if is_documented { "" } else { "        !cpu 6510\n" };
    let source = format!("{processor}        * = $c000\nstart\n{}", lines_for(MOS6510, name)?);
    Some(ExampleProgram { file_name: format!("{name}.a"), source })
}
