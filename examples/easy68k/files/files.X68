* Files: count three runs of the program in a file, then delete it.
*
* File tasks leave a result in D0.W, where 0 is success. The file's ID stays
* in D1.L from one task to the next.

        org     $1000
start:
        lea     name,a1
        moveq   #51,d0                  ; open an existing file
        trap    #15
        tst.w   d0
        beq.s   read
        moveq   #52,d0                  ; there is none yet, so create it
        trap    #15
        tst.w   d0
        bne.s   failed

read:   lea     runs,a1
        moveq   #4,d2                   ; an empty file leaves the count at 0
        moveq   #53,d0
        trap    #15
        addq.l  #1,runs

        moveq   #0,d2                   ; back to the start
        moveq   #55,d0
        trap    #15
        moveq   #4,d2
        moveq   #54,d0                  ; write the new count
        trap    #15
        tst.w   d0
        bne.s   failed
        moveq   #56,d0                  ; close
        trap    #15

        lea     report,a1
        move.l  runs,d1
        moveq   #17,d0                  ; print a string and a number
        trap    #15

        cmpi.l  #3,d1
        blo.s   done
        lea     name,a1
        moveq   #57,d0                  ; delete, so that the next run starts over
        trap    #15
done:   simhalt

failed: lea     sorry,a1
        moveq   #13,d0
        trap    #15
        simhalt

runs    dc.l    0
name    dc.b    'runs.dat',0
report  dc.b    'This is run number ',0
sorry   dc.b    'The count could not be saved.',0

        end     start
