/* Runs one built-in program for as many rounds as the argument says. */
#include <stdio.h>
#include <stdlib.h>

#include "vm.h"

enum { ROUND, TOTAL };

int main(int argc, char **argv) {
    long rounds = argc > 1 ? atol(argv[1]) : 20000;
    const struct instruction program[] = {
        {LOAD, ROUND}, {PUSH, rounds}, {LESS, 0}, {JUMP_IF_ZERO, 29},
        {LOAD, ROUND}, {NATIVE, 1}, {NATIVE, 0}, {LOAD, TOTAL}, {ADD, 0}, {STORE, TOTAL},
        {LOAD, ROUND}, {PUSH, 8}, {MOD, 0}, {JUMP_IF_ZERO, 15}, {JUMP, 24},
        {LOAD, ROUND}, {PUSH, 7}, {MUL, 0}, {NATIVE, 2}, {NATIVE, 3}, {NATIVE, 0},
        {LOAD, TOTAL}, {ADD, 0}, {STORE, TOTAL},
        {LOAD, ROUND}, {PUSH, 1}, {ADD, 0}, {STORE, ROUND}, {JUMP, 0},
        {LOAD, TOTAL}, {HALT, 0},
    };
    printf("%ld\n", vm_run(program));
    return 0;
}
