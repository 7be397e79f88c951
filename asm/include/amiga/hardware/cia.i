; The two 8520s: CIA-A at $BFE001 and CIA-B at $BFD000.

        ifnd    HARDWARE_CIA_I
HARDWARE_CIA_I          set     1

; Register offsets.
ciapra                  equ     $000            ; port A
ciaprb                  equ     $100            ; port B
ciaddra                 equ     $200            ; directions: 1 is output
ciaddrb                 equ     $300
ciatalo                 equ     $400            ; timer A
ciatahi                 equ     $500
ciatblo                 equ     $600            ; timer B
ciatbhi                 equ     $700
ciatodlow               equ     $800            ; counts frames (A) or lines (B)
ciatodmid               equ     $900
ciatodhi                equ     $A00
ciasdr                  equ     $C00            ; serial data: the keyboard on CIA-A
ciaicr                  equ     $D00            ; interrupts; reading clears them
ciacra                  equ     $E00            ; timer control
ciacrb                  equ     $F00

; ciaicr: B names are bit numbers, F names are masks.
CIAICRB_TA              equ     0
CIAICRB_TB              equ     1
CIAICRB_ALRM            equ     2
CIAICRB_SP              equ     3
CIAICRB_FLG             equ     4
CIAICRB_IR              equ     7               ; when read
CIAICRB_SETCLR          equ     7               ; when written

CIAICRF_TA              equ     $0001
CIAICRF_TB              equ     $0002
CIAICRF_ALRM            equ     $0004
CIAICRF_SP              equ     $0008
CIAICRF_FLG             equ     $0010
CIAICRF_IR              equ     $0080
CIAICRF_SETCLR          equ     $0080

; ciacra: B names are bit numbers, F names are masks.
CIACRAB_START           equ     0
CIACRAB_PBON            equ     1
CIACRAB_OUTMODE         equ     2
CIACRAB_RUNMODE         equ     3               ; one shot
CIACRAB_LOAD            equ     4
CIACRAB_INMODE          equ     5
CIACRAB_SPMODE          equ     6               ; the serial line is an output
CIACRAB_TODIN           equ     7

CIACRAF_START           equ     $0001
CIACRAF_PBON            equ     $0002
CIACRAF_OUTMODE         equ     $0004
CIACRAF_RUNMODE         equ     $0008
CIACRAF_LOAD            equ     $0010
CIACRAF_INMODE          equ     $0020
CIACRAF_SPMODE          equ     $0040
CIACRAF_TODIN           equ     $0080

; ciacrb: B names are bit numbers, F names are masks.
CIACRBB_START           equ     0
CIACRBB_PBON            equ     1
CIACRBB_OUTMODE         equ     2
CIACRBB_RUNMODE         equ     3               ; one shot
CIACRBB_LOAD            equ     4
CIACRBB_INMODE0         equ     5
CIACRBB_INMODE1         equ     6
CIACRBB_ALARM           equ     7               ; writes to the counter set the alarm

CIACRBF_START           equ     $0001
CIACRBF_PBON            equ     $0002
CIACRBF_OUTMODE         equ     $0004
CIACRBF_RUNMODE         equ     $0008
CIACRBF_LOAD            equ     $0010
CIACRBF_INMODE0         equ     $0020
CIACRBF_INMODE1         equ     $0040
CIACRBF_ALARM           equ     $0080

; What timer B counts.
CIACRBF_IN_PHI2         equ     $00
CIACRBF_IN_CNT          equ     $20
CIACRBF_IN_TA           equ     $40
CIACRBF_IN_CNT_TA       equ     $60

; CIA-A port A, active low but for the overlay: B names are bit numbers, F names are masks.
CIAB_GAMEPORT1          equ     7               ; joystick fire
CIAB_GAMEPORT0          equ     6               ; left mouse button
CIAB_DSKRDY             equ     5
CIAB_DSKTRACK0          equ     4
CIAB_DSKPROT            equ     3
CIAB_DSKCHANGE          equ     2
CIAB_LED                equ     1               ; also the audio filter
CIAB_OVERLAY            equ     0

CIAF_GAMEPORT1          equ     $0080
CIAF_GAMEPORT0          equ     $0040
CIAF_DSKRDY             equ     $0020
CIAF_DSKTRACK0          equ     $0010
CIAF_DSKPROT            equ     $0008
CIAF_DSKCHANGE          equ     $0004
CIAF_LED                equ     $0002
CIAF_OVERLAY            equ     $0001

; CIA-B port A: B names are bit numbers, F names are masks.
CIAB_COMDTR             equ     7
CIAB_COMRTS             equ     6
CIAB_COMCD              equ     5
CIAB_COMCTS             equ     4
CIAB_COMDSR             equ     3
CIAB_PRTRSEL            equ     2
CIAB_PRTRPOUT           equ     1
CIAB_PRTRBUSY           equ     0

CIAF_COMDTR             equ     $0080
CIAF_COMRTS             equ     $0040
CIAF_COMCD              equ     $0020
CIAF_COMCTS             equ     $0010
CIAF_COMDSR             equ     $0008
CIAF_PRTRSEL            equ     $0004
CIAF_PRTRPOUT           equ     $0002
CIAF_PRTRBUSY           equ     $0001

; CIA-B port B, active low: B names are bit numbers, F names are masks.
CIAB_DSKMOTOR           equ     7
CIAB_DSKSEL3            equ     6
CIAB_DSKSEL2            equ     5
CIAB_DSKSEL1            equ     4
CIAB_DSKSEL0            equ     3
CIAB_DSKSIDE            equ     2
CIAB_DSKDIREC           equ     1
CIAB_DSKSTEP            equ     0

CIAF_DSKMOTOR           equ     $0080
CIAF_DSKSEL3            equ     $0040
CIAF_DSKSEL2            equ     $0020
CIAF_DSKSEL1            equ     $0010
CIAF_DSKSEL0            equ     $0008
CIAF_DSKSIDE            equ     $0004
CIAF_DSKDIREC           equ     $0002
CIAF_DSKSTEP            equ     $0001

        endc
