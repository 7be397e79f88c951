d0x=3
k = e-s
p equr a2
 rsreset
f rs.w k
m macro
.\@ move.\0 \1,\2 ; \<f> \?1 \+
 endm
 section a,code_c
s:: m.l (4,p,d1.l),<d2>
1$ movem.l (sp)+,a1/a2
 rept 3,i
 beq e
 dc.b i,"é"
 even
 endr
 if d0x>2
 jsr d
 else
 bra.s 1$
 endc
 move.l #k*2,d0
 lea d(pc),a0
 cnop 0,4
 basereg s,a4
 add.l #s,e(a4)
 ds.b 200-(*-s)
 org $400
 dbf d0,*
 data
d dc.l s,e
 dcb.l 2,d
 iif 1 dr.w d
 incdir x:
 include part
 incbin part,1,2
 offset
o ds.l 1
 bss
 ds.w k&7
 code
e printv k
 rorg 8
 end s
