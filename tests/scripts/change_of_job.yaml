title: A new job retires the old one
history: 0
steps:
  - at: 2026-01-12
    say: Noor works at Halvex.
  - after: 8 weeks
    say: Noor has left Halvex and now works at Quillon.
    about:
      Noor:
        facts:
          has: Quillon
          lacks: works at Halvex
        former: works at Halvex
  - thread: another
    say: Where does Noor work?
    summary: Quillon
    reply: Quillon
  - say: Where did Noor work before?
    reply: Halvex
