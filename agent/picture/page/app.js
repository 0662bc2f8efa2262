// Start the page, and keep its parts in step.

const isEmpty = !ranked.length && !messages.length;

function update() {
  const results = searchResults();
  for (const view of ["map", "timeline"]) {
    byId(`${view}-view`).hidden = isEmpty || view !== state.view;
    byId(`show-${view}`).setAttribute("aria-pressed", view === state.view);
  }
  showPanel(results);
  showOnMap(results);
  if (state.view === "timeline") showTimeline();
}

function select(entity) {
  const left = state.selected;
  state.selected = entity;
  if (entity && state.hiddenTypes.delete(entity.type)) showTypes();
  hover(null);
  update();
  const row = byId("list").querySelector(`[data-entity="${left?.index}"]`);
  (entity ? byId("detail").querySelector("h2") : row ?? byId("search")).focus();
}

function search(text) {
  state.query = fold(text).trim().replace(/\s+/g, " ");
  state.selected = null;
  update();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const box = byId("search");
  const stops = [box, ...(state.selected ? [] : byId("list").querySelectorAll("button"))];
  const at = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== box) box.select(), box.focus();
  else if (event.key === "Escape" && state.selected) select(null);
  else if (event.key === "Escape") search((box.value = "")), box.focus();
  else if (event.key === "Enter" && event.target === box) stops[1]?.click();
  else if (step && at >= 0) stops[at + step]?.focus();
  else return;
  event.preventDefault();
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

function start() {
  document.title = byId("title").textContent = `Memory of ${data.user}`;
  byId("totals").textContent = [
    plural(entities.length - 1, "entity", "entities"),
    plural(edges.reduce((sum, edge) => sum + edge.relations.length, 0), "relation"),
    plural(messages.length, "message"),
  ].join(" · ");
  byId("empty").hidden = !isEmpty;

  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  setTheme(prefersDark.matches);
  prefersDark.onchange = () => setTheme(prefersDark.matches);
  byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");

  for (const view of ["map", "timeline"]) {
    byId(`show-${view}`).onclick = () => {
      state.view = view;
      update();
    };
  }
  byId("search").oninput = (event) => search(event.target.value);
  document.onkeydown = onKey;
  if (!ranked.length) state.view = "timeline";
  else layOut(ranked, edges, aspectOfMap());
  listenToMap();
  listenToTimeline();
  showTypes();
  update();
}

start();
