// The side panel: the list of entities, or all that is known about one.

function showTypes() {
  byId("types").replaceChildren(...types.map((type) => {
    const onclick = () => {
      if (!state.hiddenTypes.delete(type.name)) state.hiddenTypes.add(type.name);
      button.setAttribute("aria-pressed", !state.hiddenTypes.has(type.name));
      if (state.selected && !isShown(state.selected)) state.selected = null;
      update();
    };
    const count = html("span", { class: "count" }, type.count.toLocaleString("en"));
    const button = html("button", { class: "chip", "aria-pressed": true, onclick }, icon(type.colour), type.heading, count);
    return button;
  }));
}

function showPanel(results) {
  byId("results").hidden = Boolean(state.selected);
  byId("detail").hidden = !state.selected;
  if (state.selected) {
    byId("detail").replaceChildren(...detailOf(state.selected).filter(Boolean));
    byId("detail").scrollTop = 0;
    return;
  }
  const order = results.length ? "Most mentioned first" : "No entities";
  byId("found").textContent = state.query ? plural(results.length, "match", "matches") : order;
  byId("list").replaceChildren(pagedList("entities", results, resultRow));
}

function resultRow({ entity, message }) {
  const [enter, leave] = [() => hover(entity), () => hover(null)];
  const attributes = {
    class: "row", "data-entity": entity.index, onclick: () => select(entity),
    onpointerenter: enter, onpointerleave: leave, onfocus: enter, onblur: leave,
  };
  const note = message ? excerpt(message) : hintFor(entity);
  return html("button", attributes,
    icon(entity.colour),
    html("bdi", { class: "name" }, entity.name),
    html("span", { class: "count", title: plural(entity.messages.length, "message") }, String(entity.messages.length)),
    note && html("span", { class: "note" }, note));
}

function excerpt(message) {
  const start = message.key.indexOf(state.query.split(" ")[0]);
  const from = start > 24 ? message.text.lastIndexOf(" ", start - 12) + 1 : 0;
  return (from ? "…" : "") + message.text.slice(from, from + 120);
}

// Enough to tell two entities of one name apart.
function hintFor(entity) {
  const alias = state.query && !fitsQuery(fold(entity.name)) && entity.aliases.find((each) => fitsQuery(fold(each)));
  if (alias) return `also ${alias}`;
  const roles = relationsOf(entity).filter((relation) => relation.to === entity && relation.current);
  const role = roles.find(({ from }) => from === you || entity.type === "person" || roles.length === 1);
  return role && `${role.from === you ? "your" : `${role.from.name}’s`} ${relationWords(role)}`;
}

function relationsOf(entity) {
  const relations = entity.edges.flatMap((edge) => edge.relations);
  return relations.sort((a, b) => b.current - a.current || (b.from === you) - (a.from === you));
}

function detailOf(entity) {
  const facts = (current) => entity.facts.filter((fact) => fact.current === current).sort((a, b) => byTime(b.message, a.message));
  const together = entity.edges.filter((edge) => !edge.relations.length).map((edge) => otherEnd(edge, entity));
  const about = [entity === you ? data.user : entity.kind ?? entity.type.replaceAll("_", " "), plural(entity.messages.length, "message")];
  return [
    html("button", { class: "back", onclick: () => select(null) }, state.query ? "← Matches" : "← All entities"),
    html("h2", { tabindex: -1 }, icon(entity.colour), html("bdi", {}, entity.name)),
    html("p", { class: "about" }, about.join(" · ")),
    entity.aliases.length && html("p", { class: "about" }, `Also called ${entity.aliases.join(", ")}`),
    section("Known", "relations", entity.claims.filter((claim) => !claim.entity), claimRow),
    section("Relations", "relations", relationsOf(entity), (relation) => relationRow(relation, entity)),
    section("Current facts", "facts", facts(true), factRow),
    section("Former facts", "facts former", facts(false), factRow),
    section("Mentioned with", "together", together, (other) => entityLink(other)),
    section("Messages", "messages", entity.messages.toReversed(), messageRow),
  ];
}

function section(title, className, items, build) {
  const heading = html("h3", {}, title, html("span", { class: "count" }, items.length.toLocaleString("en")));
  return items.length && html("section", { "aria-label": title }, heading, pagedList(className, items, build, 20));
}

function relationRow(relation, entity) {
  const isOwn = relation.from === entity;
  const words = html("span", { class: "note" }, relationWords(relation) + (isOwn ? "" : " of"));
  return [words, " ", entityLink(isOwn ? relation.to : relation.from)];
}

function claimRow(claim) {
  const source = claim.message ? `Said on ${writeDay(claim.message.day)}` : "Stated by you";
  return [html("span", { class: "note" }, relationWords(claim)), " ", html("bdi", { title: source }, claim.value)];
}

function factRow(fact) {
  const until = fact.until ? ` · until ${writeDay(fact.until)}` : "";
  const source = html("details", {}, html("summary", { class: "note", title: "Show the message" }, writeDay(fact.message.day) + until));
  source.addEventListener("toggle", () => source.append(html("blockquote", {}, messageRow(fact.message))), { once: true });
  return [markedText(fact.message, fact.text, true), source];
}

function messageRow(message) {
  return [markedText(message), html("p", { class: "note" }, origin(message))];
}
