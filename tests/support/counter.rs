//! A small C64 program, with its debug information in the forms that other tools write.

pub const SOURCE: &str = "\
start:  ldx #3
loop:   inc count
        dex
        bne loop
spin:   jmp spin
count:  .byte 0
";

pub const PRG: &[u8] = b"\x00\xC0\xA2\x03\xEE\x0B\xC0\xCA\xD0\xFA\x4C\x08\xC0\x00";

pub const VICE: &str =
    "al C:c000 .start\nal C:c002 .loop\nal C:c008 .spin\nal C:c00b .count\nbreak c008\n";

pub const ASSIGNMENTS: &str = "\tspin\t= $c008\t; ?\ncount = 49163\nloop=$C002\n";

pub const KICK: &str = r#"<C64debugger version="1.0">
<Sources values="INDEX,FILE">
  0,KickAss.jar:/include/autoinclude.asm
  1,C:\Games\Q&A\COUNT.S
</Sources>
<Segment name="Default" dest="" values="START,END,FILE_IDX,LINE1,COL1,LINE2,COL2">
  <Block name="Unnamed">
    $c000,$c001,1,1,9,1,11
    $c002,$c004,1,2,9,2,11
    $c005,$c005,1,3,9,3,11
    $c006,$c007,1,4,9,4,11
    $c008,$c00a,1,5,9,5,11
    $c00b,$c00b,1,6,9,6,13
  </Block>
</Segment>
<Labels values="SEGMENT,ADDRESS,NAME,START,END,FILE_IDX,LINE1,COL1,LINE2,COL2">
  Default,$c008,spin,1,5,1,5,5
  Default,$c00b,count,1,6,1,6,6
</Labels>
</C64debugger>
"#;

pub const LD65: &str = r#"version major=2,minor=0
info file=1,line=6,mod=1,scope=1,seg=2,span=6,sym=2,type=1
file id=0,name="src/count.s",mod=0
line id=0,file=0,line=1,span=0
line id=1,file=0,line=2,span=1
line id=2,file=0,line=3,span=2
line id=3,file=0,line=4,span=3
line id=4,file=0,line=5,span=4
line id=5,file=0,line=6,span=5
mod id=0,name="count.o",file=0
seg id=0,name="LOADADDR",start=0x00BFFE,size=0x0002,oname="count.prg",ooffs=0
seg id=1,name="CODE",start=0x00C000,size=0x000C,oname="count.prg",ooffs=2
span id=0,seg=1,start=0,size=2
span id=1,seg=1,start=2,size=3
span id=2,seg=1,start=5,size=1
span id=3,seg=1,start=6,size=2
span id=4,seg=1,start=8,size=3
span id=5,seg=1,start=11,size=1,type=0
scope id=0,name="",mod=0
sym id=0,name="spin",scope=0,def=4,val=0xC008,seg=1,type=lab
sym id=1,name="count",scope=0,def=5,val=0xC00B,seg=1,type=lab
type id=0,val="800120"
"#;
