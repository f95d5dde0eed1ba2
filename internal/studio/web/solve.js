// The Solve view: the user answers a puzzle, and then the model does.
import { $, $$, bar, fill, fixed, html, note } from './dom.js';
import { Task, ask } from './api.js';
import { explain } from './workings.js';
import { bring } from './layers.js';

const kinds = {
  rpm: { title: 'The matrix', question: 'Which panel completes it?', files: 'an .npz, or 8 + 8 pictures', gap: true },
  analogy: { title: 'The analogy', question: 'Which panel gives the second row the rule of the first?', files: 'an .npz, or 5 + 4 pictures', gap: true },
  odd: { question: 'Which figure is the odd one out?', files: 'a strip of squares, or 3 to 9 pictures' },
  svrt: { title: 'Pictures of one class', question: 'Which picture is of that class too?', files: '8 + 2 pictures' },
};

const form = $('#solve-form');
const task = new Task($('#solve-status'));
let seed = 0;
let source; // the form that describes the puzzle on show
let origin; // the same, in words
let puzzle;

export function enter() {
  if (!puzzle) load();
}

export const leave = () => task.cancel();

const panel = (src, alt) => html('img', { class: 'panel', src, alt });

function load(files = []) {
  const request = new FormData(form);
  const kind = kinds[request.get('task')];
  request.set('seed', ++seed);
  for (const file of files) request.append('files', file);
  $('#upload-note').textContent = kind.files;

  task.run('Loading…', async (signal) => {
    puzzle = await ask('puzzle', request, signal);
    source = request;
    $('#puzzle').hidden = false;
    $('#puzzle').dataset.task = request.get('task');
    $('#context-card').hidden = !kind.title;
    $('#context-title').textContent = kind.title;
    $('#question').textContent = kind.question;
    fill($('#context'), puzzle.context.map((src, i) => panel(src, `Panel ${i + 1}`)),
      kind.gap && html('div', { id: 'gap', class: 'panel' }, '?'));
    fill($('#candidates'), puzzle.candidates.map((src, i) =>
      html('button', { onclick: () => judge(i) }, panel(src, ''), html('span', { class: 'mark' }, `${i + 1}`))));
    $('#candidates').style.setProperty('--count', puzzle.candidates.length);
    fill($('#verdict'));
    fill($('#workings'));
    $('#reveal').disabled = false;
    return (origin = files.length ? files.map((file) => file.name).join(', ') : `Generated from seed ${seed}.`);
  });
}

// judge marks the user's guess, if there is one, and shows the model's.
function judge(guess) {
  task.run('Solving…', async (signal) => {
    const solution = await ask('solve', source, signal);
    const { label, answer, scores, generated, refusal, trained } = solution;
    const odd = source.get('task') === 'odd';
    const low = Math.min(...(scores ?? [])), high = Math.max(...(scores ?? []));
    $$('#candidates button').forEach((button, i) => {
      button.onclick = null;
      button.ariaDisabled = true;
      button.className = i === label ? 'right' : i === guess && label >= 0 ? 'wrong' : '';
      fill(button, panel(puzzle.candidates[i], ''),
        html('span', { class: 'mark' }, `${i + 1}${i === label ? ' ✓' : ''}`, scores && html('small', {}, fixed(scores[i], high - low < 10 ? 2 : 0))),
        html('span', { class: 'tags' }, i === guess && html('b', {}, 'you'), scores && i === answer && html('b', {}, 'model')),
        scores && bar((scores[i] - low) / (high - low || 1)));
    });
    $('#reveal').disabled = true;
    if (label >= 0) $('#gap')?.replaceWith(html('img', { class: 'panel right', src: puzzle.candidates[label], alt: 'The right answer' }));

    const outcome = (who, i) => `${who} chose ${i + 1}${label < 0 ? '' : i === label ? ', rightly' : ', wrongly'}. `;
    fill($('#verdict'),
      html('div', {},
        html('p', {},
          html('b', {}, label < 0 ? 'The upload gives no answer. ' : `The answer is ${label + 1}. `),
          guess !== undefined && outcome('You', guess),
          refusal ? `${refusal[0].toUpperCase()}${refusal.slice(1)}.` : outcome('The model', answer)),
        scores && note(`A score says how predictable a panel is from the others, as a log. The ${odd ? 'lowest' : 'highest'} wins.`,
          !trained && ' The model was not trained on this kind of puzzle.', !generated && ' It cannot draw such pictures.')),
      generated && html('figure', {}, panel(generated, 'The panel that the model drew'), html('figcaption', {}, 'Drawn by the model')));
    if (scores) fill($('#workings'), explain(solution, puzzle, odd));
    return origin;
  });
}

form.onsubmit = (event) => {
  event.preventDefault();
  load();
};

form.onchange = ({ target }) => {
  load([...(target.files ?? [])]);
  $('#upload').value = ''; // so that the same file may be chosen again
};

$('#reveal').onclick = () => judge();
$('#look-inside').onclick = () => bring(source);
