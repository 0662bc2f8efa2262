title: A pronoun, a full name and a nickname reach the same person
history: 0
steps:
  - say: Ravi's wife Jo is a vet at St. Brannock's.
  - say: She covers weekends.
  - after: 3 days
    say: Josephine got promoted to senior vet.
  - say: Josie's car broke down.
    entities:
      person: [Ravi, Josephine]
    about:
      Josephine:
        aliases: [Jo, Josie]
        facts: [covers weekends, senior vet, car broke down]
      Ravi:
        mentions: 1
