//! Random programs that are valid.

use fastrand::Rng;
use trap15_asm::{Dialect, Options};

use crate::{build, build_with, prg};

const MATHS: [&str; 12] = [
    "abs(#)",
    "floor(#)",
    "ceil(#)",
    "round(#)",
    "signum(#)",
    "sqrt(abs(#))",
    "(100*sin(#))",
    "(127.5*cos(toRadians(#)))",
    "(50*atan(#))",
    "(9*log(1+abs(#)))",
    "twice(#)",
    "steps(#)",
];
const PRELUDE: &str = r#".encoding "screencode_mixed"
.function twice(n) { .return n + n }
.struct Pair {a, b}
.enum {FIRST, SECOND = 40, THIRD}
.macro Pause(n) {
  ldx count: #n
again: dex
  bne again
}
.pseudocommand copy from : to {
  lda from
  .if (to.getType() != AT_NONE) sta to
}
.function steps(n) {
  .var count = 0
  .for (var rest = n & 63; rest > 0; rest -= 5) .eval count++
  .return count
}
.var v = 3
.var list = List().add(4, 1.5, 300)
.var table = Hashtable().put("k", 1)
.var pair = Pair(1, 2)
!: nop
"#;
const CODA: &str =
    "!: rts\nlast: { nop; inner: rts }\n.label late = 7\n.zp { .label marked = 9 }\n";

struct Writer {
    random: Rng,
    /// The numbers that can be named here and are known in the first pass.
    known: Vec<String>,
    names: u32,
    in_pseudo_pc: bool,
    /// The current statement uses labels further on.
    is_late: bool,
}

pub fn program(seed: u64) -> String {
    let known = ["v", "THIRD", "pair.a", "list.get(1)", "list.size()", "RED", "LDA_IMM", "PI"];
    let known = known.map(String::from).to_vec();
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        known,
        names: 0,
        in_pseudo_pc: false,
        is_late: false,
    };
    format!("{PRELUDE}{}{CODA}", writer.statements(14, 3))
}

impl Writer {
    fn one_of<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("s{}", self.names)
    }

    /// A number that is known in the first pass.
    fn number(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 5 } else { 14 }) {
            0 => self.random.u32(..300).to_string(),
            1 => format!("${:x}", self.random.u16(..)),
            2 => format!("{}.{}", self.random.u32(..20), self.random.u32(..100)),
            3 | 4 => self.known[self.random.usize(..self.known.len())].clone(),
            5..=7 => {
                let operator = self.one_of(&["+", "-", "*", "&", "|", "^", "+", "-"]);
                format!("{} {operator} {}", self.number(depth - 1), self.number(depth - 1))
            }
            8 => {
                let (operator, by) = (self.one_of(&["/", "<<", ">>"]), self.random.u32(1..9));
                format!("({} {operator} {by})", self.number(depth - 1))
            }
            9 => format!("({} {})", self.one_of(&["-", "<", ">"]), self.number(depth - 1)),
            10 => self.one_of(&MATHS).replace('#', &self.number(depth - 1)),
            11 => {
                let function = self.one_of(&["min", "max", "hypot", "mod"]);
                format!("{function}({}, {})", self.number(depth - 1), self.random.u32(1..99))
            }
            12 => {
                let condition = self.condition(depth - 1);
                format!("({condition} ? {} : {})", self.number(depth - 1), self.number(depth - 1))
            }
            _ => format!("({} + 0)", self.one_of(&["'a'", "'Z'", "'['", "\"Hi\".charAt(1)", "*"])),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 1 } else { 4 }) {
            0 | 1 => {
                let operator = self.one_of(&["<", "<=", ">", ">=", "==", "!="]);
                format!("({}) {operator} ({})", self.number(depth), self.number(depth))
            }
            2 => format!("!({})", self.condition(depth - 1)),
            _ => {
                let operator = self.one_of(&["&&", "||"]);
                format!("{} {operator} {}", self.condition(depth - 1), self.condition(depth - 1))
            }
        }
    }

    /// A number that may depend on labels further on.
    fn value(&mut self) -> String {
        let label = self.one_of(&["last", "last.inner", "late", "marked", "!+", "!-"]);
        // Kick Assembler refuses to carry a list or a structure into a later pass.
        let plain = self.one_of(&["v", "THIRD", "1", "$100", "2.5"]);
        match if self.is_late { self.random.u32(..3) } else { 3 } {
            0 => label.to_owned(),
            1 => format!("{label} {} {plain}", self.one_of(&["+", "-", "|"])),
            2 => format!("{plain} + {label}"),
            _ => format!("0 + {}", self.number(3)),
        }
    }

    fn operand(&mut self, forms: &[&str]) -> String {
        self.one_of(forms).replace('@', &self.value())
    }

    fn statements(&mut self, most: u32, depth: u32) -> String {
        let known = self.known.len();
        let count = self.random.u32(1..=most);
        let statements = (0..count).map(|_| self.statement(depth) + "\n").collect();
        self.known.truncate(known);
        statements
    }

    fn statement(&mut self, depth: u32) -> String {
        const READS: [&str; 9] =
            ["#@", "#<@", "#>@", "@", "@,x", "@,y", "(@),y", "(marked,x)", "[@]"];
        self.is_late = self.random.bool();
        match self.random.u32(..if depth == 0 { 16 } else { 22 }) {
            0..=2 => {
                format!("{} {}", self.one_of(&["lda", "adc", "cmp", "eor"]), self.operand(&READS))
            }
            3 => self.operand(&[
                "inc @",
                "sta.abs @,x",
                "ldx.zp @",
                "jmp (@)",
                "lax @,y",
                "!: ror @",
            ]),
            4 | 5 => {
                let directive = self.one_of(&[".byte", ".word", ".dword"]);
                format!("{directive} {}, {}", self.value(), self.value())
            }
            6 => {
                let (directive, count) =
                    (self.one_of(&[".fill", ".fillword", ".lohifill"]), self.random.u32(..5));
                self.known.push("i".into());
                let value = self.value();
                self.known.pop();
                format!("{directive} {count}, {value}")
            }
            7 => {
                let (name, value) = (self.name(), self.number(2));
                self.known.push(name.clone());
                format!("{} {name} = {value}", self.one_of(&[".var", ".const"]))
            }
            8 => {
                let change = self.one_of(&[
                    "v = #",
                    "v += #",
                    "pair.a -= #",
                    "list.set(1, #)",
                    "list.add(#)",
                ]);
                format!(
                    ".eval {}",
                    change.replace('#', &format!("mod({}, 999) / 4", self.number(2)))
                )
            }
            9 => {
                let form = self.one_of(&[
                    "toHexString(#, 3)",
                    "toIntString(#)",
                    "(#)/8",
                    "toBinaryString(#)",
                ]);
                let number = format!("round({}) & $fffff", self.number(2));
                format!(".text \"aZ@ \" + {}", form.replace('#', &number))
            }
            10 => {
                let name =
                    self.one_of(&["ascii", "petscii_mixed", "petscii_upper", "screencode_upper"]);
                format!(".encoding \"{name}\"")
            }
            11 => format!("copy {} : {}", self.operand(&READS), self.operand(&["@", "@,x", ""])),
            12 => {
                let name = self.name();
                format!("sta {name}.count\n{name}: Pause({})", self.value())
            }
            13 => format!(".align {}", self.random.u32(1..9)),
            14 => format!(
                ".eval table.put(<{}, 1)\n.fill table.keys().size(), table.keys().get(i).charAt(0)",
                self.number(1)
            ),
            15 => {
                let name = self.name();
                self.known.push(name.clone());
                format!("{name}: bne {name}")
            }
            16 | 17 => {
                let (condition, yes) = (self.condition(1), self.statements(3, depth - 1));
                format!(
                    ".if ({condition}) {{\n{yes}}} else {{\n{}}}",
                    self.statements(2, depth - 1)
                )
            }
            18 | 19 => {
                let (name, count) = (self.name(), self.random.u32(..4));
                self.known.push(name.clone());
                let body = self.statements(3, depth - 1);
                self.known.pop();
                format!(".for (var {name} = 0; {name} < {count}; {name}++) {{\n{body}}}")
            }
            20 if !self.in_pseudo_pc => {
                self.in_pseudo_pc = true;
                let (address, body) = (self.random.u32(..600), self.statements(3, depth - 1));
                self.in_pseudo_pc = false;
                format!(".pseudopc {address} {{\n{body}}}")
            }
            _ => format!("{{\n{}}}", self.statements(4, depth - 1)),
        }
    }
}

#[test]
fn a_listing_and_cross_references_change_no_byte() {
    let options = Options { listing: true, cross_references: true, ..Options::new(Dialect::Kick) };
    for seed in 0..200 {
        let source = program(seed);
        assert_eq!(prg(&build(&source)), prg(&build_with(&source, &options)), "{source}");
    }
}
