// Build elements. Remembered text only ever becomes a text node.

const PAGE_SIZE = 100;
const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
}

function plural(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

function dateWriter(options) {
  const format = new Intl.DateTimeFormat("en-GB", { ...options, timeZone: "UTC" });
  return (day) => format.format(new Date(`${day}T00:00Z`));
}

const writeDay = dateWriter({ day: "numeric", month: "short", year: "numeric" });
const writeMonth = dateWriter({ month: "long", year: "numeric" });
const writeShortMonth = dateWriter({ month: "short", year: "numeric" });

// Types differ in shape as well as in colour.
function shapePath(colour, x, y, r) {
  if (colour === "place") {
    const d = r * 1.25;
    return `M${x} ${y - d}l${d} ${d}l${-d} ${d}l${-d} ${-d}z`;
  }
  if (colour === "organization") {
    const d = r * 0.9;
    return `M${x - d} ${y - d}h${2 * d}v${2 * d}h${-2 * d}z`;
  }
  if (colour.startsWith("custom")) return `M${x} ${y - r * 1.2}l${r * 1.15} ${r * 2}h${-r * 2.3}z`;
  return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

function icon(colour) {
  const attributes = { class: `icon ${colour}`, viewBox: "0 0 12 12", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: shapePath(colour, 6, 6, 4.6) }));
}

function entityLink(entity, text = entity.name) {
  return html("button", { class: `link ${entity.colour}`, dir: "auto", onclick: () => select(entity) }, text);
}

function marksWithin(message, text) {
  const offset = message.text.indexOf(text);
  if (offset >= 0) {
    return message.marks
      .filter((mark) => mark.start >= offset && mark.end <= offset + text.length)
      .map((mark) => ({ ...mark, start: mark.start - offset, end: mark.end - offset }));
  }
  // A fact can be put together from parts of a sentence. Then its names are found by their spelling.
  return message.marks.filter((mark) => mark.named).flatMap((mark) => {
    const words = message.text.slice(mark.start, mark.end);
    const [start, end] = [text.indexOf(words), text.indexOf(words) + words.length];
    const isWhole = start >= 0 && !/\p{L}/u.test(text.charAt(start - 1) + text.charAt(end));
    return isWhole ? [{ ...mark, start, end }] : [];
  }).sort((a, b) => a.start - b.start || b.end - a.end);
}

// A message or a fact from it, with the chosen entity marked and other names as links.
// A fact stands without its context, so it also says who a pronoun or a role is.
function markedText(message, text = message.text, isFact = false) {
  const marks = marksWithin(message, text);
  const told = new Set(marks.filter((mark) => mark.named).map((mark) => mark.entity));
  const parts = [];
  let position = 0;
  for (const { start, end, entity, named } of marks) {
    if (start < position) continue;
    const [before, words] = [text.slice(position, start), text.slice(start, end)];
    if (entity === state.selected) parts.push(before, html("mark", { class: entity.colour }, words));
    else if (named) parts.push(before, entityLink(entity, words));
    else if (isFact && !told.has(entity)) parts.push(before, words, html("small", {}, " (", entityLink(entity), ")"));
    else continue;
    told.add(entity);
    position = end;
  }
  return html("p", { class: "said", dir: "auto" }, parts, text.slice(position));
}

function origin(message) {
  const thread = message.thread === "default" ? null : message.thread;
  return [`${writeDay(message.day)}, ${message.time}`, thread, message.speaker].filter(Boolean).join(" · ");
}

// A long list is built a page at a time.
function pagedList(className, items, build, size = PAGE_SIZE) {
  const list = html("ul", { class: className });
  function addPage(from) {
    const rows = items.slice(from, from + size).map((item, at) => html("li", {}, build(item, from + at)));
    list.append(...rows);
    const left = items.length - from - size;
    if (left <= 0) return rows;
    const onclick = () => {
      more.remove();
      const [first] = addPage(from + size);
      (first.querySelector("button") ?? Object.assign(first, { tabIndex: -1 })).focus();
    };
    const more = html("li", { class: "more" }, html("button", { onclick }, `Show more (${left.toLocaleString("en")} left)`));
    list.append(more);
    return rows;
  }
  addPage(0);
  return list;
}
