/* A starfield, in two bitplanes that give three shades of star.
 *
 * Put a breakpoint in `respawn` and run. Open `star` in the Variables pane, and step back to see
 * where it left the screen. The program takes the whole machine and does not give it back.
 */

#include "custom.h"

enum { WIDTH = 320, HEIGHT = 256, PLANES = 2, STARS = 32, FARTHEST = 768, SPEED = 6 };

struct Star {
    int16_t x, y, z;
    /* The byte of the first plane in which it was last drawn. */
    uint8_t *drawn;
};

CHIP static uint8_t planes[PLANES][HEIGHT][WIDTH / 8];
CHIP static volatile struct CopperMove copper_list[2 * PLANES + 1];

struct Star stars[STARS];
uint32_t frames;

static int16_t random_offset(void)
{
    static uint32_t seed = 1;
    seed = seed * 1664525 + 1013904223;
    return (int16_t)(seed >> 16) / 64;
}

static void respawn(struct Star *star, int16_t z)
{
    star->x = random_offset();
    star->y = random_offset();
    star->z = z;
}

static void erase(const struct Star *star)
{
    if (star->drawn)
        star->drawn[0] = star->drawn[sizeof planes[0]] = 0;
}

static void move(struct Star *star)
{
    star->z -= SPEED;
    int x = WIDTH / 2 + star->x * 128 / star->z;
    int y = HEIGHT / 2 + star->y * 128 / star->z;
    if (x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT || star->z <= SPEED) {
        respawn(star, FARTHEST);
        return;
    }
    int shade = 3 - star->z / 256;
    uint8_t bit = 0x80 >> (x & 7);
    star->drawn = &planes[0][y][x / 8];
    for (int plane = 0; plane < PLANES; plane++)
        if (shade >> plane & 1)
            planes[plane][y][x / 8] |= bit;
}

static void open_screen(void)
{
    static const uint16_t colours[] = {0x001, 0x558, 0xAAC, 0xFFF};
    volatile struct CopperMove *next = copper_list;
    for (int plane = 0; plane < PLANES; plane++) {
        uint32_t address = (uint32_t)planes[plane];
        *next++ = (struct CopperMove){BPL1PTH + 4 * plane, address >> 16};
        *next++ = (struct CopperMove){BPL1PTH + 4 * plane + 2, address};
    }
    *next = (struct CopperMove){0xFFFF, 0xFFFE};

    CUSTOM(INTENA) = ALL_OFF;
    CUSTOM(DMACON) = ALL_OFF;
    CUSTOM(BPLCON0) = PLANES << 12 | 0x200;
    CUSTOM(BPLCON1) = 0;
    CUSTOM(BPL1MOD) = 0;
    CUSTOM(BPL2MOD) = 0;
    CUSTOM(DIWSTRT) = 0x2C81;
    CUSTOM(DIWSTOP) = 0x2CC1;
    CUSTOM(DDFSTRT) = 0x38;
    CUSTOM(DDFSTOP) = 0xD0;
    for (int colour = 0; colour < 1 << PLANES; colour++)
        CUSTOM(COLOR00 + 2 * colour) = colours[colour];
    CUSTOM_LONG(COP1LC) = (uint32_t)copper_list;
    CUSTOM(DMACON) = DMAF_SETCLR | DMAF_MASTER | DMAF_RASTER | DMAF_COPPER;
}

static void wait_for_next_frame(void)
{
    CUSTOM(INTREQ) = INTF_VERTB;
    while (!(CUSTOM(INTREQR) & INTF_VERTB))
        ;
}

int main(void)
{
    for (int index = 0; index < STARS; index++)
        respawn(&stars[index], FARTHEST - index * (FARTHEST / STARS));
    open_screen();
    for (;; frames++) {
        wait_for_next_frame();
        for (struct Star *star = stars; star < stars + STARS; star++) {
            erase(star);
            move(star);
        }
    }
}
