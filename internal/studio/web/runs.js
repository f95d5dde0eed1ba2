// The Runs view: curves and samples of the chosen run folders, read again every few seconds.
import { $, fill, html, note } from './dom.js';
import { Task, ask, query } from './api.js';
import { chart } from './chart.js';

const period = 2000; // milliseconds
const shownAtFirst = 4;
const task = new Task($('#runs-status'));
const chosen = new Map(); // whether each run is shown, in the order of their colours
const drawn = new Map(); // what each part of the page shows now
let timer;

export const enter = refresh;

export function leave() {
  clearTimeout(timer);
  task.cancel();
}

const colour = (name) => `var(--series-${[...chosen.keys()].indexOf(name) % 6})`;

// redraw leaves a part alone while its data is the same, so that focus and pictures stay.
function redraw(selector, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(selector) !== key) fill($(selector), children());
  drawn.set(selector, key);
}

function refresh() {
  clearTimeout(timer);
  task.run('', async (signal) => {
    try {
      if (!document.hidden) return await update(signal);
    } finally {
      if (!signal.aborted) timer = setTimeout(refresh, period);
    }
  });
}

async function update(signal) {
  const names = await ask('runs', null, signal);
  for (const name of names) if (!chosen.has(name)) chosen.set(name, [...chosen.values()].filter(Boolean).length < shownAtFirst);
  $('#no-runs').hidden = names.length > 0;
  $('#runs-controls').hidden = names.length === 0;
  redraw('#run-list', names, () => names.map(checkbox));

  const runs = [], faults = [];
  for (const name of names.filter((name) => chosen.get(name))) { // one at a time, to leave the server room
    await ask(query('run', { name }), null, signal).then((run) => runs.push({ name, ...run }), (error) => faults.push(error.message));
  }
  signal.throwIfAborted();
  const log = $('#log-scale').checked;
  redraw('#charts', [log, runs.map((run) => [run.name, run.curves])], () => stages(runs, log));
  redraw('#samples', runs.map((run) => [run.name, run.finished, run.pictures]), () =>
    runs.length > 0 && [html('h2', {}, 'Samples'), html('div', { class: 'cards' }, runs.map(samples))]);
  if (faults.length) throw new Error(faults.join(' '));
  return runs.length ? 'Lines are training, and dots validation. The page follows the folders as they change.' : '';
}

function checkbox(name) {
  const onchange = ({ target }) => {
    chosen.set(name, target.checked);
    refresh();
  };
  return html('label', { class: 'chip', '--colour': colour(name) }, html('input', { type: 'checkbox', checked: chosen.get(name), onchange }), name);
}

function stages(runs, log) {
  const curves = runs.flatMap(({ name, curves }) => curves.map((curve) => ({ ...curve, name, colour: colour(name) })));
  return [...Map.groupBy(curves, (curve) => curve.stage)].map(([stage, ofStage]) => [
    html('h2', {}, `Stage: ${stage}`),
    html('div', { class: 'cards' }, [...Map.groupBy(ofStage, (curve) => curve.metric)].map(([metric, series]) => chart(metric, series, log))),
  ]);
}

function samples({ name, recipe, finished, pictures }) {
  return html('div', { class: 'card', '--colour': colour(name) },
    html('h3', { class: 'key' }, name),
    note(`${recipe}, ${finished ? 'finished' : 'not finished'}${pictures.length ? '' : '; no samples yet'}`),
    pictures.map(({ file, modified }) => {
      const src = `api/${query('run/picture', { name, file, modified })}`;
      return html('figure', {}, html('a', { href: src, target: '_blank' }, html('img', { src, alt: file })), html('figcaption', {}, file));
    }));
}

$('#log-scale').onchange = refresh;
