title: A name that fits two people waits for review
steps:
  - say: Ilse Brandvold is my landlady.
  - say: Ilse Marchetti is my vet.
    reviews: []
  - after: 1 day
    thread: tuesday
    say: Ilse rang.
  - restart
  - entities:
      person: [Ilse Brandvold, Ilse Marchetti]
    reviews: [Ilse]
  - confirm: [Ilse, Ilse Marchetti]
    reviews: []
    about:
      Ilse Marchetti:
        facts: rang
      Ilse Brandvold:
        facts:
          has: landlady
          lacks: rang
  - undo:
    reviews: [Ilse]
  - reject: Ilse
    about:
      Ilse Marchetti:
        facts:
          lacks: rang
