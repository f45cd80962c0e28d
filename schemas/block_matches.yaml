row: executed block and its new place
columns:
  - { name: target, type: text, about: "The target's name." }
  - { name: run_id, type: text, about: "The run that wrote the row." }
  - { name: profile, type: integer, about: "Which of the target's profiles, from 0." }
  - { name: old_name, type: text, nullable: true, about: "The function in the profile." }
  - { name: new_name, type: text, nullable: true, about: "The function in the new binary. Null if it was lost." }
  - { name: old_block, type: integer, about: "The block's id in the profile." }
  - { name: new_block, type: integer, nullable: true, about: "Its id in the new function. Null if it was lost." }
  - { name: method, type: text, about: "The evidence for the match." }
  - { name: old_count, type: integer, about: "The old block's count." }
  - { name: new_count, type: integer, about: "The new block's count, after inference." }
