TOOLCHAIN=rustc
# toml_edit, with the parser library and the map of its day.
declare -A RELEASES=([0.21.1]='0.5.40 2.2.6' [0.22.20]='0.6.18 2.5.0' [0.22.22]='0.6.20 2.6.0')

fetch() {
  cat >Cargo.toml <<END
[package]
name = "driver"
edition = "2021"

[[bin]]
name = "driver"
path = "driver.rs"

[dependencies]
toml_edit = "=$version"
winnow = "=${release% *}"
indexmap = "=${release#* }"
END
  logged cargo generate-lockfile
}
compile() { cargo_install driver --path=. "$@"; }
workload() { "$1" "$(generated toml)/services.toml"; }
