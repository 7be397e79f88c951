#define PAL
#if PAL && !NTSC
#import "part"
#endif
.file [name="%o.prg", segments="Code,Data", modify="BasicUpstart", _start=start, allowOverlap]
.disk [filename="a.d64"] { [name="A", type="prg<", segments="Data"] }
.segmentdef Data [startAfter="Code", align=4, min=0, max=$fff, fill]
.struct P {x, y}
.enum {A, B=5}
.function f(n) { .return n < 2 ? n : f(n-1) + 1 }
.macro M(n) { l: .byte n; .if (n > 0) { M(n-1) } else nop }
.pseudocommand mov a : b { lda a; sta CmdArgument(b.getType(), b.getValue()) }
.define t { .var t = Hashtable().put("k", List().add(1, P(2, 3))) }
.segment Code [start=$810] "Main"
start: { !: lda v:#<late; bne !-; stx.zp z,y }
m: M(f(3))
r: .for (var i = 0; i < 2; i++) { q: mov #i : ($fb),y }
.pseudopc $80 { .word *, r[1].q, m.l, start.v }
.encoding "petscii_mixed"
.text @"a\$ff" + toHexString(late, 4) + t.get("k").get(1).x
h: .lohifill 2, (RotationMatrix(1, 2, 3) * Vector(i, 1, 2)).getX() /* a
remark */
.namespace n { .assert "a", { nop }, { rts }; .asserterror "b", 1 / false }
.segment Data
.fill 2, [i, LoadBinary("part", "A=1").getA(i)]
.segmentout [segments="Code"]
.zp { .label z = 2 }
.label late = 7
