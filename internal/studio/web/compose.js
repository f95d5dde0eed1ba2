// The Compose view: a figure from a prompt, with pieces to pin.
import { $, $$, choice, fill, fixed, html, svg } from './dom.js';
import { Task, ask, send } from './api.js';
import { frame, kindName, polygons, thumbnail } from './tangram.js';
import { explain } from './search.js';

const form = $('#compose-form');
const task = new Task($('#compose-status'));
let figure;
let pinned = new Set(); // indices into figure.pieces

export function enter() {
  if (!figure) compose();
}

export const leave = () => task.cancel();

function compose() {
  const { prompt, count, seed, gumbel } = form.elements;
  const request = {
    prompt: prompt.value,
    count: +count.value,
    seed: +seed.value,
    gumbel: gumbel.value ? +gumbel.value : null,
    pinned: figure?.pieces.filter((_, i) => pinned.has(i)),
  };
  task.run('Searching…', async (signal) => {
    const { figures, unknown, games, revised } = await ask('compose', request, signal);
    fill($('#figures'), figures.map((f, i) => choice('figure', i === 0, () => show(f), thumbnail(f.pieces), fixed(f.score))));
    show(figures[0]);
    const ignored = unknown ? ` Ignored as unknown: ${unknown.join(', ')}.` : '';
    return `“${request.prompt}”: ${revised ? 'revised from ' : ''}the best of ${games} games, scored by the cosine of figure and words.${ignored}`;
  });
}

function show(chosen) {
  figure = chosen;
  const { draft, moves } = figure;
  const given = draft.length - moves.length;
  pinned = new Set(Array(given).keys());
  $('#compose-result').hidden = false;
  land();

  const open = (i) => fill($('#search'), explain(moves[i], draft.slice(0, given + i)));
  const first = given ? 0 : 1; // the opening has no board to show
  fill($('#moves'), moves.map((_, i) => choice('move', i === first, () => open(i),
    thumbnail(draft.slice(0, given + i + 1), frame(draft), given + i), `Move ${i + 1}`)));
  open(first);
}

// land draws the figure afresh, which plays its pieces' animation.
function land() {
  const { pieces, moves, prompt } = figure;
  const given = pieces.length - moves.length;
  fill($('#stage'), svg('svg', { class: 'tangram', viewBox: frame(pieces), role: 'group', 'aria-label': `A tangram of ${prompt}` },
    polygons(pieces, (i) => ({
      class: i >= given && 'landing',
      '--order': i - given,
      role: 'checkbox',
      tabindex: 0,
      'aria-label': `Pin piece ${i + 1}, a ${kindName(pieces[i])}`,
      onclick: () => toggle(i),
      onkeydown: (event) => {
        if (event.key !== ' ' && event.key !== 'Enter') return;
        event.preventDefault();
        toggle(i);
      },
    })),
    pieces.map(({ points }) => {
      const [cx, cy] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
      return svg('circle', { class: 'pin', cx, cy, r: 0.42 });
    })));
  showPins();
}

function toggle(i) {
  if (!pinned.delete(i)) pinned.add(i);
  showPins();
}

function showPins() {
  $$('#stage polygon').forEach((piece, i) => (piece.ariaChecked = pinned.has(i)));
  $$('#stage .pin').forEach((pin, i) => pin.classList.toggle('set', pinned.has(i)));
  $('#compose-go').textContent = pinned.size ? `Finish from ${pinned.size}` : 'Compose';
  $('#unpin').disabled = !pinned.size;
  $('#pin-note').textContent = pinned.size
    ? 'Change the prompt or seed, and let it finish.'
    : 'To pin pieces, choose some that are joined.';
}

form.onsubmit = (event) => {
  event.preventDefault();
  compose();
};

$('#replay').onclick = land;

$('#unpin').onclick = () => {
  pinned.clear();
  showPins();
  $('#replay').focus(); // this button is now disabled
};

for (const button of $$('[data-format]')) {
  button.onclick = () => task.run('Drawing…', async (signal) => {
    const { prompt, pieces } = figure;
    const name = `${prompt.match(/[\p{L}\p{N}]+/gu).join('-').slice(0, 60)}.${button.dataset.format}`;
    const drawing = await send(`drawing/figure.${button.dataset.format}`, { prompt, pieces }, signal);
    const href = URL.createObjectURL(await drawing.blob());
    html('a', { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return `Downloaded ${name}.`;
  });
}
