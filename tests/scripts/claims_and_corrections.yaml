title: The user's word on a claim holds, and can be taken back
steps:
  - say: I live in Portland.
  - say: My sister Imogen lives in Leipzig.
    claims:
      me: {home: Portland, sister: Imogen}
      Imogen: {home: Leipzig}
  - dismiss: Leipzig
    entities:
      place: [Portland]
  - after: 2 days
    state: [me, home, Bend]
    claims:
      me: {home: Bend, former home: Portland}
  - restart
  - retract: [me, home, Bend]
    claims:
      me: {home: Portland, former home: []}
