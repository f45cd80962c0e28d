# Three small programs, each profiled on its old build and repaired for its new one.
defaults:
  bolt_version: 22
  profile_date: 2026-12-20

targets:
  # Only the stale profile was kept.
  - name: stackvm
    binary: stackvm/new/binary
    profile: stackvm/old/profile.yaml
    weight: 1200

  # The profiled build was kept too, which gives better matches.
  - name: router
    binary: router/new/binary
    profile: router/old/profile.yaml
    old_binary: router/old/binary
    weight: 300

  # fdata, which llvm-bolt cannot match to another build at all.
  - name: wordfreq
    binary: wordfreq/new/binary
    profile: wordfreq/old/profile.fdata
    old_binary: wordfreq/old/binary
    weight: 40
