// Draw the map. Labels keep their size at any zoom, and one is left out rather than overlap another.

const map = byId("map");
const camera = { x: 0, y: 0, zoom: 1, width: 0, height: 0, framed: ranked };
const ZOOM = { least: 0.02, most: 6, fitted: 2.2 };
const LONGEST_LABEL = 28;
const AREA_PER_LABEL = 7000;
const FOREMOST = 12;
const ruler = document.createElement("canvas").getContext("2d");
const graphemes = new Intl.Segmenter();
let lit = null; // the entities that stand out, or null for all
let hovered = null;
let drawing = 0;

// A page that is opened out of sight has no size yet.
function aspectOfMap() {
  return map.clientWidth && map.clientHeight ? map.clientWidth / map.clientHeight : 1.4;
}

function toScreen({ x, y }) {
  return {
    x: (x - camera.x) * camera.zoom + camera.width / 2,
    y: (y - camera.y) * camera.zoom + camera.height / 2,
  };
}

function radiusOf(entity) {
  const size = entity === you ? 10 : Math.min(13, 4 + 1.5 * Math.sqrt(entity.messages.length));
  return size * Math.min(1.1, Math.max(0.35, camera.zoom ** 0.55));
}

function frame(group) {
  if (!group.length || !camera.width) return;
  const [[left, right], [top, bottom]] = [extentOf(group, "x"), extentOf(group, "y")];
  const across = Math.max(camera.width - 150, camera.width * 0.8) / (right - left);
  const down = Math.max(camera.height - 110, camera.height * 0.75) / (bottom - top);
  const zoom = Math.min(ZOOM.fitted, across, down);
  Object.assign(camera, { x: (left + right) / 2, y: (top + bottom) / 2, zoom, framed: group });
  redraw();
}

function pan(dx, dy) {
  Object.assign(camera, { x: camera.x + dx / camera.zoom, y: camera.y + dy / camera.zoom, framed: [] });
  redraw();
}

function zoomBy(factor, x = camera.width / 2, y = camera.height / 2) {
  const [dx, dy] = [x - camera.width / 2, y - camera.height / 2];
  pan(dx, dy);
  camera.zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, camera.zoom * factor));
  pan(-dx, -dy);
}

function showOnMap(results) {
  const { selected, query } = state;
  if (selected) lit = new Set([selected, ...selected.edges.map((edge) => otherEnd(edge, selected))]);
  else lit = query ? new Set(results.map((result) => result.entity)) : null;
  const shown = ranked.filter(isShown);
  // A small map stays still. In a large one, the view moves to what stands out.
  camera.framed = lit?.size && shown.length > 60 ? [...lit].filter(isShown) : shown;
  frame(camera.framed);
  redraw();
}

function hover(entity) {
  if (entity === hovered) return;
  hovered = entity;
  map.classList.toggle("pointing", Boolean(entity));
  redraw();
}

function redraw() {
  drawing ||= requestAnimationFrame(() => {
    drawing = 0;
    for (const entity of ranked) entity.spot = { ...toScreen(entity), r: radiusOf(entity), label: null };
    const inView = ranked.filter((entity) => isShown(entity) && isInside(boxAround(entity.spot, 0, 0)));
    const shownEdges = edges.filter((edge) => isShown(edge.from) && isShown(edge.to));
    map.classList.toggle("crowded", inView.length > 150);
    drawEdges(shownEdges);
    drawLabels(inView, shownEdges);
    drawDots(ranked.filter(isShown));
  });
}

function isLit(entity) {
  return !lit || lit.has(entity) || entity === hovered;
}

function isStressed({ from, to }) {
  return [from, to].some((end) => end === state.selected || end === hovered);
}

// Everything of one look is one path, which keeps a large map quick.
function drawPaths(layer, items, classOf, pathOf) {
  const paths = new Map();
  for (const item of items) paths.set(classOf(item), (paths.get(classOf(item)) ?? "") + pathOf(item));
  const dimFirst = [...paths].sort(([a], [b]) => b.includes("dim") - a.includes("dim"));
  byId(layer).replaceChildren(...dimFirst.map(([name, d]) => svg("path", { class: name, d })));
}

function drawEdges(shownEdges) {
  const classOf = (edge) => `${edge.kind} ${isStressed(edge) ? "stressed" : lit ? "dim" : "plain"}`;
  drawPaths("edges", shownEdges, classOf, ({ from, to }) => `M${from.spot.x} ${from.spot.y}L${to.spot.x} ${to.spot.y}`);
}

// An arrow points at the one who has the role: from you to your boss.
function arrowheads(edge) {
  return relationsShown(edge).map(({ from: { spot: a }, to: { spot: b } }) => {
    const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
    const [ux, uy] = [(b.x - a.x) / length, (b.y - a.y) / length];
    const at = (back, aside) => `${b.x - ux * (b.r + back) - uy * aside} ${b.y - uy * (b.r + back) + ux * aside}`;
    return `M${at(2, 0)}L${at(10, 3.5)}L${at(10, -3.5)}z`;
  }).join("");
}

// Only one direction is worded, or a label could be read either way.
function relationsShown(edge) {
  const holding = edge.relations.filter((relation) => relation.current === (edge.kind === "current"));
  const { from } = holding.find((relation) => relation.from === you) ?? holding[0];
  return holding.filter((relation) => relation.from === from);
}

function drawDots(shown) {
  const classOf = (entity) => `${entity.colour} ${isLit(entity) ? "" : "dim"} ${entity.spot.label ? "" : "nameless"}`;
  drawPaths("dots", shown, classOf, ({ colour, spot }) => shapePath(colour, spot.x, spot.y, spot.r));
  for (const { colour, spot } of shown.filter((entity) => entity === state.selected || entity === hovered)) {
    byId("dots").append(svg("path", { class: `ring ${colour}`, d: shapePath(colour, spot.x, spot.y, spot.r + 4) }));
  }
}

function boxAround({ x, y }, width, height) {
  return { left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2, x, y };
}

function isInside(box) {
  return box.left >= 0 && box.top >= 0 && box.right <= camera.width && box.bottom <= camera.height;
}

function overlaps(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function measured(text, font) {
  const letters = Array.from(graphemes.segment(text.slice(0, 400)), (each) => each.segment);
  if (letters.length > LONGEST_LABEL) text = `${letters.slice(0, LONGEST_LABEL - 1).join("").trim()}…`;
  ruler.font = `${font} ${getComputedStyle(map).fontFamily}`;
  return { text, width: ruler.measureText(text).width + 6 };
}

function isFree(box, others) {
  return isInside(box) && !others.some((other) => overlaps(box, other));
}

function drawLabels(inView, shownEdges) {
  const taken = [...document.querySelectorAll(".legend, .zoom")].map((control) => {
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = control;
    return boxAround({ x: left + width / 2, y: top + height / 2 }, width, height);
  });
  const room = (camera.width * camera.height) / AREA_PER_LABEL;
  const isSparse = inView.length < room;
  const worded = shownEdges.filter((edge) => edge.relations.length && (isStressed(edge) || (isSparse && !lit)));
  byId("labels").replaceChildren(...nameLabels(isSparse ? inView : inView.filter(isLit), room, taken));
  byId("arrows").setAttribute("d", worded.map(arrowheads).join(""));
  byId("edge-labels").replaceChildren(...worded.flatMap((edge) => edgeLabel(edge, taken)));
}

// With more entities than room, only the most mentioned are named, well apart from each other.
function nameLabels(candidates, room, taken) {
  const isTight = candidates.length >= room;
  const urgency = (entity) => 4 * (entity === state.selected) + 2 * (isTight && entity === hovered) + isLit(entity);
  const dotOf = ({ spot }) => boxAround(spot, 2 * spot.r, 2 * spot.r);
  const elbowRoomOf = ({ spot }) => boxAround(spot, 30, 24);
  const dots = candidates.map(dotOf);
  // Where a label must cover dots, it spares those that most need labels of their own.
  const foremost = candidates.slice(0, FOREMOST).map((entity) => [entity, elbowRoomOf(entity)]);
  const labels = [];
  for (const entity of candidates.toSorted((a, b) => urgency(b) - urgency(a))) {
    if (isTight && labels.length >= room * 0.55) break;
    const { text, width } = (entity.label ??= measured(entity.name, "500 12.5px"));
    const { x, y, r } = entity.spot;
    if (isTight && urgency(entity) < 2 && !isFree(elbowRoomOf(entity), taken)) continue;
    const [across, down] = [r * 1.25 + 3 + width / 2, r * 1.25 + 12];
    const places = sidesOf(entity)
      .map(([dx, dy]) => boxAround({ x: x + dx * across, y: y + dy * down }, width, 19))
      .filter((box) => isFree(box, taken));
    const spared = foremost.filter(([other]) => other !== entity).map(([, around]) => around);
    const box = [dots, spared, []].flatMap((others) => places.filter((each) => isFree(each, others)))[0];
    if (!box) continue;
    taken.push((entity.spot.label = box), dotOf(entity));
    labels.push(svg("text", { x: box.x, y: box.y, class: isLit(entity) ? "" : "dim" }, text));
  }
  return labels;
}

// Below, above, right and left: first the side that the entity's edges leave most clear.
function sidesOf(entity) {
  const crossing = ([dx, dy]) => entity.edges.reduce((sum, edge) => {
    const other = otherEnd(edge, entity);
    const [x, y] = [other.x - entity.x, other.y - entity.y];
    return sum + Math.max(0, (dx * x + dy * y) / Math.hypot(x, y) - (dx ? 0.6 : 0.3));
  }, dx ? 0.05 : 0);
  return (entity.sides ??= [[0, 1], [0, -1], [1, 0], [-1, 0]].sort((a, b) => crossing(a) - crossing(b)));
}

function edgeLabel(edge, taken) {
  const words = relationsShown(edge).map(relationWords).join(", ");
  const { text, width } = (edge.label ??= measured(words, "11px"));
  const [a, b] = [edge.from.spot, edge.to.spot];
  const box = [0.5, 0.62, 0.38, 0.72, 0.28]
    .map((along) => boxAround({ x: a.x + (b.x - a.x) * along, y: a.y + (b.y - a.y) * along }, width, 14))
    .find((each) => isFree(each, taken));
  if (!box) return [];
  taken.push(box);
  return svg("text", { x: box.x, y: box.y }, text);
}

function relationWords({ label, current }) {
  return `${current ? "" : "former "}${label.replaceAll("_", " ")}`;
}

function pointOf(event) {
  const { left, top } = map.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

function entityAt(point) {
  const shown = ranked.filter((entity) => isShown(entity) && entity.spot);
  const labelled = shown.find(({ spot }) => spot.label && overlaps(spot.label, boxAround(point, 0, 0)));
  const gap = ({ spot }) => Math.hypot(spot.x - point.x, spot.y - point.y) - spot.r;
  return labelled ?? shown.filter((entity) => gap(entity) < 7).sort((a, b) => gap(a) - gap(b))[0] ?? null;
}

function listenToMap() {
  let drag = null;
  map.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    drag = { ...pointOf(event), moved: 0 };
    map.setPointerCapture(event.pointerId);
  };
  map.onpointermove = (event) => {
    if (!event.isPrimary) return;
    const point = pointOf(event);
    if (!drag) return hover(entityAt(point));
    pan(drag.x - point.x, drag.y - point.y);
    drag = { ...point, moved: drag.moved + Math.hypot(drag.x - point.x, drag.y - point.y) };
  };
  map.onpointerup = (event) => {
    const entity = entityAt(pointOf(event));
    if (drag?.moved < 5 && entity !== state.selected) select(entity);
    drag = null;
  };
  map.onpointercancel = () => (drag = null);
  map.onpointerleave = () => hover(null);
  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { x, y } = pointOf(event);
    zoomBy(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), x, y);
  }, { passive: false });

  const [zoomIn, zoomOut, fit] = [() => zoomBy(1.5), () => zoomBy(1 / 1.5), () => frame(ranked.filter(isShown))];
  const keys = {
    ArrowLeft: () => pan(-60, 0), ArrowRight: () => pan(60, 0), ArrowUp: () => pan(0, -60), ArrowDown: () => pan(0, 60),
    "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit,
  };
  map.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("zoom-fit").onclick = fit;

  new ResizeObserver(([{ contentRect: { width, height } }]) => {
    Object.assign(camera, { width, height });
    frame(camera.framed);
    redraw();
  }).observe(byId("map-view"));
}
