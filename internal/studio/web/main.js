// Shows the view that the address names. Each view exports enter, and may export leave.
import { $, $$ } from './dom.js';
import * as compose from './compose.js';
import * as solve from './solve.js';
import * as layers from './layers.js';
import * as runs from './runs.js';
import * as study from './study.js';

const views = new Map(Object.entries({ compose, solve, layers, runs, study }));
let current;

function route() {
  const name = views.has(location.hash.slice(1)) ? location.hash.slice(1) : 'compose';
  for (const link of $$('nav a')) {
    const shown = link.hash === `#${name}`;
    link.ariaCurrent = shown ? 'page' : null;
    $(`${link.hash}-view`).hidden = !shown;
    if (shown) document.title = `${link.textContent} · Gestalt studio`;
  }
  current?.leave?.();
  current = views.get(name);
  current.enter();
}

$('#theme').onclick = () => {
  const root = document.documentElement.style;
  const dark = root.colorScheme ? root.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.colorScheme = dark ? 'light' : 'dark';
};

addEventListener('hashchange', route);
route();
