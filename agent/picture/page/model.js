// The memory's records, linked to each other, and what the reader has chosen to see.

const data = JSON.parse(document.getElementById("data").textContent);
const { entities, messages, events } = data;
const you = entities[0];

const BUILT_IN_TYPES = { person: "People", place: "Places", organization: "Organizations" };
const OTHER_HEADINGS = new Map([["pet", "Pets"]]);
const CUSTOM_COLOURS = 4;
// In a message with more names than this, each is joined only to the next.
const MOST_PAIRED = 5;

const state = { query: "", hiddenTypes: new Set(), selected: null, view: "map" };

function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function linkRecords() {
  entities.forEach((entity, index) => {
    const key = fold([entity.name, ...entity.aliases].join("\n"));
    Object.assign(entity, { index, key, messages: [], edges: [] });
  });
  for (const message of messages) {
    for (const mark of message.marks) mark.entity = entities[mark.entity];
    message.key = fold(message.text);
    message.entities = [...new Set(message.marks.map((mark) => mark.entity))];
    for (const entity of message.entities) entity.messages.push(message);
  }
  for (const fact of [...events, ...entities.flatMap((entity) => entity.facts)]) {
    fact.message = messages[fact.message];
  }
  for (const entity of entities) {
    for (const claim of entity.claims) Object.assign(claim, { entity: entities[claim.entity], message: messages[claim.message] });
    const sources = [...entity.facts, ...entity.claims].map((each) => each.message).filter(Boolean);
    entity.messages = [...new Set([...entity.messages, ...sources])].sort(byTime);
  }
}

function byTime(one, other) {
  return (one.day + one.time).localeCompare(other.day + other.time);
}

function findEdges() {
  const byPair = new Map();
  function edgeOf(one, other) {
    const key = Math.min(one.index, other.index) * entities.length + Math.max(one.index, other.index);
    if (!byPair.has(key)) {
      const edge = { from: one, to: other, relations: [], kind: "together" };
      byPair.set(key, edge);
      one.edges.push(edge);
      other.edges.push(edge);
    }
    return byPair.get(key);
  }
  for (const relation of data.relations) {
    const [from, to] = [entities[relation.from], entities[relation.to]];
    if (from === to) continue;
    const edge = edgeOf(from, to);
    const same = edge.relations.find((each) => each.label === relation.label && each.from === from);
    if (same) same.current ||= relation.current;
    else edge.relations.push({ ...relation, from, to });
    edge.kind = edge.relations.some((each) => each.current) ? "current" : "former";
  }
  for (const { entities: named } of messages) {
    const reach = named.length > MOST_PAIRED ? 1 : MOST_PAIRED;
    named.forEach((one, at) => named.slice(at + 1, at + 1 + reach).forEach((other) => edgeOf(one, other)));
  }
  return [...byPair.values()];
}

function findTypes() {
  const named = entities.slice(1);
  const names = new Set([...Object.keys(BUILT_IN_TYPES), ...named.map((entity) => entity.type)]);
  you.colour = "you";
  return [...names].map((name, index) => {
    const isBuiltIn = Object.hasOwn(BUILT_IN_TYPES, name);
    const colour = isBuiltIn ? name : `custom${index % CUSTOM_COLOURS}`;
    const members = named.filter((entity) => entity.type === name);
    for (const entity of members) entity.colour = colour;
    const heading = isBuiltIn ? BUILT_IN_TYPES[name] : OTHER_HEADINGS.get(name) ?? name.replaceAll("_", " ");
    return { name, colour, heading, count: members.length };
  }).filter((type) => type.count);
}

linkRecords();
const edges = findEdges();
const types = findTypes();
const ranked = [
  ...(you.edges.length || you.facts.length || you.claims.length ? [you] : []),
  ...entities.slice(1).sort((a, b) => b.messages.length - a.messages.length || b.edges.length - a.edges.length),
];

function otherEnd(edge, entity) {
  return edge.from === entity ? edge.to : edge.from;
}

function isShown(entity) {
  return !state.hiddenTypes.has(entity.type);
}

function fitsQuery(key) {
  return state.query.split(" ").every((word) => key.includes(word));
}

// Those whose name fits the search, then those with a message that does.
function searchResults() {
  const shown = ranked.filter(isShown);
  const startsWith = (entity) => Number(entity.key.startsWith(state.query));
  const byName = shown.filter((entity) => fitsQuery(entity.key)).sort((a, b) => startsWith(b) - startsWith(a));
  const byMessage = shown
    .filter((entity) => !fitsQuery(entity.key))
    .map((entity) => ({ entity, message: entity.messages.findLast((message) => fitsQuery(message.key)) }))
    .filter((result) => result.message);
  return [...byName.map((entity) => ({ entity })), ...byMessage];
}
