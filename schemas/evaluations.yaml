row: earlier repair and the profile that was later recorded on its build
columns:
  - { name: target, type: text, about: "The target's name." }
  - { name: run_id, type: text, about: "The run that wrote the row." }
  - { name: profile, type: integer, about: "Which of the target's profiles is the fresh one, from 0." }
  - { name: repair_date, type: date, about: "The date of the repair that is judged." }
  - { name: binary_digest, type: text, about: "The build, as `targets.binary_digest` of that date." }
  - { name: overlap, type: real, about: "How much of the fresh profile's distribution the repair shares, from 0 to 1." }
  - { name: gain_kept, type: real, nullable: true, about: "The share of the fresh profile's layout gain that the repair's layout keeps." }
