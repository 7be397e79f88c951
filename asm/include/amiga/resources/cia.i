; The names of the two CIA resources.

        ifnd    RESOURCES_CIA_I
RESOURCES_CIA_I         set     1

; Its name.
CIAANAME        macro
        dc.b    "ciaa.resource",0
        even
        endm

; Its name.
CIABNAME        macro
        dc.b    "ciab.resource",0
        even
        endm

        endc
