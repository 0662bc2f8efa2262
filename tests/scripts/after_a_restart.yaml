title: People, places and dates outlive a restart
history: 0
steps:
  - at: 2026-01-14 10:00
  - say: I had lunch with Imogen and Tariq in Osaka last May to go over the Q3 figures.
  - say: Next week I'm driving to Leipzig to see Professor Lindqvist on February 9th.
  - say: The launch is on November 3rd and the customer is Brindle Corp.
    entities:
      person: [Imogen, Tariq, Professor Lindqvist]
      place: [Osaka, Leipzig]
  - restart
  - say: Who have I told you about?
    summary: [Imogen, Tariq, Lindqvist]
    reply: [Imogen, Tariq, Lindqvist]
  - say: Which cities came up?
    reply:
      has: [Osaka, Leipzig]
      lacks: [Imogen, Brindle]
  - say: When is the launch?
    reply:
      has:
        - [2026-11-03, November 3, November 3rd, 3 November]
