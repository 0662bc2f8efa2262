title: Names that look alike stay apart, and one name can have two types
steps:
  - say: I play squash with Daniel Moreno.
  - say: Daniela Moreno does my taxes.
  - say: My niece Florence is six.
  - say: We land in Florence on Monday.
    entities:
      person: [Daniel Moreno, Daniela Moreno, Florence]
      place: [Florence]
  - thread: accounts
    say: Who does my taxes?
    reply:
      has: Daniela
      lacks: Daniel
