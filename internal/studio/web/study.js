// The Study view: the two-choice test. The server never says which figure is whose.
import { $, $$, fill, fixed, html, note, svg } from './dom.js';
import { Task, ask } from './api.js';
import { polygons } from './tangram.js';

const task = new Task($('#study-status'));
let participant;
let trial; // null unless an answer is awaited

export const enter = () => task.run('Loading…', lobby);

export function leave() {
  trial = null;
  task.cancel();
}

function reveal(id) {
  for (const part of ['no-study', 'lobby', 'trial']) $(`#${part}`).hidden = part !== id;
}

async function lobby(signal) {
  trial = null;
  const results = await ask('study', null, signal);
  $('#outcome').open = false; // a running share would tell someone who pauses whose figure they last chose
  reveal(results ? 'lobby' : 'no-study');
  if (!results) return;
  const { pairs, participants, pooled, mean } = results;
  $('#pair-count').textContent = pairs;
  fill($('#results'), !pooled ? note('Nobody has answered yet.') : [
    html('table', {},
      html('thead', {}, html('tr', {}, ['Who', 'n', 'Share', '95% interval'].map((title) => html('th', { scope: 'col' }, title)))),
      html('tbody', {}, participants.map(row)),
      html('tfoot', {}, row(pooled), mean && row(mean))),
    note('At the mark, 50%, people like the model’s figures as much as the human ones. ',
      'Pooling treats answers as independent, so trust the mean, which appears once two people have finished.'),
  ]);
}

function row({ name, n, percent, low, high }) {
  return html('tr', {},
    html('th', { scope: 'row' }, name), html('td', {}, `${n}`), html('td', {}, `${fixed(percent, 0)}%`),
    html('td', {}, html('span', { class: 'interval', '--low': `${low}%`, '--high': `${high}%`, '--at': `${percent}%` }),
      html('small', {}, `${fixed(low, 0)} to ${fixed(high, 0)}%`)));
}

// turn sends an answer, if there is one, and shows the next trial.
function turn(answer) {
  const asked = trial;
  trial = null; // a second click must not answer a pair that has not been seen
  task.run('', async (signal) => {
    const next = await ask('study', { participant, ...answer }, signal).catch((error) => {
      if (!signal.aborted) trial = asked;
      throw error;
    });
    if (!next) {
      await lobby(signal);
      $('#outcome').open = true;
      $('#study-form').reset();
      $('#study-form input').focus();
      return `Thank you, ${participant}. All your answers are saved.`;
    }
    $('#description').textContent = `“${next.prompt}”`;
    $('#trial-count').textContent = `Pair ${next.number} of ${next.of}`;
    Object.assign($('#progress'), { max: next.of, value: next.number - 1 });
    for (const button of $$('[data-side]')) {
      const pieces = next[button.dataset.side].map((points) => ({ points }));
      fill(button, svg('svg', { class: 'tangram', viewBox: '-0.56 -0.56 1.12 1.12' }, polygons(pieces)),
        html('kbd', {}, button.dataset.side === 'left' ? '←' : '→'));
    }
    reveal('trial');
    $('#trial').focus(); // and not the side last chosen, which would favour it
    trial = next;
  });
}

const choose = (side) => trial && turn({ trial: trial.number, side });

for (const button of $$('[data-side]')) button.onclick = ({ detail }) => detail < 2 && choose(button.dataset.side);

addEventListener('keydown', ({ key, repeat, altKey, metaKey }) => {
  const side = { ArrowLeft: 'left', ArrowRight: 'right' }[key];
  if (side && !repeat && !altKey && !metaKey) choose(side);
});

$('#study-form').onsubmit = (event) => {
  event.preventDefault();
  participant = event.target.elements.participant.value;
  turn();
};

$('#pause').onclick = async () => {
  await enter();
  $('#study-form input').focus();
};
