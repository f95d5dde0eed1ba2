// A tree of layers that the arrow keys move through.
import { bar, fill, html } from './dom.js';

/** Fills an element with layers, which are listed depth first, and calls open on each that is chosen. */
export function grow(element, layers, first, open) {
  const parentOf = (layer) => layers.slice(0, layers.indexOf(layer)).findLast((other) => other.depth < layer.depth);
  const parents = new Map(layers.map((layer) => [layer, parentOf(layer)]));
  const branches = new Set(parents.values());
  const ancestors = (layer) => (parents.get(layer) ? [parents.get(layer), ...ancestors(parents.get(layer))] : []);
  const expanded = new Set([layers[0], ...ancestors(first)]);
  const visible = (layer) => ancestors(layer).every((above) => expanded.has(above));
  let chosen;

  const rows = new Map(layers.map((layer) => [layer, html('div', {
    role: 'treeitem',
    'aria-level': layer.depth + 1,
    '--depth': layer.depth,
    title: 'The bar is its share of the forward time',
    onclick: () => {
      if (layer !== chosen || !expanded.delete(layer)) expanded.add(layer);
      select(layer);
    },
  },
  html('span', { class: 'name' }, layer.name.split('.').at(-1), layer.tensors.includes('attention') && html('small', {}, 'map')),
  html('code', {}, layer.shape?.join('×') ?? ''),
  bar(layer.seconds / layers[0].seconds))]));

  function select(layer) {
    for (const [other, row] of rows) {
      row.hidden = !visible(other);
      row.tabIndex = other === layer ? 0 : -1;
      row.ariaSelected = other === layer;
      row.ariaExpanded = branches.has(other) ? expanded.has(other) : null;
    }
    if (chosen) rows.get(layer).focus();
    if (layer !== chosen) open((chosen = layer));
  }

  element.onkeydown = (event) => {
    const shown = layers.filter(visible), at = shown.indexOf(chosen);
    const closed = branches.has(chosen) && !expanded.has(chosen);
    const moves = {
      ArrowDown: () => shown[at + 1],
      ArrowUp: () => shown[at - 1],
      Home: () => shown[0],
      End: () => shown.at(-1),
      ArrowRight: () => (closed ? expanded.add(chosen) && chosen : branches.has(chosen) && shown[at + 1]),
      ArrowLeft: () => (branches.has(chosen) && expanded.delete(chosen) ? chosen : parents.get(chosen)),
    };
    if (!moves[event.key] || event.altKey) return;
    event.preventDefault();
    select(moves[event.key]() || chosen);
  };

  fill(element, [...rows.values()]);
  select(first);
  element.scrollTop = rows.get(first).offsetTop - element.clientHeight / 2;
}
