/* Some of the simulator's TRAP #15 tasks, as C functions. */

#ifndef EASY68K_H
#define EASY68K_H

static inline void task(int number, long first, long second, long third, long fourth, const void *text)
{
    register long d0 __asm__("d0") = number;
    register long d1 __asm__("d1") = first;
    register long d2 __asm__("d2") = second;
    register long d3 __asm__("d3") = third;
    register long d4 __asm__("d4") = fourth;
    register const void *a1 __asm__("a1") = text;
    __asm__ volatile("trap #15" : "+r"(d0), "+r"(d1) : "r"(d2), "r"(d3), "r"(d4), "r"(a1) : "memory");
}

static inline void print(const char *text) { task(14, 0, 0, 0, 0, text); }
static inline void print_line(const char *text) { task(13, 0, 0, 0, 0, text); }
static inline void print_number(long number) { task(3, number, 0, 0, 0, 0); }

/* Colours are 0xBBGGRR. */
static inline void set_colour(long colour)
{
    task(80, colour, 0, 0, 0, 0);
    task(81, colour, 0, 0, 0, 0);
}

static inline void rectangle(int left, int top, int right, int bottom)
{
    task(87, left, top, right, bottom, 0);
}

static inline void ellipse(int left, int top, int right, int bottom)
{
    task(88, left, top, right, bottom, 0);
}

#endif
