; The system font, 8 by 8. It has the ASCII characters, and a box for the rest.

DRAWN_GLYPHS    equ     96

init_font:
        ; Lay the glyphs side by side.
        lea     glyphs(pc),a0
        lea     chip_font(a4),a1
        moveq   #DRAWN_GLYPHS-1,d0
.glyph: moveq   #8-1,d1
.row:   move.b  (a0)+,(a1)
        lea     FONT_MODULO(a1),a1
        dbra    d1,.row
        lea     1-8*FONT_MODULO(a1),a1
        dbra    d0,.glyph

        lea     sys_glyph_places(a6),a0
        moveq   #8,d0                   ; the first bit in the high word, the width in the low
        move.w  #FONT_GLYPHS,d1
.place: move.l  d0,(a0)+
        cmp.l   #((DRAWN_GLYPHS-1)*8)<<16,d0
        bhs.s   .next
        add.l   #8<<16,d0
.next:  dbra    d1,.place

        lea     sys_font(a6),a1
        move.l  a1,sys_graphics+gb_DefaultFont(a6)
        move.b  #NT_FONT,LN_TYPE(a1)
        move.l  #font_name,LN_NAME(a1)
        move.w  #8,tf_YSize(a1)
        move.b  #FPF_ROMFONT|FPF_DESIGNED,tf_Flags(a1)
        move.w  #8,tf_XSize(a1)
        move.w  #6,tf_Baseline(a1)
        move.w  #1,tf_BoldSmear(a1)
        move.b  #' ',tf_LoChar(a1)
        move.b  #' '+FONT_GLYPHS-1,tf_HiChar(a1)
        lea     chip_font(a4),a0
        move.l  a0,tf_CharData(a1)
        move.w  #FONT_MODULO,tf_Modulo(a1)
        lea     sys_glyph_places(a6),a0
        move.l  a0,tf_CharLoc(a1)
        lea     sys_graphics+gb_TextFonts(a6),a0
        NEWLIST a0
        bra     AddTail

; Eight rows each, top first.
glyphs:
        dc.l    $00000000,$00000000     ; space
        dc.l    $18181818,$18001800     ; !
        dc.l    $6C6C4800,$00000000     ; "
        dc.l    $36367F36,$7F363600     ; #
        dc.l    $183E583C,$1A7C1800     ; $
        dc.l    $62660C18,$30664600     ; %
        dc.l    $386C3872,$6E643B00     ; &
        dc.l    $18181000,$00000000     ; '
        dc.l    $0C183030,$30180C00     ; (
        dc.l    $30180C0C,$0C183000     ; )
        dc.l    $00185A3C,$5A180000     ; *
        dc.l    $0018187E,$18180000     ; +
        dc.l    $00000000,$00181810     ; ,
        dc.l    $0000003E,$00000000     ; -
        dc.l    $00000000,$00181800     ; .
        dc.l    $06060C18,$30606000     ; /
        dc.l    $3E63676B,$73633E00     ; 0
        dc.l    $0C3C0C0C,$0C0C3F00     ; 1
        dc.l    $3E63031E,$30607F00     ; 2
        dc.l    $7E03031E,$03037E00     ; 3
        dc.l    $60666666,$7F060600     ; 4
        dc.l    $7F607E03,$03633E00     ; 5
        dc.l    $3E607E63,$63633E00     ; 6
        dc.l    $7F03060C,$18181800     ; 7
        dc.l    $3E63633E,$63633E00     ; 8
        dc.l    $3E636363,$3F033E00     ; 9
        dc.l    $00001818,$00181800     ; :
        dc.l    $00001818,$00181810     ; ;
        dc.l    $060C1830,$180C0600     ; <
        dc.l    $00003E00,$3E000000     ; =
        dc.l    $30180C06,$0C183000     ; >
        dc.l    $3E63030E,$18001800     ; ?
        dc.l    $3E414D55,$4E403E00     ; @
        dc.l    $3E63637F,$63636300     ; A
        dc.l    $7E63637E,$63637E00     ; B
        dc.l    $3E636060,$60633E00     ; C
        dc.l    $7E636363,$63637E00     ; D
        dc.l    $7F60607C,$60607F00     ; E
        dc.l    $7F60607C,$60606000     ; F
        dc.l    $3E606067,$63633F00     ; G
        dc.l    $6363637F,$63636300     ; H
        dc.l    $7E181818,$18187E00     ; I
        dc.l    $1F030303,$03633E00     ; J
        dc.l    $63666C78,$6C666300     ; K
        dc.l    $60606060,$60607F00     ; L
        dc.l    $4163777F,$6B636300     ; M
        dc.l    $63737B6F,$67636300     ; N
        dc.l    $3E636363,$63633E00     ; O
        dc.l    $7E636363,$7E606000     ; P
        dc.l    $3E636363,$6B663B00     ; Q
        dc.l    $7E636363,$7E666300     ; R
        dc.l    $3E63603E,$03633E00     ; S
        dc.l    $7E181818,$18181800     ; T
        dc.l    $63636363,$63633E00     ; U
        dc.l    $63636363,$361C0800     ; V
        dc.l    $63636B7F,$77634100     ; W
        dc.l    $6363361C,$36636300     ; X
        dc.l    $6666663C,$18181800     ; Y
        dc.l    $7F060C18,$30607F00     ; Z
        dc.l    $1E181818,$18181E00     ; [
        dc.l    $60603018,$0C060600     ; \
        dc.l    $3C0C0C0C,$0C0C3C00     ; ]
        dc.l    $081C3600,$00000000     ; ^
        dc.l    $00000000,$000000FF     ; _
        dc.l    $30180000,$00000000     ; `
        dc.l    $00003E03,$3F633F00     ; a
        dc.l    $60607E63,$63637E00     ; b
        dc.l    $00003F60,$60603F00     ; c
        dc.l    $03033F63,$63633F00     ; d
        dc.l    $00003E63,$7F603E00     ; e
        dc.l    $1E307C30,$30303000     ; f
        dc.l    $00003F63,$633F033E     ; g
        dc.l    $60607E63,$63636300     ; h
        dc.l    $18003818,$18187E00     ; i
        dc.l    $06001E06,$0606063C     ; j
        dc.l    $6060666C,$7C666300     ; k
        dc.l    $78181818,$18180E00     ; l
        dc.l    $00007E6B,$6B6B6300     ; m
        dc.l    $00007E63,$63636300     ; n
        dc.l    $00003E63,$63633E00     ; o
        dc.l    $00007E63,$637E6060     ; p
        dc.l    $00003F63,$633F0303     ; q
        dc.l    $00006F70,$60606000     ; r
        dc.l    $00003F60,$3E037E00     ; s
        dc.l    $30307E30,$30301E00     ; t
        dc.l    $00006363,$63633F00     ; u
        dc.l    $00006363,$63361C00     ; v
        dc.l    $0000636B,$6B6B3600     ; w
        dc.l    $00006336,$1C366300     ; x
        dc.l    $00006363,$633F033E     ; y
        dc.l    $00007F06,$1C307F00     ; z
        dc.l    $0E181830,$18180E00     ; {
        dc.l    $18181818,$18181818     ; |
        dc.l    $380C0C06,$0C0C3800     ; }
        dc.l    $0000315D,$46000000     ; ~
        dc.l    $7F414141,$41417F00     ; any other
