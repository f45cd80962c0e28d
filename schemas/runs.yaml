row: run or shard
columns:
  - { name: run_id, type: text, about: "The start time and a random suffix." }
  - { name: version, type: text, about: "profmatch's version." }
  - { name: manifest, type: text, about: "The manifest's path or URL." }
  - { name: options, type: text, about: "The run's options, as JSON." }
  - { name: shard, type: integer, nullable: true, about: "I of `--shard I/N`." }
  - { name: shard_count, type: integer, nullable: true, about: "N of `--shard I/N`." }
  - { name: started_at, type: timestamp, about: "When the run started." }
  - { name: finished_at, type: timestamp, nullable: true, about: "When its last target finished. Null if it was killed, or is still going." }
  - { name: targets_ok, type: integer, about: "Targets whose status is `ok`. This and the other totals are 0 until the run finishes." }
  - { name: targets_failed, type: integer, about: "Targets that failed." }
  - { name: targets_cached, type: integer, about: "Targets whose result came from the cache." }
  - { name: weight_total, type: integer, about: "The sum over its targets." }
  - { name: weight_dropped, type: integer, about: "The sum over its targets." }
  - { name: targets_held, type: integer, nullable: true, about: "Targets that were held, the failed ones among them." }
  - { name: manifest_targets, type: integer, nullable: true, about: "How many targets the manifest lists." }
  - { name: manifest_digest, type: text, nullable: true, about: "XXH3-128 of their names, by which shards on different machines are known to be of one manifest." }
  - { name: pruned, type: text_list, nullable: true, about: "The targets that `--prune` removed." }
