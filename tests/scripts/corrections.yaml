title: The user's corrections outlive a rebuild
steps:
  - declare: [Quillfeather, organization]
  - say: The invoice from quillfeather is overdue.
  - say: I met Tamsin Okoro at the board meeting.
  - say: I asked Tamsin to walk my dog.
    entities:
      person: [Tamsin Okoro]
  - split: [Tamsin Okoro, Tamsin]
    entities:
      person: [Tamsin Okoro, Tamsin]
  - rename: [Tamsin Okoro, Tamsin Okoro-Hale]
  - retype: [Quillfeather, place]
  - restart
  - rebuild:
    entities:
      person: [Tamsin Okoro-Hale, Tamsin]
      organization: []
      place: [Quillfeather]
    about:
      Tamsin Okoro-Hale:
        facts: {has: board, lacks: dog}
