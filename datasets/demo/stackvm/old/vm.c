/* A stack machine, with native functions called through a table. */
#include <stdio.h>
#include <stdlib.h>

#include "vm.h"

__attribute__((noinline)) static long mix(long value) {
    long sum = 0;
    for (; value > 0; value /= 10)
        sum += value % 10;
    return sum;
}

static long native_digits(long value) { return mix(value) + 1; }

static long native_collatz(long value) {
    long steps = 0;
    for (; value > 1; steps++)
        value = value & 1 ? 3 * value + 1 : value / 2;
    return steps;
}

static long native_remember(long value) {
    table_put(100 + value % 500, value);
    return table_get(100 + value % 700);
}

static long native_checksum(long value) {
    long sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum = (sum * 31 + (value >> shift & 255)) % 65521;
    return sum;
}

static long (*const natives[])(long) = {native_digits, native_collatz, native_remember, native_checksum};

__attribute__((noinline)) static long remainder_of(long left, long right) {
    if (right == 0) {
        fputs("division by zero\n", stderr);
        abort();
    }
    long rest = left % right;
    return rest < 0 ? rest + right : rest;
}

long vm_run(const struct instruction *code) {
    long stack[64], *top = stack;
    for (const struct instruction *at = code;;) {
        struct instruction now = *at++;
        switch (now.op) {
        case PUSH: *top++ = now.argument; break;
        case LOAD: *top++ = table_get(now.argument); break;
        case STORE: table_put(now.argument, *--top); break;
        case ADD: top--, top[-1] += *top; break;
        case SUB: top--, top[-1] -= *top; break;
        case MUL: top--, top[-1] *= *top; break;
        case MOD: top--, top[-1] = remainder_of(top[-1], *top); break;
        case LESS: top--, top[-1] = top[-1] < *top; break;
        case JUMP: at = code + now.argument; break;
        case JUMP_IF_ZERO:
            if (!*--top)
                at = code + now.argument;
            break;
        case NATIVE: top[-1] = natives[now.argument](top[-1]); break;
        case HALT: return top[-1];
        }
    }
}
