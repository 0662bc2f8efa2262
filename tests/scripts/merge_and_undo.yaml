title: A merge can be undone, and stays undone
steps:
  - say: Wren Adair is a pilot.
  - say: Wren Oduya keeps bees.
  - merge: [Wren Adair, Wren Oduya]
    about:
      Wren Adair:
        facts: [pilot, bees]
  - restart
  - undo
  - rebuild:
    entities:
      person: [Wren Adair, Wren Oduya]
    about:
      Wren Adair:
        facts: {has: pilot, lacks: bees}
      Wren Oduya:
        facts: {has: bees, lacks: pilot}
