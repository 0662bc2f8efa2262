title: Dates count from when a message was written
history: 0
steps:
  - at: 2024-05-15 18:30
    say: I saw Odile yesterday.
    entities:
      date: [2024-05-14]
  - at: 2026-03-12 09:00
    say: We sat with April and may meet her again in June.
  - rebuild:
    entities:
      person: [Odile, April]
      date: [2024-05-14, 2026-06-01..2026-06-30]
  - say: When did I see Odile?
    summary: [2026-03-12, 2024-05-14]
    reply:
      matches: 2024-05-14|May 14|14(th)? May
