row: function of the new binary that has counts (every function, with `all_functions`)
columns:
  - { name: target, type: text, about: "The target's name." }
  - { name: run_id, type: text, about: "The run that wrote the row." }
  - { name: name, type: text, about: "BOLT's name for the function." }
  - { name: stable_name, type: text, about: "The name without the parts that change from build to build." }
  - { name: demangled_name, type: text, about: "The name as its author wrote it." }
  - { name: namespace, type: text, about: "Its namespace, class or module. Empty for C." }
  - { name: address, type: text, about: "As 16 hex digits." }
  - { name: size, type: integer, about: "In bytes." }
  - { name: hash, type: text, nullable: true, about: "BOLT's function hash, as 16 hex digits. Null where llvm-bolt builds no control-flow graph." }
  - { name: block_count, type: integer, nullable: true, about: "Its basic blocks. Null with the hash." }
  - { name: entry_count, type: integer, about: "How often it is entered, after the repair." }
  - { name: weight, type: integer, about: "Its entry, branch and call counts, or its samples, after the repair." }
