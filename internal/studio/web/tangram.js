// Draws tangram pieces, each {kind, points}.
import { svg } from './dom.js';

/** The viewBox of a square around some pieces. */
export function frame(pieces, margin = 0.08) {
  const points = pieces.flatMap((piece) => piece.points);
  const [x, y] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    const low = Math.min(...values), high = Math.max(...values);
    return { middle: (low + high) / 2, extent: high - low };
  });
  const side = Math.max(x.extent, y.extent) * (1 + 2 * margin);
  return [x.middle - side / 2, y.middle - side / 2, side, side].join(' ');
}

/** Polygons coloured by kind, with twins in two tones. `more` gives piece i further attributes. */
export function polygons(pieces, more = () => ({})) {
  return pieces.map(({ kind, points }, i) => svg('polygon', {
    points: points.join(' '),
    'data-kind': kind,
    'data-twin': pieces.slice(0, i).some((earlier) => earlier.kind === kind),
    ...more(i),
  }));
}

/** A small picture in which the pieces before `from` are greyed. */
export function thumbnail(pieces, viewBox = frame(pieces), from = 0) {
  return svg('svg', { class: 'tangram', viewBox, 'aria-hidden': true }, polygons(pieces, (i) => ({ class: i < from && 'placed' })));
}

export const kindName = (piece) => piece.kind.replace('-', ' ');
