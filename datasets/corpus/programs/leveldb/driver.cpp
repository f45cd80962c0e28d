// Writes, reads and scans a database that is reopened and compacted as it grows.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

#include "leveldb/db.h"
#include "leveldb/filter_policy.h"
#include "leveldb/write_batch.h"

static std::string random_key() { return "customer/" + std::to_string(std::rand() % 30000); }

int main(int argc, char **argv) {
  leveldb::Options options;
  options.create_if_missing = true;
  options.write_buffer_size = 1 << 18;
  options.filter_policy = leveldb::NewBloomFilterPolicy(10);
  size_t total = 0;
  for (int session = 0; session < 4; session++) {
    leveldb::DB *db;
    if (!leveldb::DB::Open(options, argv[argc - 1], &db).ok()) return 1;
    for (int round = 0; round < 1000; round++) {
      leveldb::WriteBatch batch;
      for (int i = 0; i < 8; i++) batch.Put(random_key(), std::string(20 + std::rand() % 150, 'a' + i));
      batch.Delete(random_key());
      if (!db->Write({}, &batch).ok()) return 1;
      std::string value;
      for (int i = 0; i < 8; i++) total += db->Get({}, random_key(), &value).ok();
      if (round % 4) continue;
      std::unique_ptr<leveldb::Iterator> rows(db->NewIterator({}));
      rows->Seek(random_key());
      for (int i = 0; i < 40 && rows->Valid(); i++) {
        total += rows->value().size();
        round % 20 ? rows->Next() : rows->Prev();
      }
    }
    if (session % 2) db->CompactRange(nullptr, nullptr);
    delete db;
  }
  std::printf("%zu\n", total);
}
