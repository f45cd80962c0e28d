/* The machine's variables: a hash table with open addressing. */
#include <stdio.h>
#include <stdlib.h>

#include "vm.h"

struct slot {
    long key, value;
    int used;
};

static struct slot *slots;
static unsigned long capacity, filled;

__attribute__((noinline)) static unsigned long mix(unsigned long key) {
    key ^= key >> 31;
    key *= 0x9e3779b97f4a7c15ul;
    return key ^ (key >> 29);
}

__attribute__((noinline)) static struct slot *find(long key) {
    unsigned long at = mix(key) & (capacity - 1);
    while (slots[at].used && slots[at].key != key)
        at = (at + 1) & (capacity - 1);
    return &slots[at];
}

__attribute__((noinline)) static void grow(void) {
    struct slot *before = slots;
    unsigned long count = capacity;
    capacity = capacity ? capacity * 2 : 8;
    slots = calloc(capacity, sizeof *slots);
    if (!slots) {
        fputs("out of memory\n", stderr);
        abort();
    }
    for (unsigned long i = 0; i < count; i++)
        if (before[i].used)
            *find(before[i].key) = before[i];
    free(before);
}

long table_get(long key) {
    if (!capacity)
        return 0;
    struct slot *slot = find(key);
    return slot->used ? slot->value : 0;
}

void table_put(long key, long value) {
    if (filled * 4 >= capacity * 3)
        grow();
    struct slot *slot = find(key);
    filled += !slot->used;
    *slot = (struct slot){key, value, 1};
}
