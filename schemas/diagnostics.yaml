row: problem
columns:
  - { name: target, type: text, about: "The target's name." }
  - { name: run_id, type: text, about: "The run that wrote the row." }
  - { name: severity, type: text, about: "`error`, which holds the target or costs it the files of one input, or `warning`." }
  - { name: code, type: text, about: "A stable name for this kind of problem." }
  - { name: input, type: text, nullable: true, about: "The file or URL at fault." }
  - { name: line, type: integer, nullable: true, about: "The line in it, from 1." }
  - { name: message, type: text, about: "The cause, then the remedy." }
  - { name: remedy, type: text, about: "The remedy alone." }
