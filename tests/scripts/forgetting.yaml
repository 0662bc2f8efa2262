title: What is forgotten is gone, and the rest stays
steps:
  - say: Casimir is in hospital in Gdynia.
  - say: Casimir plays oboe.
  - say: Yevgenia is my tenant.
  - forget_message: in hospital
  - forget: Yevgenia
  - restart
  - rebuild:
    entities:
      person: [Casimir]
      place: []
  - say: What do you know about Casimir?
    summary:
      has: oboe
      lacks: [Gdynia, hospital, Yevgenia]
    reply:
      has: oboe
      lacks: [Gdynia, hospital]
