//! Sources with the bytes that ACME 0.97 makes of them.

use crate::{build, hex, prg, reference};

type Cases = &'static [(&'static str, &'static str)];

const INSTRUCTIONS: Cases = &[
    ("lda #1:LDA 2:lda 2,X:lda $300,y:lda (2 , x):lda (2),y", "a901a502b502b90003a102b102"),
    ("asl:asl 2:jmp (2):jmp 2:lda 2,y:ldx 2,y", "0a06026c02004c0200b90200b602"),
    ("lda (2)+1:lda (2)+(1),y:lda ((1)+1),y:bne (*)", "a503b90300b102d0fe"),
    ("!pseudopc 0 {bne $ffff}", "d0fd"),
    ("!cpu 6510:dop:top:nop 2:nop #1:nop:asr #1:anc #1:lax 1:jam", "800c04028001ea4b010b01a70102"),
    ("top !word top\n!cpu 6510 {top}\nlax = 1", "00100c"),
    (
        "!cpu 65816:!al {lda #1}:lda #1:lda $123456,x:mvn 1,2:brl *",
        "a90100a901bf56341254020182fdff",
    ),
    ("!cpu r65c02:bbs7 2,*:lda (2):stz 2", "ff02fdb2026402"),
    ("!cpu m65:lbne *:ldq [2]:lda (2),z", "d3feff4242eab202b202"),
];

const WIDTHS: Cases = &[
    ("lda $00fa+1:lda $0100-$ff:lda <$00fa:lda %000000001:lda 0010", "adfb00a501a5faad0100a50a"),
    ("lda+2 1:lda+1 -1:lda #-128:lda $0012==$12", "ad0100a5ffa980a501"),
    ("a=$0002:b+2=2:lda a:lda b:lda+1 b", "ad0200ad0200a502"),
    ("lda f:lda <f:lda (<f)+0:stx f,y:f=2:lda f", "ad0200a502ad02009602ad0200"),
    ("g=<f:lda g:f=2", "a502"),
    ("!set f=$0002:lda f:!set f=2:lda f", "ad0200ad0200"),
    ("!set v=1:lda v:!set v=f!=1:f=2", "ad0100"),
    ("a=3:a+2=3:lda a", "ad0300"),
    ("!for i,0,1 {!set i=f}:lda i:f=1", "a502"),
    ("!macro m .a {lda .a}:+m $0002:+m f:+m 3:f=2", "ad0200ad0200a503"),
];

const EXPRESSIONS: Cases = &[
    ("!by -2^2, !1+1, <1+256, >256+256, 1+<2+256, 2^1^2, ^$123456", "fcff0102030212"),
    ("!by 7/-2, -7%3, 7 DIV 2, 1 xor 3, not 0, 3 lsr 1, 1<>2, 1=1", "fdff0302ff010101"),
    ("!by &17, 0x1f, 0b0011, %#..#, 'a', '\\'', **0", "0f1f0309612700"),
    ("!32 1<<40>>40, -1>>>28", "01000000ffffffff"),
    ("!by 1/2*2.0, 1/2.0*2, -1.9, 1.5<<1, 5.0>>1, sin(1.57)*100, 3.9 div 1.3", "0001ff03026303"),
    ("l=[1,[2,3]]+[4]:!by l, len(l), l[-1], l[1][0], l==l, is_list(l)", "010203040304020101"),
    ("s=\"ab\"+\"c\":!by len(s), s[1], s!=\"a\":lda #\"a\"", "036201a961"),
    ("!word *, *", "00100010"),
];

const LABELS: Cases = &[
    ("- bne -\n bne +\n+ bne ++\n++ bne +\n+", "d0fed000d000d000"),
    ("- lda - - 1\n lda (-)+1\n!wo + +1\n+", "a501ad01100810"),
    (".a nop:!zone:.a nop:!zone {.a nop}:!wo .a", "eaeaea0110"),
    ("one\n@a bne @a\ntwo\n@a bne @a\nx=1\n bne @a", "d0fed0fed0fc"),
    ("!zone:.a:.b:.c:.d:.e:.f:.g:.h:.i=1:!by .i,.j,<.a:.j=2:!zone:.j=3:!by .j", "01020003"),
    ("a: b: nop ; c\n nop // d\r nop", "eaeaea"),
    ("!addr a=1:!addr {b=2}:a=1:!by a,b", "0102"),
];

const DATA: Cases = &[
    ("!be16 $102:!24 $10203:!be32 1:!h 0a 0B0c", "0102030201000000010a0b0c"),
    ("!pet \"aA\",1:!scr \"@[_`az A\":!raw \"\\n\\\\;:\"", "41c101001b1f40011a20410a5c3b3a"),
    ("!ct scr {!tx \"a\",'a'+1:lda #\"a\"}:!tx \"a\":!scrxor 128,\"a\",1", "0102a901618101"),
    ("!ct pet:z='a':!scr 'a',z,'a'+1,\"ab\"[0],['a']:!raw 'a':!by 'a'", "01410201016141"),
    ("!pet 'A':!scrxor 128,'a',\"a\":!ct pet:!scrxor 'a',\"a\"", "c1018140"),
    ("!fill 2,7:!align 3,0:!align 7,5,1:!fill 1", "0707eaea0100"),
    ("!xor 1 {!by 0:!xor 2 {nop}:!skip 1}:!by 0", "01e90000"),
    ("!skip 1:nop:*=*+1:nop:!initmem 7", "07ea07ea"),
    ("nop:nop:*=$1000,overlay:!skip 1:inx", "eae8"),
    ("!bin \"six.bin\",2:!bin \"six.bin\",,4:!bin \"six.bin\",2,5", "616265666600"),
    ("!pseudopc $2000 {a !wo a,&a:!pseudopc $30 {b lda b:!wo &&b}}:!wo *", "00200010a53004100810"),
];

const FLOW: Cases = &[
    ("!if 0 {a b \"}\" ; }\n} else if 1 {inx} else {nop}:dex", "e8ca"),
    ("!ifdef a nop\n!ifndef a inx\n!if 0 {} else ifndef a {dex}", "e8ca"),
    ("!ifdef f {nop}:f=1", ""),
    ("!ifndef f {f=1:!macro m {nop}}:+m:!by f,g:g=2", "ea0102"),
    ("!for i,2,0 {!by i}:!by i:!for j,2 {!by j}:!by j:!for k,0 {nop}", "020100ff010202"),
    ("!for i in [1,2] {bne +\n+}:!ct pet:!for c in \"a\" {!by c}", "d000d00041"),
    ("!set a=0:!while a<2 {nop:!set a=a+1}:!do {inx} until 1:!do while 0 {dex}", "eaeae8"),
    ("!macro m {nop}:!macro m .a {!by .a}:!macro m ~.a {.a=5}:+m:+m 1:+m ~x:!by x", "ea0105"),
    ("!macro down .n {!if .n {.l !by .n,<.l:+down .n-1}}:+down 2", "02000102"),
    ("nop\n!eof\nprose { isn't code", "ea"),
];

fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    [INSTRUCTIONS, WIDTHS, EXPRESSIONS, LABELS, DATA, FLOW].into_iter().flatten().copied()
}

#[test]
fn sources_give_their_bytes() {
    for (source, expected) in cases() {
        assert_eq!(hex(&prg(&build(source)).data), expected, "{source}");
    }
}

#[test]
#[ignore = "needs the acme program"]
fn acme_gives_the_same_bytes() {
    for (source, expected) in cases() {
        assert_eq!(reference("language", source).as_deref(), Some(expected), "{source}");
    }
}
