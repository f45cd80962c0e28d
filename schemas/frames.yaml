row: frame of a distinct stack in `samples`
columns:
  - { name: target, type: text, about: "The target's name." }
  - { name: run_id, type: text, about: "The run that wrote the row." }
  - { name: stack, type: integer, about: "Numbers the target's distinct stacks, from 0." }
  - { name: depth, type: integer, about: "0 at the root." }
  - { name: is_leaf, type: boolean, about: "Whether this is the stack's innermost frame." }
  - { name: count, type: integer, about: "Samples with this stack. It repeats on each of the stack's frames." }
  - { name: demangled_name, type: text, about: "The function or inlined call, or `[external]` or `[ambiguous]`." }
  - { name: name, type: text, nullable: true, about: "The function whose code it is, in the sampled binary." }
  - { name: new_name, type: text, nullable: true, about: "What that function has become in the new binary. Null if it was lost." }
  - { name: origin, type: text, about: "`seen`, `inlined`, `inferred` or `ambiguous`." }
  - { name: evidence, type: text, nullable: true, about: "What an inferred frame rests on." }
