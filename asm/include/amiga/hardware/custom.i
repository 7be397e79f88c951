; Offsets of the custom chip registers from $DFF000.

        ifnd    HARDWARE_CUSTOM_I
HARDWARE_CUSTOM_I       set     1

; Read only.
bltddat                 equ     $000            ; blitter result; only DMA reads it
dmaconr                 equ     $002            ; DMA enables and blitter status
vposr                   equ     $004            ; long frame flag, chip id and bit 8 of the line
vhposr                  equ     $006            ; beam line and column
dskdatr                 equ     $008            ; disk data; only DMA reads it
joy0dat                 equ     $00A            ; mouse port counters
joy1dat                 equ     $00C            ; joystick port counters
clxdat                  equ     $00E            ; collisions; reading clears them
adkconr                 equ     $010            ; audio and disk control
pot0dat                 equ     $012            ; paddle counters, mouse port
pot1dat                 equ     $014            ; paddle counters, joystick port
potinp                  equ     $016            ; second and third button lines
serdatr                 equ     $018            ; serial data and status
dskbytr                 equ     $01A            ; disk byte and status
intenar                 equ     $01C            ; interrupt enables
intreqr                 equ     $01E            ; interrupt requests

; Disk, beam and ports.
dskpt                   equ     $020            ; disk DMA pointer (long)
dsklen                  equ     $024            ; disk DMA length; write twice to start
dskdat                  equ     $026
refptr                  equ     $028
vposw                   equ     $02A
vhposw                  equ     $02C
copcon                  equ     $02E            ; lets the copper reach the blitter
serdat                  equ     $030            ; serial data to send
serper                  equ     $032            ; serial bit period
potgo                   equ     $034            ; drives the button lines
joytest                 equ     $036            ; sets the mouse counters
strequ                  equ     $038
strvbl                  equ     $03A
strhor                  equ     $03C
strlong                 equ     $03E
dsksync                 equ     $07E            ; the word that disk DMA waits for

; Blitter.
bltcon0                 equ     $040            ; A shift, channels in use, minterms
bltcon1                 equ     $042            ; B shift; fill, line and descending modes
bltafwm                 equ     $044            ; mask for the first word of each row of A
bltalwm                 equ     $046            ; mask for the last word
bltcpt                  equ     $048            ; pointers (long)
bltbpt                  equ     $04C
bltapt                  equ     $050
bltdpt                  equ     $054
bltsize                 equ     $058            ; rows * 64 + words; starts the blit
bltcmod                 equ     $060            ; bytes to skip after each row
bltbmod                 equ     $062
bltamod                 equ     $064
bltdmod                 equ     $066
bltcdat                 equ     $070            ; the data of a channel that is off
bltbdat                 equ     $072
bltadat                 equ     $074

; Copper.
cop1lc                  equ     $080            ; the list that starts each frame (long)
cop2lc                  equ     $084            ; a second list (long)
copjmp1                 equ     $088            ; any access jumps to the first list
copjmp2                 equ     $08A            ; or to the second
copins                  equ     $08C

; Control. In dmacon, intena, intreq and adkcon, bit 15 chooses between setting and clearing.
diwstrt                 equ     $08E            ; top left of the display window
diwstop                 equ     $090            ; bottom right
ddfstrt                 equ     $092            ; column of the first bitplane fetch
ddfstop                 equ     $094            ; column of the last
dmacon                  equ     $096            ; DMA enables
clxcon                  equ     $098            ; what counts as a collision
intena                  equ     $09A            ; interrupt enables
intreq                  equ     $09C            ; interrupt requests
adkcon                  equ     $09E            ; audio and disk control

; Audio: four voices, then the offsets within one.
aud                     equ     $0A0
aud0                    equ     $0A0
aud1                    equ     $0B0
aud2                    equ     $0C0
aud3                    equ     $0D0
ac_ptr                  equ     $000            ; sample pointer (long)
ac_len                  equ     $004            ; length in words
ac_per                  equ     $006            ; colour clocks for each sample
ac_vol                  equ     $008            ; 0 to 64
ac_dat                  equ     $00A
ac_SIZEOF               equ     $010

; Bitplanes and colours.
bplpt                   equ     $0E0            ; six pointers (long)
bplcon0                 equ     $100            ; number of planes and display mode
bplcon1                 equ     $102            ; fine scroll
bplcon2                 equ     $104            ; priorities
bpl1mod                 equ     $108            ; bytes to skip after each row, odd planes
bpl2mod                 equ     $10A            ; even planes
bpldat                  equ     $110
color                   equ     $180            ; 32 colours, each $0RGB

; Sprites: eight pointers, eight sets of registers, then the offsets within a set.
sprpt                   equ     $120
spr                     equ     $140
sd_pos                  equ     $000
sd_ctl                  equ     $002
sd_dataa                equ     $004
sd_dataB                equ     $006
sd_SIZEOF               equ     $008

; Later chipsets. Writing these does nothing on the original one.
bltcon0l                equ     $05B
bltsizv                 equ     $05C
bltsizh                 equ     $05E
deniseid                equ     $07C
bplcon3                 equ     $106
bplcon4                 equ     $10C
clxcon2                 equ     $10E
htotal                  equ     $1C0
hsstop                  equ     $1C2
hbstrt                  equ     $1C4
hbstop                  equ     $1C6
vtotal                  equ     $1C8
vsstop                  equ     $1CA
vbstrt                  equ     $1CC
vbstop                  equ     $1CE
sprhstrt                equ     $1D0
sprhstop                equ     $1D2
bplhstrt                equ     $1D4
bplhstop                equ     $1D6
hhposw                  equ     $1D8
hhposr                  equ     $1DA
beamcon0                equ     $1DC
hsstrt                  equ     $1DE
vsstrt                  equ     $1E0
hcenter                 equ     $1E2
diwhigh                 equ     $1E4
fmode                   equ     $1FC

        endc
