#!/usr/bin/env bash
# Makes fuzz/ a package with the product's versions of the crates, and fills fuzz/corpus from the repository's own files.
set -euo pipefail
cd "$(dirname "$0")/.."
cp fuzz/Cargo.toml.in fuzz/Cargo.toml
cp Cargo.lock fuzz/
built=tests/suite/binary/fixtures/built
propeller=tests/fixtures/propeller
seeds=0

# seed TARGET: standard input becomes a seed.
seed() {
  mkdir -p "fuzz/corpus/$1"
  seeds=$((seeds + 1))
  cat >"fuzz/corpus/$1/seed-$seeds"
}

# section FILE NAME: its bytes.
section() {
  local offset size
  read -r offset size < <(readelf -SW "$1" | sed 's/.*] //' | awk -v name="$2" '$1 == name { print $4, $5 }')
  dd if="$1" bs=1 skip=$((0x$offset)) count=$((0x$size)) status=none
}

# A profile's header with each of its functions in turn, since short inputs run faster.
for profile in $propeller/old.yaml tests/fixtures/profile/stackvm-dfs.yaml; do
  for function in $(seq "$(grep -c '^  - name' "$profile")"); do
    seed yaml < <(awk -v keep="$function" '/^  - name/ { n++ } !n || n == keep || /^\.\.\./' "$profile")
  done
done
seed yaml < <(sed -n '/^pub const SMALL/,/^\.\.\./ { s/.*"//; p }' tests/suite/profile/yaml.rs)
seed yaml <<<"{ header: { profile-version: 1, binary-name: &a \"a\\n\", profile-flags: [ sample ] },
  functions: [ { name: *a, fid: 0, hash: 0o7, exec: 1, nblocks: 1, blocks: [ { bid: 0, insns: 1, events: 2 } ] } ] }"

for profile in datasets/demo/router/{old,new}/profile.fdata; do
  for first in 1 21 41 61 81 101; do seed fdata < <(sed -n "$first,+19p" "$profile"); done
done
seed fdata < <(printf 'boltedcollection\nno_lbr cycles:u\n1 main 0 3\n1 odd\\ name/1 4 1\n4 main 8 3 [unknown] 10 2\n')

# These addresses are in `names`, in `names.bolted` and in `tails`.
seed aggregated < <(printf 'E cycles\nT 1615 1640 1645 3\nB 1640 ab:1650 9 1\nR 1645 1610 1615 2\nF 15f0 1600 2\n')
seed aggregated < <(printf 'T 3010 3080 30a4 3\nf 3000 3020 2\nr 3040 3060 4\nB X:0 3000 1 0\n')
seed aggregated < <(printf 'S 1610 4\nS 3004 1\n')
mapping='PERF_RECORD_MMAP2 7/7: [0x5014dc(0x1000) @ 0x4dc 00:00 0 0]: r-xp /opt/tails'
records=' 0x501527/0x501511/P/-/-/0  0x501523/0x501527/M/-/-/0  0x50151f/0x501523/P/-/-/0  0x5014e5/0x50151f/P/-/-/0'
seed perf_script < <(printf '%s\n\n\t501515\n\t5014ea\n\t7ffff7dfd24a\n%s\n3\n\t501511\n\t50150a\n' "$mapping" "$records")
seed perf_script < <(printf '%s\ntails 7 [001] 1.5: 9 cycles:u: \n\t515 leaf (/opt/tails)\n\t53c f (inlined)\n' "$mapping")
seed perf_script < <(printf '%s\n  tails 7 1.5: 9 cycles:u: 501515 leaf+0x4 (/opt/tails)\n' "${mapping/00:00 0 0/<ab>}")
seed perf_script < <(printf '%s\n\t1515\n\t14f6\n\t155d\n' "${records//0x50/0x}")

for recording in tests/fixtures/perf/*.data; do seed perf_data <"$recording"; done

seed clusters_and_orders <$propeller/old.clusters
seed clusters_and_orders < <(printf 'v1\nm ./scan.c\nf scan alias\nc 0 2\nh 0:ab 2:1\n@ note\n')
seed clusters_and_orders < <(printf '!scan/alias M=scan.c\n!!0 1 3\n!!2\n!main\n')
seed clusters_and_orders < <(printf '# hot\nscan\nscan.__part.1\r\nweigh\nscan.cold\n')

seed manifest <datasets/demo/fleet.yaml
seed manifest < <(sed -n '/^defaults:/,/^```/ { /^```/!p }' docs/nightly.md)
seed manifest <<<"targets:
  - &a { name: a, binary: a, old_binary: b, bolted_binary: c, clusters: d, symbol_order: e, samples: f, debug_dir: [g] }
  - { <<: *a, name: b, output_format: fdata, all_functions: true, skip_stage: hash, ignore_hash: true, name_distance: 3 }"

for binary in "$built"/* $propeller/split tests/fixtures/stacks/tails{,_arm64} tests/fixtures/profile/odd_names; do
  seed elf <"$binary"
done

seed block_tables < <(section $built/names.bolted .note.bolt_bat)
for binary in $propeller/{old,split}; do seed block_tables < <(section "$binary" .llvm_bb_addr_map); done
