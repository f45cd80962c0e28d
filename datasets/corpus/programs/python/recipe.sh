TOOLCHAIN=published PROFILER=traced
declare -A RELEASES=(
  [3.13.7]='bin/python3.13 51e6393fd128cdc0418445f5f5e1317fb72edc7c1c0a4db80179f884353e02e4
    python=3.13.7=h2b335a9_100_cp313'
  [3.13.9]='bin/python3.13 c787205091dc356899e64730963d63f111aac0764cb1c46bee2e154bfaf1d9ab
    python=3.13.9=hc97d973_101_cp313'
  [3.14.0]='bin/python3.14 2dfae1054ff0429363fb291c56233f6a8dda16eae7019bb6416d8df0d456080e
    python=3.14.0=h32b2ec7_102_cp314'
)

fetch() { conda_binary $release; }

# A hot branch of every free() turns on where in a megabyte the arenas begin, so four runs stand in for address
# randomisation.
workload() {
  local base
  for base in 0x40{0,4,8,c}0000; do
    "$@" --aspace-minaddr="$base" "$environment/bin/$traced_file" -SBP "$recipe/workload.py"
  done
}
