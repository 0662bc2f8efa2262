// Place the entities: edges pull, entities push each other away, and all are drawn to the middle.
// Nothing is random, so a memory always looks the same.

const EDGE_LENGTH = 85;
const PUSH = 420;
const GRAVITY = { x: 0.06, y: 0.09 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function layOut(nodes, links, aspect) {
  inWalkingOrder(nodes).forEach((node, index) => {
    const [distance, angle] = [30 * Math.sqrt(index), index * GOLDEN_ANGLE];
    const parent = node.edges.map((edge) => otherEnd(edge, node)).find((other) => other !== you && "x" in other);
    const [x, y, reach] = parent ? [parent.x, parent.y, EDGE_LENGTH / 2] : [0, 0, distance];
    Object.assign(node, { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle), vx: 0, vy: 0 });
  });
  const steps = Math.round(Math.min(400, Math.max(60, 200_000 / nodes.length)));
  for (let step = 0; step < steps; step++) {
    const heat = 0.005 ** (step / steps);
    for (const link of links) pull(link, heat);
    const tree = treeOf(nodes, 0);
    for (const node of nodes) push(node, tree, heat);
    for (const node of nodes) {
      node.x += node.vx = (node.vx - node.x * GRAVITY.x * heat) * 0.6;
      node.y += node.vy = (node.vy - node.y * GRAVITY.y * heat) * 0.6;
    }
  }
  const span = (axis) => extentOf(nodes, axis).reduce((low, high) => high - low) || 1;
  const stretch = Math.min(1.6, Math.max(0.6, (aspect * span("y")) / span("x")));
  for (const node of nodes) node.x *= stretch;
}

function extentOf(nodes, axis) {
  const widen = ([low, high], node) => [Math.min(low, node[axis]), Math.max(high, node[axis])];
  return nodes.reduce(widen, [Infinity, -Infinity]);
}

// Breadth first, so that each entity can start beside one that it is joined to.
function inWalkingOrder(nodes) {
  const seen = new Set();
  for (const start of nodes) {
    const queue = seen.has(start) ? [] : [start];
    seen.add(start);
    for (const node of queue) {
      for (const edge of node === you ? [] : node.edges) {
        const other = otherEnd(edge, node);
        if (!seen.has(other)) queue.push(other);
        seen.add(other);
      }
    }
  }
  return [...seen];
}

function pull({ from, to, kind }, heat) {
  const [dx, dy] = [to.x + to.vx - from.x - from.vx, to.y + to.vy - from.y - from.vy];
  const distance = Math.hypot(dx, dy) || 1;
  const [one, other] = [from.edges.length, to.edges.length];
  // The user is joined to so many that strong edges would fold the whole map onto one spot.
  const slack = from === you || to === you ? Math.min(1, 8 / you.edges.length) : 1;
  const strength = ((kind === "together" ? 0.6 : 1) * slack) / Math.min(one, other);
  const force = ((distance - EDGE_LENGTH) / distance) * strength * heat;
  const share = one / (one + other);
  to.vx -= dx * force * share;
  to.vy -= dy * force * share;
  from.vx += dx * force * (1 - share);
  from.vy += dy * force * (1 - share);
}

// Barnes and Hut's method: a far group of entities pushes as one.
function treeOf(nodes, depth) {
  const cell = { x: 0, y: 0, count: nodes.length, size: 0, parts: [] };
  for (const node of nodes) {
    cell.x += node.x / nodes.length;
    cell.y += node.y / nodes.length;
  }
  if (nodes.length === 1 || depth > 24) return cell;
  const quarters = [[], [], [], []];
  for (const node of nodes) {
    cell.size = Math.max(cell.size, Math.abs(node.x - cell.x), Math.abs(node.y - cell.y));
    quarters[(node.x > cell.x) + 2 * (node.y > cell.y)].push(node);
  }
  for (const quarter of quarters) if (quarter.length) cell.parts.push(treeOf(quarter, depth + 1));
  return cell;
}

function push(node, cell, heat) {
  const dx = cell.x - node.x;
  const dy = cell.y - node.y;
  const squared = dx * dx + dy * dy;
  if (5 * cell.size * cell.size > squared && cell.parts.length) {
    for (const part of cell.parts) push(node, part, heat);
    return;
  }
  const force = (PUSH * cell.count * heat) / Math.max(squared, 25);
  node.vx -= dx * force;
  node.vy -= dy * force;
}
