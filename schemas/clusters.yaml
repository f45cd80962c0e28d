row: block in the repaired Propeller cluster file
columns:
  - { name: target, type: text, about: "The target's name." }
  - { name: run_id, type: text, about: "The run that wrote the row." }
  - { name: name, type: text, about: "The function, as the cluster file names it." }
  - { name: module, type: text, nullable: true, about: "Its source file, where the name alone is ambiguous." }
  - { name: cluster, type: integer, about: "The cluster within the function, from 0." }
  - { name: position, type: integer, about: "The block's place in the cluster, from 0." }
  - { name: block, type: integer, about: "The block's id in the new binary's address map." }
  - { name: clone, type: integer, about: "Which clone of the block. 0 is the original." }
