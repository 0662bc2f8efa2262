- title: Customers
  type: organization
  clusters:
    - [Brindle Corp, BRINDLE Corporation]
    - [Harlow Transit Authority, HTA]
    - Fenwick Fund II
    - Fenwick Fund III
- title: Friends
  type: person
  clusters:
    - [Zoë Lindqvist, Zoe Lindqvist]
    - Daniel Moreno
    - Daniela Moreno
- title: A visit
  conversation: |
    I met [Robert Quill|person:robert] in [Tartu|place] yesterday.
    [He|=robert] works at [Brindle Corp|organization].
    [Bob Quill|person:robert] sends his regards.
