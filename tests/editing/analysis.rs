//! Questions about a source, asked at the place that `‸` marks in one of its lines.

use trap15_analysis::{Analysis, Cursor, OutlineSubject, RenameError, rename};
use trap15_asm::{FileId, Line, Span};
use trap15_project::{Build, BuildOptions, Project, Settings};

use crate::Folder;
use trap15::native::disk;

const EASY68K: &str = "PRINT   EQU     14              the task
        ORG     $1000
*-----------------
* Says hello.
* Uses A1.
*-----------------
greet   LEA     text,A1
        MOVE.B  #PRINT,D0
        MOVEQ   #1,D1
        TRAP    #15
.loop   DBRA    D1,.loop
        BSR     other
        TRAP    #15
other   MOVE.W  text.L,D2
.loop   BNE.S   .loop
.done   twice   NOP
        IFNE    0
        JMP     Other
        ENDC
text    DC.B    'other',0       other words
        END     greet
";

const ACME: &str = "border = $d020 ; the frame's colour
!macro flash .times {
    !for .i, 1, .times {
        inc border
        nop
    }
}
* = $1000
start +flash 3
!zone draw
.x  lda $d012,x
go  bne .x
!pseudopc $c000 {
    sta border
}
";

pub struct Source {
    pub build: Build,
    _folder: Folder,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        let folder = Folder::with(&[(name, text)]);
        let project = Project::open(&disk(), &folder.path(name), &Settings::default()).unwrap();
        let options = BuildOptions { cross_references: true, ..BuildOptions::default() };
        let build = project.build(&options).unwrap();
        assert!(!build.assembly.has_errors(), "{}", build.assembly.report());
        Self { build, _folder: folder }
    }

    fn easy68k() -> Self {
        Self::new("main.X68", &format!("twice MACRO\n \\1\n \\1\n ENDM\n{EASY68K}"))
    }

    /// Asks on the first line that has the marked text in it.
    fn ask<T>(&self, marked: &str, question: impl FnOnce(Analysis, &Cursor) -> T) -> T {
        let (part, offset) = (marked.replace('‸', ""), marked.find('‸').unwrap());
        let mut lines = self.build.assembly.files[0].text.lines().zip(1..);
        let (text, line) = lines.find(|(text, _)| text.contains(&part)).unwrap();
        let (path, column) = (&self.build.project.main, text.find(&part).unwrap() + offset);
        question(Analysis::of(&self.build), &Cursor { path, line, text, column })
    }

    pub fn hover(&self, marked: &str) -> String {
        self.ask(marked, |analysis, cursor| {
            format!("{:?}", analysis.hover(cursor).map(|it| it.topic))
        })
    }

    /// Completes `text`, as if it had just been typed on `line`.
    fn complete(&self, line: u32, text: &str) -> Vec<String> {
        let cursor = Cursor { path: &self.build.project.main, line, text, column: text.len() };
        Analysis::of(&self.build)
            .complete(&cursor)
            .items
            .into_iter()
            .map(|item| item.text)
            .collect()
    }

    fn rename(&self, marked: &str, name: &str) -> Result<Vec<u32>, RenameError> {
        self.ask(marked, |_, cursor| rename(&self.build, cursor, name).map(lines))
    }
}

fn lines(spans: Vec<Span>) -> Vec<u32> {
    spans.iter().map(|span| span.line.number).collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn hover_explains_instructions_directives_and_symbols() {
    let source = Source::easy68k();
    assert_has(
        &source.hover("MOVE‸Q"),
        &["small constant", "X kept", "2 bytes, 4 cycles", "#value"],
    );
    assert_has(&source.hover("B‸NE.S"), &["Branch if not equal", "Z clear", "8 to 10 cycles"]);
    assert_has(&source.hover("D‸C.B"), &["Store values", "6 bytes"]);
    assert_has(
        &source.hover("END     gr‸eet"),
        &["$1000", "Says hello.\\nUses A1.\"", "main.X68:11"],
    );
    assert_eq!(source.hover("ot‸her words"), "None");

    let source = Source::new("main.a", ACME);
    assert_has(&source.hover("inc bor‸der"), &["$D020", "the frame's colour"]);
    assert_has(&source.hover("l‸da"), &["Load A", "3 bytes, 4 to 5 cycles", "(zp),y"]);
    assert_has(&source.hover("s‸ta border"), &["\"3 bytes, 4 cycles"]);
    assert_has(&source.hover("!zo‸ne"), &["scope"]);
    assert_has(&source.hover("$d0‸12").to_lowercase(), &["raster", "at $d012"]);
}

#[test]
fn a_custom_register_is_known_by_its_address_or_by_its_name_and_offset() {
    let text = " include hardware/custom.i\n section code,code\nLINES = $96\n move.w #LINES,dmacon(a5)\n clr.w $dff180\n";
    let source = Source::new("main.s", text);
    assert_has(&source.hover("dma‸con("), &["DMACON at $DFF096"]);
    assert_has(&source.hover("$dff‸180"), &["COLOR00"]);
    assert!(!source.hover("#LI‸NES").contains("at $DFF096"));
    assert!(matches!(source.rename("dma‸con(", "dma"), Err(RenameError::Foreign(_))));
}

#[test]
fn a_trap_is_explained_by_the_load_of_d0_before_it_and_not_across_a_call() {
    let source = Source::easy68k();
    assert_has(&source.hover("TR‸AP"), &["task 14"]);
    assert_has(&source.hover("#PRI‸NT"), &["14 = $E", "the task", "task 14"]);
    assert!(!source.hover("#‸1,D1").contains("task"));
    let (path, text) = (&source.build.project.main, "        TRAP    #15");
    let hover = Analysis::of(&source.build).hover(&Cursor { path, line: 17, text, column: 9 });
    assert_eq!(hover.unwrap().topic.title, "TRAP: Call the system");
}

#[test]
fn a_line_in_a_loop_costs_one_round_and_a_macro_call_all_of_them() {
    let source = Source::new("main.a", ACME);
    let cost = |number| {
        let cost = Analysis::of(&source.build).cost(Line { file: FileId::MAIN, number }).unwrap();
        (cost.length, cost.cycles.unwrap().least)
    };
    assert_eq!([cost(4), cost(9)], [(3, 6), (12, 24)]);
}

#[test]
fn names_lead_to_the_definition_in_their_own_scope() {
    let source = Source::easy68k();
    let line = |marked| source.ask(marked, |it, cursor| it.definition(cursor).unwrap().line.number);
    assert_eq!(
        [line("D1,.lo‸op"), line("BNE.S   ‸.loop"), line("text‸.L"), line("tw‸ice   NOP")],
        [15, 19, 24, 1]
    );
    let uses = source
        .ask("BSR     ot‸her", |it, cursor| it.occurrences(it.symbol_at(cursor).unwrap().0));
    assert_eq!(lines(uses), [16, 18, 22]);
}

#[test]
fn acme_names_are_found_after_escapes_and_equals_signs_and_when_spelt_like_registers() {
    let source = Source::new("main.a", "*=0\nx=1\nw=x\n!tx \"\\\"\", w\n");
    let line = |marked| source.ask(marked, |it, cursor| it.definition(cursor).unwrap().line.number);
    assert_eq!([line("w=‸x"), line(", ‸w")], [2, 3]);
}

#[test]
fn completion_suits_the_field_the_scope_and_the_case() {
    let source = Source::easy68k();
    assert_eq!(source.complete(19, " MOVE")[..3], ["MOVE", "MOVEA", "MOVEM"]);
    assert_eq!(source.complete(19, " tw"), ["twice"]);
    assert_eq!(source.complete(19, " bra ."), [".done", ".loop"]);
    assert_eq!(source.complete(15, " bra ."), [".loop"]);
    assert_eq!(source.complete(19, " lea gre"), ["greet"]);
    assert!(source.complete(19, " nop ; gre").is_empty());

    let source = Source::new("main.a", ACME);
    assert_eq!(source.complete(12, "!pse"), ["!pseudopc"]);
    assert_eq!(source.complete(12, " nop : +f"), ["flash"]);
    assert_eq!(source.complete(14, " jmp ."), [".x"]);
    assert_eq!(source.complete(12, " ld"), ["lda", "ldx", "ldy"]);
}

#[test]
fn rename_finds_every_use_and_refuses_what_would_change_the_program() {
    let source = Source::easy68k();
    assert_eq!(source.rename("BSR     ot‸her", "second"), Ok(vec![16, 18, 22]));
    assert_eq!(source.rename("D1,.lo‸op", ".done"), Ok(vec![15, 15]));
    assert!(matches!(source.rename("BNE.S   .lo‸op", ".DONE"), Err(RenameError::Clash(_))));
    assert!(matches!(source.rename("BSR     ot‸her", "Greet"), Err(RenameError::Clash(_))));
    assert!(matches!(source.rename("BSR     ot‸her", "a1"), Err(RenameError::Reserved(_))));
    assert!(matches!(source.rename("BSR     ot‸her", ".x"), Err(RenameError::Scope(_))));
    assert!(matches!(source.rename("BSR     ot‸her", "two words"), Err(RenameError::Invalid(_))));

    let pasted =
        Source::new("main.X68", "go MACRO\n BRA to_\\1\n ENDM\nto_end go end\n END to_end\n");
    assert!(matches!(pasted.rename("END to_‸end", "finish"), Err(RenameError::Breaks(_))));
    let tested = Source::new("main.a", "*=0\nslow=1\n!ifdef fast {nop}\n!by slow\n");
    assert_eq!(tested.rename("!by sl‸ow", "fast"), Err(RenameError::Changes));
    assert_eq!(Source::new("main.a", ACME).rename("+fl‸ash", "blink"), Ok(vec![2, 9]));
}

#[test]
fn the_outline_nests_local_labels() {
    let source = Source::easy68k();
    let outline = Analysis::of(&source.build).outline(&source.build.project.main);
    let items = outline.iter().map(|it| (&*it.symbol.name, it.last_line, it.children.len()));
    let expected =
        [("twice", 4, 0), ("PRINT", 5, 0), ("greet", 17, 1), ("other", 23, 2), ("text", 25, 0)];
    assert_eq!(items.collect::<Vec<_>>(), expected);
}

#[test]
fn the_outline_follows_nested_scopes() {
    let text = ".namespace game {\nplayer: {\n.const N = 1\nmove: {\nloop: rts\n}\ndraw: rts\n}\n}\nmain: rts\n";
    let source = Source::new("main.kick", text);
    assert_eq!(
        outline_rows(&source.build),
        ["game", " player", "  move", "   loop", "  draw", "main"]
    );
}

/// The rows of the main file, indented by their depth.
fn outline_rows(build: &Build) -> Vec<String> {
    let rows = Analysis::of(build).outline_rows(&build.project.main).into_iter();
    let name = |subject| match subject {
        OutlineSubject::Symbol(symbol) => symbol.written_name(),
        OutlineSubject::Part(file) => {
            build.source_file(file).path.file_name().unwrap().to_str().unwrap()
        }
    };
    rows.map(|row| " ".repeat(row.depth) + name(row.subject)).collect()
}

#[test]
fn the_outline_has_the_parts_that_a_file_imports() {
    let main =
        "GAME: {\n#import \"ship.kick\"\n/*\n#import \"ship.kick\"\n*/\nstart: jmp SHIP.move\n}\n";
    let folder = Folder::with(&[("main.kick", main), ("ship.kick", "SHIP: {\nmove: rts\n}\n")]);
    let project = Project::open(&disk(), &folder.path("main.kick"), &Settings::default()).unwrap();
    let build = project.build(&BuildOptions { cross_references: true, ..<_>::default() }).unwrap();
    assert_eq!(outline_rows(&build), ["GAME", " ship.kick", " start"]);
}

#[test]
fn a_binary_number_is_read_with_the_signs_of_its_dialect() {
    let number = |dialect: trap15_asm::Dialect, text| dialect.description().number(text);
    assert_eq!(number(trap15_asm::Dialect::Acme, "%..##"), Some(3));
    assert_eq!(number(trap15_asm::Dialect::Kick, "%..##"), None);
    assert_eq!(number(trap15_asm::Dialect::Kick, "%11"), Some(3));
}

#[test]
fn no_line_or_column_makes_a_question_panic() {
    let pieces = [
        " ", "\t", "é", "😀", ".", "+", "!", "'", "\"", "#", "$", "%", ";", ":", "greet", ".loop",
        "lda", "move.w", "include", "1",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for source in [Source::easy68k(), Source::new("main.a", ACME)] {
        let analysis = Analysis::of(&source.build);
        for _ in 0..1500 {
            let text: String =
                (0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let (line, column) = (rng.u32(..40), rng.usize(..text.len() + 3));
            let cursor = Cursor { path: &source.build.project.main, line, text: &text, column };
            analysis.definition(&cursor);
            let hovered = analysis.hover(&cursor).map_or(0..0, |hover| hover.bytes);
            assert!(
                text.get(hovered).is_some()
                    && text.get(analysis.complete(&cursor).replaces).is_some()
            );
        }
    }
}
