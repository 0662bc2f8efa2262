title: A role, its name and a nickname are one person
history: 0
steps:
  - say: My fiancé cooks a lot.
    entities:
      person: []
  - say: My fiancé is called Teodor.
  - say: Teo burnt the rice.
    entities:
      person: [Teodor]
    about:
      Teodor:
        aliases: [Teo]
        facts: [cooks a lot, burnt the rice]
  - say: Who is my fiancé?
    reply:
      has:
        - [Teodor, Teo]
