title: Settings add a type, an alias and a date order
settings:
  day_first: true
  aliases:
    Benedikt Aumann: [Moose]
  types:
    ticket:
      patterns: ['OPS-\d+']
steps:
  - at: 2026-03-12
    say: Benedikt Aumann opened OPS-600 and OPS-700.
  - say: Moose wants OPS-600 closed by 03/04/2026.
    entities:
      person: [Benedikt Aumann]
      ticket: [OPS-600, OPS-700]
      date: [2026-04-03]
    about:
      OPS-600:
        mentions: 2
