row: caller and callee in the repaired profile
columns:
  - { name: target, type: text, about: "The target's name." }
  - { name: run_id, type: text, about: "The run that wrote the row." }
  - { name: caller, type: text, about: "As `functions.name`." }
  - { name: callee, type: text, about: "As `functions.name`." }
  - { name: weight, type: integer, about: "Calls, summed over the call sites." }
  - { name: normalized_weight, type: real, about: "The weight divided by the callee's samples." }
  - { name: avg_call_offset, type: real, about: "The call sites' offset in the caller, in bytes, averaged by weight." }
