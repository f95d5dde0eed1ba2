// Shows what the solver's layers made of a puzzle: whichever of codes, concepts,
// attention and evidence the model has.
import { bar, choice, fill, fixed, html, note, percent, svg } from './dom.js';

const card = (title, ...children) => html('div', { class: 'card' }, html('h2', {}, title), children);
const row = (cells) => html('div', { class: 'panels row' }, cells);
const panel = (src, alt) => html('img', { class: 'panel', src, alt });

export function explain({ answer, workings }, puzzle, odd) {
  const { codes, concepts, evidence, within, across, reliance } = workings;
  const names = workings.names ?? (across ?? reliance ?? within?.[0])?.map((_, k) => `Concept ${k + 1}`);
  // The odd one out is judged against the other figures.
  const given = odd ? puzzle.candidates.filter((_, i) => i !== answer) : puzzle.context;
  const asked = odd ? [puzzle.candidates[answer]] : puzzle.candidates;
  const eachPanel = (draw) => [row(given.map(draw)), row(asked.map((src, i) => draw(src, given.length + i)))];
  return [
    evidence && asked.length > 1 && card('What each concept says',
      note('A score is a sum over concepts. Each row is shown less its best, so the redder a cell, the more that concept objects to that candidate.'),
      votes(names, asked, evidence)),
    (within || across) && card('Concept attention',
      note(within && 'Shading shows where a concept looks within each panel. ',
        across && 'A bar shows how much it draws on that panel to predict the missing one. ', 'Heads of the last layer are averaged.'),
      byConcept(names, given, within, across)),
    reliance && !across && card('Where each concept looks',
      note('This model has no attention. A bar shows a panel’s share of the gradient of the chosen candidate’s score, for one concept.'),
      byConcept(names, given, null, reliance)),
    codes && card('Codes',
      note('The tokenizer reads each given panel, and then each candidate, as a grid of codes. One code has one colour.'),
      eachPanel((src, i) => coded(src, codes[i]))),
    concepts && card('Codes',
      note('The encoder reads each given panel, and then each candidate, as concepts: a column each, red for positive and blue for negative.'),
      eachPanel((src, i) => html('div', {}, panel(src, `Panel ${i + 1}`), swatch(concepts[i])))),
  ];
}

/** A panel under a square grid, whose cells `draw` makes from a value and a place. */
function overlay(src, label, values, draw) {
  const side = Math.sqrt(values.length) || 1;
  return svg('svg', { class: 'panel', viewBox: `0 0 ${side} ${side}`, role: 'img', 'aria-label': label },
    svg('image', { href: src, width: side, height: side, preserveAspectRatio: 'none' }),
    values.map((value, i) => draw(value, i % side, Math.floor(i / side))));
}

const cell = (x, y, attributes, ...children) => svg('rect', { x, y, width: 1, height: 1, ...attributes }, children);

const coded = (src, codes) => overlay(src, `Codes ${codes.join(' ')}`, codes, (code, x, y) => [
  cell(x, y, { class: 'code', '--hue': (code * 137.5) % 360 }, svg('title', {}, `${code}`)),
  codes.length <= 36 && svg('text', { x: x + 0.5, y: y + 0.64 }, `${code}`),
]);

const swatch = (concepts) =>
  svg('svg', { class: 'swatch', viewBox: `0 0 ${concepts.length} ${concepts[0].length}`, preserveAspectRatio: 'none', 'aria-hidden': true },
    concepts.map((values, x) => values.map((value, y) => cell(x, y, { class: value < 0 && 'negative', opacity: Math.abs(value) }))));

function byConcept(names, given, within, across) {
  const panels = row();
  const show = (concept) => fill(panels, given.map((src, i) => {
    const weights = within?.[i][concept] ?? [], shares = across?.[concept];
    const heat = (weight, x, y) => cell(x, y, { class: 'heat', opacity: (0.7 * weight) / Math.max(...weights) });
    return html('figure', {}, overlay(src, `Panel ${i + 1}`, weights, heat),
      shares && [bar(shares[i] / Math.max(...shares) || 0), html('figcaption', {}, percent(shares[i] / shares.reduce((a, b) => a + b) || 0))]);
  }));
  return [
    html('fieldset', { class: 'segments', 'aria-label': 'Concept' }, names.map((name, k) => choice('concept', k === 0, () => show(k), name))),
    show(0),
  ];
}

function votes(names, asked, evidence) {
  const gaps = evidence[0].map((_, k) => evidence.map((terms) => terms[k] - Math.max(...evidence.map((others) => others[k]))));
  const worst = Math.min(...gaps.flat()) || -1;
  return html('div', { class: 'scroll', tabindex: 0, role: 'region', 'aria-label': 'Evidence' }, html('table', { class: 'votes' },
    html('thead', {}, html('tr', {}, html('th', { scope: 'col' }, 'Concept'), asked.map((src, i) => html('th', { scope: 'col' }, panel(src, `Candidate ${i + 1}`))))),
    html('tbody', {}, gaps.map((terms, k) => html('tr', {}, html('th', { scope: 'row' }, names[k]),
      terms.map((gap) => html('td', { '--share': gap / worst }, fixed(gap, 1))))))));
}
