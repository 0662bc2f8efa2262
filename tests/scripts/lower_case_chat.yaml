title: Lower-case chat and other scripts
history: 0
steps:
  - say: had coffee w marisol in porto, she's at veltrix now
    entities:
      person: [Marisol]
      place: [Porto]
      organization: [Veltrix]
  - say: My tutor is 한지우.
  - say: My neighbour is 오태린.
    entities:
      person: [Marisol, 한지우, 오태린]
  - say: who's my tutor
    reply:
      has: 한지우
      lacks: 오태린
