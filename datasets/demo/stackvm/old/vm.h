enum op { PUSH, LOAD, STORE, ADD, SUB, MUL, MOD, LESS, JUMP, JUMP_IF_ZERO, NATIVE, HALT };

struct instruction {
    enum op op;
    long argument;
};

long table_get(long key);
void table_put(long key, long value);
long vm_run(const struct instruction *code);
