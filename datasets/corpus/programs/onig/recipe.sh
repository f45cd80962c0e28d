TOOLCHAIN=gcc STALE_PROFILE=6.9.8
declare -A RELEASES=([6.9.5]=69.5.0 [6.9.8]=69.8.1 [6.9.10]=69.9.1)

fetch() {
  ln -s "$(crate onig_sys "$release")/oniguruma/src" src
  printf '#define %s\n' 'HAVE_'{STDINT,SYS_TYPES,UNISTD,ALLOCA}'_H 1' 'SIZEOF_INT 4' 'SIZEOF_'{LONG,LONG_LONG,VOIDP}' 8' >config.h
}
compile() {
  "$@" -I. -Isrc driver.c src/reg{comp,enc,error,exec,parse,syntax,trav}.c src/{ascii,utf8,st,unicode,onig_init}.c \
    src/unicode_{fold?,unfold}_key.c
}
workload() { "$1" "$(sample_text)"; }
