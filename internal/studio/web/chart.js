// A line chart of one metric against steps, with a legend that reads off values.
import { brief, compact, fill, html, svg } from './dom.js';

const width = 340, height = 180, left = 46, right = 14, top = 8, bottom = 22;

/** About four round numbers from low to high. */
function ticks(low, high, least = 0) {
  const rough = Math.max((high - low) / 4, least), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** series is a list of {name, split, colour, steps, values}. A log scale applies only to positive metrics. */
export function chart(title, series, wantLog) {
  const values = series.flatMap((s) => s.values);
  const log = wantLog && values.every((value) => value > 0);
  const scale = log ? Math.log10 : (value) => value;
  const [least, most] = [Math.min, Math.max].map((pick) => scale(values.reduce((a, b) => pick(a, b))));
  const margin = Math.max((most - least) / 20, Math.abs(most) / 100) || 0.5;
  const low = least - margin, high = most + margin, last = Math.max(1, ...series.map((s) => s.steps.at(-1)));
  const x = (step) => left + (step / last) * (width - left - right);
  const y = (scaled) => top + ((high - scaled) / (high - low)) * (height - top - bottom);

  const line = ({ split, colour, steps, values }) => {
    const points = steps.map((step, i) => [x(step), y(scale(values[i]))]);
    return svg('g', { class: split, '--colour': colour },
      svg('polyline', { points: points.join(' ') }),
      (split === 'validation' || points.length === 1) && points.map(([cx, cy]) => svg('circle', { cx, cy, r: 2.6 })));
  };

  const legend = html('ul', { class: 'legend' });
  const readAt = (step) => fill(legend, series.map(({ name, split, colour, steps, values }) => {
    const i = Math.max(0, steps.findLastIndex((other) => other <= step));
    return html('li', { '--colour': colour },
      html('span', { class: `key ${split}` }, split === 'train' ? name : `${name}, ${split}`),
      html('small', {}, `step ${steps[i]}`), html('b', {}, brief(values[i])));
  }));
  const onpointermove = ({ offsetX, currentTarget }) =>
    readAt((((offsetX / currentTarget.clientWidth) * width - left) / (width - left - right)) * last);

  return html('figure', { class: 'card chart' },
    html('h3', {}, title),
    svg('svg', { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${title} against steps`, onpointermove, onpointerleave: () => readAt(last) },
      ticks(low, high).map((tick) => [
        svg('line', { x1: left, x2: width - right, y1: y(tick), y2: y(tick) }),
        svg('text', { x: left - 6, y: y(tick) + 3.5, 'text-anchor': 'end' }, brief(log ? 10 ** tick : tick)),
      ]),
      ticks(0, last, 1).map((tick) => svg('text', { x: x(tick), y: height - 5, 'text-anchor': 'middle' }, compact(tick))),
      series.map(line)),
    readAt(last));
}
