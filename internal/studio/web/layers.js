// The Layers view: a model's tree, and the tensors of the chosen layer.
import { $, brief, compact, fill, fixed, html, note, percent } from './dom.js';
import { Task, ask, query } from './api.js';
import { grow } from './tree.js';

const form = $('#layers-form');
const task = new Task($('#layers-status'));
const hints = { composer: 'a swan', packer: '7x5 1x2:3,2x3:2', solver: 'none: it reads puzzles' };
let trace;
let brought; // a puzzle from the Solve view, waiting to be traced

export function enter() {
  task.run('Loading…', async (signal) => {
    const select = form.elements.model, chosen = brought ? 'solver' : select.value;
    fill(select, (await ask('models', null, signal)).map(({ name }) => html('option', { value: name, selected: name === chosen }, name)));
    if (trace && !brought) return describe();
    change();
  });
}

export const leave = () => task.cancel();

/** Opens this view on the puzzle that a form describes. */
export function bring(puzzle) {
  brought = puzzle;
  location.hash = 'layers';
}

const describe = () => `The input is ${trace.input}. Gradients are of ${trace.objective}.`;

function change() {
  const { model, text } = form.elements;
  Object.assign(text, { value: '', placeholder: hints[model.value] ?? 'a sample', disabled: model.value === 'solver' });
  run();
}

function run() {
  const request = new FormData(form);
  if (brought) request.delete('seed');
  brought?.forEach((value, name) => request.append(name, value));
  brought = null;
  task.run('Running forward and back…', async (signal) => {
    trace = await ask('trace', request, signal);
    $('#trace').hidden = false;
    // The finest feature maps look most like the input.
    const side = (layer) => (layer.params && layer.shape?.length === 4 ? layer.shape[1] : 0);
    grow($('#tree'), trace.layers, trace.layers.reduce((best, layer) => (side(layer) > side(best) ? layer : best)), open);
    return describe();
  });
}

const captions = { output: 'Output', gradient: 'Gradient of the output', attention: 'Attention' };
const caption = (name) => captions[name] ?? name.replace(/^(.*)\.gradient$/, 'Gradient of $1');
const fact = (term, value) => html('div', {}, html('dt', {}, term), html('dd', {}, value));

function open(layer) {
  const address = (format, tensor) => query(`trace/${trace.id}/${format}`, { layer: layer.name, tensor });
  const tensors = layer.tensors.toSorted((a, b) => (b === 'attention') - (a === 'attention'));
  task.run('', async (signal) => {
    const summaries = await Promise.all(tensors.map((tensor) => ask(address('json', tensor), null, signal)));
    fill($('#layer'),
      html('h2', {}, layer.name),
      html('dl', {},
        fact('Parameters', compact(layer.total_params)),
        fact('FLOPs', compact(layer.flops).replace('B', 'G')),
        fact('Forward', `${brief(1000 * layer.seconds)} ms`),
        fact('Backward', `${brief(1000 * layer.backward.seconds)} ms`),
        fact('GFLOP/s', fixed(layer.gflops, 1))),
      html('div', { class: 'tensors' }, tensors.map((tensor, i) => {
        const { shape, mean, std, min, max, zeros, not_finite: broken } = summaries[i];
        const picture = `api/${address('png', tensor)}`;
        return html('figure', {},
          html('figcaption', {}, html('b', {}, caption(tensor)), html('code', {}, shape.join('×')),
            html('a', { href: `api/${address('npy', tensor)}`, download: `${layer.name}.${tensor}.npy` }, '↓ npy')),
          html('a', { href: picture, target: '_blank' }, html('img', { src: picture, alt: `${caption(tensor)}, at full size` })),
          note(`mean ${brief(mean)} · std ${brief(std)} · ${brief(min)} to ${brief(max)} · ${percent(zeros)} zero`,
            broken > 0 && ` · ${broken} not finite`));
      })),
      note('Red is positive, blue negative and white zero. A tile is one channel, head or filter. Open a picture for its full size.'));
    return describe();
  });
}

form.elements.model.onchange = change;

form.onsubmit = (event) => {
  event.preventDefault();
  run();
};
