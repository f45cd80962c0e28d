row: profile, old function and new function
columns:
  - { name: target, type: text, about: "The target's name." }
  - { name: run_id, type: text, about: "The run that wrote the row." }
  - { name: profile, type: integer, about: "Which of the target's profiles, from 0." }
  - { name: old_name, type: text, nullable: true, about: "The function in the profile. Null if it was added." }
  - { name: new_name, type: text, nullable: true, about: "The function in the new binary. Null if it was lost." }
  - { name: method, type: text, about: "The stage or rule that made the match." }
  - { name: relation, type: text, about: "`same`, `renamed`, `cloned`, `split`, `inlined`, `outlined`, `removed` or `added`." }
  - { name: confidence, type: real, about: "The chance that the match is right. For inlined, outlined and cloned code, how surely its blocks were found." }
  - { name: rivals, type: text_list, about: "Other new functions that were candidates, best first." }
  - { name: weight, type: integer, about: "Input weight: the sum of the next four. Over a target it sums to `weight_total`." }
  - { name: weight_exact, type: integer, about: "As in `targets`." }
  - { name: weight_matched, type: integer, about: "As in `targets`." }
  - { name: weight_weak, type: integer, about: "As in `targets`." }
  - { name: weight_dropped, type: integer, about: "As in `targets`." }
  - { name: demangled_name, type: text, about: "Of the new function, or of the old one if it was lost." }
  - { name: namespace, type: text, about: "Its namespace, class or module. Empty for C." }
  - { name: source_file, type: text, nullable: true, about: "From debug data or file symbols. A lost function has one only with `old_binary`." }
  - { name: reason, type: text, nullable: true, about: "Why weight was dropped, if any was." }
