/* GCC calls these by itself to copy and clear structs and arrays. */

#include <stddef.h>

/* Otherwise it would turn these very loops into calls of themselves. */
#pragma GCC optimize("no-tree-loop-distribute-patterns")

void *memset(void *to, int byte, size_t count)
{
    for (unsigned char *next = to; count > 0; count--)
        *next++ = byte;
    return to;
}

void *memmove(void *to, const void *from, size_t count)
{
    unsigned char *target = to;
    const unsigned char *source = from;
    if (target < source) {
        for (size_t index = 0; index < count; index++)
            target[index] = source[index];
    } else {
        while (count-- > 0)
            target[count] = source[count];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t count)
{
    return memmove(to, from, count);
}
