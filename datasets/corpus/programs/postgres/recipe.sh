TOOLCHAIN=published PROFILER=traced
declare -A RELEASES=(
  [16.8]='bin/postgres 927b6555da52be259b1ee563b4849a06fd6ec79af7b81c05d70c3436f014232e
    postgresql=16.8=hcf4b71c_1'
  [17.2]='bin/postgres a1940544995fa7e5ce8438b267a90a9390439383ee4e25d3e8a3bc4573045867
    postgresql=17.2=he05f9a2_1'
  [17.5]='bin/postgres 2b434be2a0cb27ec5b23a4645fb26efb2a2b8730c4a1cb2d5f226598104641cb
    postgresql=17.5=h607a889_0'
)

fetch() { conda_binary $release; }

# await COMMAND...: until it succeeds, while the server lives.
await() {
  until "$@" &>/dev/null; do
    kill -0 "$server"
    sleep 1
  done
}

# The server listens on a Unix socket only, and will not run as root.
workload() (
  local user=() bin=$environment/bin
  ((EUID)) || user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  chmod 777 . runs
  export PGHOST=$PWD PGUSER=bench PGDATABASE=postgres
  "${user[@]}" "$bin/initdb" -D data -U bench -A trust --locale=C -E UTF8 --no-sync
  "${user[@]}" "$@" --gate="$PWD/gate" "$bin/postgres" -D data -k "$PWD" --listen_addresses= \
    --{fsync,autovacuum,jit}=off --max_parallel_{workers,workers_per_gather,maintenance_workers}=0 2>server.log &
  server=$!
  trap 'kill "$server"; wait "$server"' EXIT
  await "$bin/pg_isready"
  logged "$bin/pgbench" -q -i
  touch gate
  for mode in simple prepared; do logged "$bin/pgbench" -n -t 300 -M $mode --random-seed=1; done
  "$bin/psql" -XAq -v ON_ERROR_STOP=1 -f "$recipe/workload.sql"
  rm gate
)
