/* Keeps a table and an index of duplicates through inserts, look-ups, scans and deletions. */
#include <stdio.h>
#include <stdlib.h>

#include "lmdb.h"

static int found(int status) {
  if (status && status != MDB_NOTFOUND) {
    fprintf(stderr, "%s\n", mdb_strerror(status));
    exit(1);
  }
  return !status;
}

static size_t scan(MDB_txn *txn, MDB_dbi table, MDB_val key, MDB_cursor_op step) {
  MDB_cursor *cursor;
  MDB_val value;
  size_t bytes = 0;
  found(mdb_cursor_open(txn, table, &cursor));
  int more = found(mdb_cursor_get(cursor, &key, &value, MDB_SET_RANGE));
  for (int left = 30; more && left; left--) {
    bytes += value.mv_size;
    more = found(mdb_cursor_get(cursor, &key, &value, step));
  }
  mdb_cursor_close(cursor);
  return bytes;
}

int main(int argc, char **argv) {
  static char payload[6000];
  MDB_env *env;
  size_t total = 0;
  found(mdb_env_create(&env));
  found(mdb_env_set_maxdbs(env, 2));
  found(mdb_env_set_mapsize(env, 1 << 28));
  found(mdb_env_open(env, argv[argc - 1], MDB_NOSYNC, 0600));
  for (int round = 0; round < 120; round++) {
    MDB_txn *txn;
    MDB_dbi rows, index;
    found(mdb_txn_begin(env, NULL, 0, &txn));
    found(mdb_dbi_open(txn, "rows", MDB_CREATE, &rows));
    found(mdb_dbi_open(txn, "index", MDB_CREATE | MDB_DUPSORT, &index));
    for (int i = 0; i < 500; i++) {
      char name[32], group[16];
      int id = rand() % 12000, action = rand() % 100, deletions = round < 70 ? 10 : 45;
      MDB_val key = {sprintf(name, "customer/%d", id), name}, tag = {sprintf(group, "%d", id % (1 + id / 9)), group};
      MDB_val value = {id % 97 ? 20 + rand() % 200 : sizeof payload, payload};
      if (action < deletions) {
        if (found(mdb_del(txn, rows, &key, NULL))) found(mdb_del(txn, index, &tag, &key));
      } else if (action < 50) {
        found(mdb_put(txn, rows, &key, &value, 0));
        found(mdb_put(txn, index, &tag, &key, 0));
      } else if (action < 94) {
        total += found(mdb_get(txn, rows, &key, &value));
      } else {
        total += scan(txn, rows, key, id % 4 ? MDB_NEXT : MDB_PREV) + scan(txn, index, tag, MDB_NEXT);
      }
    }
    if (round % 16 == 15) mdb_txn_abort(txn);
    else found(mdb_txn_commit(txn));
  }
  mdb_env_close(env);
  printf("%zu\n", total);
}
