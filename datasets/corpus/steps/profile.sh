# Each profile_* function runs the recipe's workload on ./binary, and leaves profile.fdata.
PROFILER=instrumented
CLOCK_SAMPLES=200000
BRANCH_SAMPLES=3000

# logged COMMAND...: shows its output only if it fails.
logged() {
  if ! "$@" >log 2>&1; then
    cat log >&2
    return 1
  fi
}

# launcher COMMAND: writes ./launch, which a workload runs in place of the binary.
launcher() {
  printf '#!/bin/sh\nexec %s "$@"\n' "$1" >launch
  chmod +x launch
}

# Exact counts, from llvm-bolt's instrumentation.
profile_instrumented() {
  local emulator='' runtime=()
  if [[ $toolchain == arm64 ]]; then
    emulator='qemu-aarch64 -L /usr/aarch64-linux-gnu'
    runtime=(-runtime-instrumentation-lib="$ARM64_RUNTIME")
  fi
  mkdir runs
  logged llvm-bolt binary -instrument -instrumentation-file="$PWD/runs/run" -instrumentation-file-append-pid \
    -instrumentation-binpath="$PWD/instrumented" "${runtime[@]}" -o instrumented
  launcher "$emulator '$PWD/instrumented'"
  (workload "$PWD/launch" >/dev/null)
  logged merge-fdata runs/* -o profile.fdata
}

# For a published binary. Its workload is given valgrind's command, to put before its own.
profile_callgrind() {
  workload valgrind -q --tool=callgrind --dump-instr=yes --dump-line=no --collect-jumps=yes --compress-pos=no \
    --compress-strings=no --demangle=no --separate-recs=1 --callgrind-out-file="$PWD/callgrind.out" >/dev/null
  python3 "$corpus/tools/callgrind.py" callgrind.out "$traced_file" >branches.txt
  logged perf2bolt binary -pa -p branches.txt -o profile.fdata
}

# The same with our own valgrind tool, which sees every taken branch.
profile_traced() {
  mkdir runs
  "$corpus/tools/build-tracer.sh" tracer
  # Debian's `valgrind` is a script that adds to the environment.
  workload env -i PYTHONHASHSEED=0 VALGRIND_LIB="$PWD/tracer" "$(command -v valgrind.bin)" -q --tool=branches \
    --vgdb=no --out="$PWD/runs/trace" >/dev/null
  python3 "$corpus/tools/aggregate.py" traces binary "$traced_file" runs/* >branches.txt
  logged perf2bolt binary -strict=0 -pa -p branches.txt -o profile.fdata
}

# The exact profile, thinned at random.
profile_sampled() { python3 "$corpus/tools/thin.py" "$out/$original/profile.fdata" >profile.fdata; }

# Samples of 32 consecutive taken branches, as a last-branch record holds them, through perf2bolt.
profile_lbr() {
  gcc -O2 -o sampler "$corpus/tools/branch-sampler.c"
  mkdir runs
  launcher "'$PWD/sampler' -o '$PWD/runs/'\$\$ -s \$\$ -p 200 -- '$out/$original/binary'"
  local samples=0
  while ((samples < BRANCH_SAMPLES)); do
    (workload "$PWD/launch" >/dev/null)
    samples=$(cat runs/* | grep -c /0x)
  done
  python3 "$corpus/tools/aggregate.py" samples binary runs/* >branches.txt
  logged perf2bolt binary -pa -p branches.txt -o profile.fdata
}

# Software-clock samples with no branches, through perf2bolt.
profile_clock() {
  local trial
  trial=$(record_clock 3)
  record_clock $(((3 * CLOCK_SAMPLES + trial - 1) / trial)) >/dev/null
  logged perf2bolt -nl -p perf.data -o profile.fdata "$out/$original/binary"
}

# record_clock RUNS: prints how many samples fell in the binary.
record_clock() {
  {
    declare -p corpus recipe cache scratch
    declare -f
  } >functions.sh
  perf record -q -N -e cpu-clock:u -F 20000 -o perf.data -- \
    bash -e -O extglob -c 'source functions.sh; for _ in $(seq "$1"); do (workload "$2"); done' \
    workload "$1" "$(realpath binary)" >/dev/null
  perf script -i perf.data -F ip,dso | grep -cF "($(realpath binary))"
}
