// The timeline: dated facts by when they happen, or messages by when they were said.

const MOST_MONTH_BARS = 60;
const timeline = { bySaying: !events.length, period: null };

function timelineEntries() {
  const { selected } = state;
  const ofSelected = new Set(selected?.messages);
  const all = timeline.bySaying
    ? messages.toSorted(byTime).map((message) => ({ text: message.text, message, current: true, days: [message.day, message.day] }))
    : events.toSorted((a, b) => a.days[0].localeCompare(b.days[0]));
  return all.filter(({ message }) => {
    if (selected) return ofSelected.has(message);
    if (message.entities.length && !message.entities.some(isShown)) return false;
    return fitsQuery(message.key) || message.entities.some((entity) => fitsQuery(entity.key));
  });
}

// Every month from the first entry to the last. Over a long time, the years that have an entry.
function periodsOf(entries) {
  const monthNumber = ({ days: [day] }) => day.slice(0, 4) * 12 + (day.slice(5, 7) - 1);
  const [first, last] = [monthNumber(entries[0]), monthNumber(entries.at(-1))];
  const byYear = last - first >= MOST_MONTH_BARS;
  const periods = new Map();
  for (let month = first; !byYear && month <= last; month++) {
    periods.set(`${String(Math.floor(month / 12)).padStart(4, "0")}-${String((month % 12) + 1).padStart(2, "0")}`, 0);
  }
  for (const { days: [day] } of entries) {
    const key = day.slice(0, byYear ? 4 : 7);
    periods.set(key, (periods.get(key) ?? 0) + 1);
  }
  return [...periods].map(([key, count]) => ({ key, count, name: byYear ? key : writeShortMonth(`${key}-01`) }));
}

function showTimeline() {
  const all = timelineEntries();
  const periods = all.length ? periodsOf(all) : [];
  const chosen = periods.find(({ key, count }) => key === timeline.period && count);
  const entries = chosen ? all.filter(({ days }) => days[0].startsWith(chosen.key)) : all;
  byId("timeline-caption").textContent = [
    plural(entries.length, timeline.bySaying ? "message" : "dated fact"),
    state.selected ? `about ${state.selected.name}` : state.query && "matching the search",
    chosen && `in ${chosen.name}`,
  ].filter(Boolean).join(" ");
  byId("by-event").setAttribute("aria-pressed", !timeline.bySaying);
  byId("by-message").setAttribute("aria-pressed", timeline.bySaying);
  byId("bars").replaceChildren(...barsOf(periods, chosen));
  byId("events").replaceChildren(pagedList("events", entries, (entry, index) => eventRow(entry, entries[index - 1])));
  byId("events").scrollTop = 0;
}

function barsOf(periods, chosen) {
  const most = Math.max(...periods.map((period) => period.count));
  const labelEvery = Math.ceil((periods.length * 70) / (byId("bars").clientWidth || 1));
  return periods.map((period, index) => {
    const onclick = () => {
      timeline.period = period === chosen ? null : period.key;
      showTimeline();
      byId("bars").children[index].focus();
    };
    const bar = html("i");
    bar.style.height = `${(100 * period.count) / most}%`;
    const title = `${period.name}: ${period.count}`;
    const isLabelled = index % labelEvery === 0 && index + labelEvery <= periods.length;
    const button = html("button", { onclick, title, "aria-label": title, "aria-pressed": period === chosen },
      bar, isLabelled && html("span", {}, period.name));
    button.disabled = !period.count;
    return button;
  });
}

function eventRow({ text, message, current, days: [first, last] }, previous) {
  const startsMonth = previous?.days[0].slice(0, 7) !== first.slice(0, 7);
  const when = html("time", { datetime: first }, writeDay(first), last !== first && html("small", {}, `to ${writeDay(last)}`));
  const note = `${current ? "" : "No longer current · "}${timeline.bySaying ? "" : "said "}${origin(message)}`;
  return [
    startsMonth && html("h2", {}, writeMonth(first)),
    html("div", { class: `event ${current ? "" : "former"}` }, when, html("div", {}, markedText(message, text, !timeline.bySaying), html("p", { class: "note" }, note))),
  ];
}

function listenToTimeline() {
  for (const [id, bySaying] of [["by-event", false], ["by-message", true]]) {
    byId(id).onclick = () => {
      Object.assign(timeline, { bySaying, period: null });
      showTimeline();
    };
  }
}
