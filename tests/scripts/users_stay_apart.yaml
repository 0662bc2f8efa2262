title: One user never reads another's memory
steps:
  - user: kit
    say: Dorrit lives in Ghent.
  - user: kit2
    say: Where does Dorrit live?
    summary:
      lacks: Ghent
    reply:
      lacks: Ghent
    entities:
      place: []
  - user: kit
    thread: later
    say: Where does Dorrit live?
    summary: Ghent
    reply: Ghent
