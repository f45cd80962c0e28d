enum op { PUSH, LOAD, STORE, ADD, SUB, MUL, MOD, NEGATE, LESS, JUMP, JUMP_IF_ZERO, NATIVE, HALT };

struct instruction {
    enum op op;
    long argument;
};

long table_lookup(long key);
void table_put(long key, long value);
long vm_run(const struct instruction *code);
