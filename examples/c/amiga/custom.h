/* The few custom chip registers that the example uses. */

#ifndef CUSTOM_H
#define CUSTOM_H

#include <stdint.h>

enum Register {
    INTREQR = 0x01E,
    COP1LC = 0x080,
    DIWSTRT = 0x08E,
    DIWSTOP = 0x090,
    DDFSTRT = 0x092,
    DDFSTOP = 0x094,
    DMACON = 0x096,
    INTENA = 0x09A,
    INTREQ = 0x09C,
    BPL1PTH = 0x0E0,
    BPLCON0 = 0x100,
    BPLCON1 = 0x102,
    BPL1MOD = 0x108,
    BPL2MOD = 0x10A,
    COLOR00 = 0x180,
};

enum {
    ALL_OFF = 0x7FFF,
    DMAF_SETCLR = 0x8000,
    DMAF_MASTER = 0x0200,
    DMAF_RASTER = 0x0100,
    DMAF_COPPER = 0x0080,
    INTF_VERTB = 0x0020,
};

#define CUSTOM(name) (*(volatile uint16_t *)(0xDFF000 + (name)))
#define CUSTOM_LONG(name) (*(volatile uint32_t *)(0xDFF000 + (name)))

/* A section whose name has `chip` in it is loaded where the custom chips can read it. */
#define CHIP __attribute__((section(".MEMF_CHIP")))

struct CopperMove {
    uint16_t address, value;
};

#endif
