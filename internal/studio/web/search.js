// Explains one move of a Gumbel search as a table: a row for each candidate,
// and a column for each step of the algorithm.
import { bar, fixed, html, note, percent } from './dom.js';
import { frame, kindName, thumbnail } from './tangram.js';

const heading = (title, detail) => html('th', { scope: 'col' }, title, html('small', {}, detail));
const details = (...parts) => html('small', {}, parts.map((part) => html('span', {}, part)));
const share = (p) => html('td', {}, percent(p), bar(p));

/** move is a search.Trace with the piece of each candidate, and board the pieces already placed. */
export function explain(move, board) {
  const { candidates, pieces, chosen } = move;
  const rounds = [...Array(Math.max(...candidates.map((c) => c.rounds.length))).keys()];
  const around = frame([...board, ...pieces], 0.03);

  const row = (candidate, i) => html('tr', { class: i === chosen && 'chosen' },
    html('th', { scope: 'row', 'aria-label': kindName(pieces[i]) + (i === chosen ? ', played' : '') },
      thumbnail([...board, pieces[i]], board.length ? around : undefined, board.length)),
    share(candidate.prior),
    html('td', {}, fixed(candidate.logit + candidate.noise),
      details(fixed(candidate.logit), `${candidate.noise < 0 ? '−' : '+'} ${fixed(Math.abs(candidate.noise))}`)),
    rounds.map((r) => standing(candidate.rounds[r], r + 1 < candidate.rounds.length || i === chosen)),
    share(candidate.policy));

  return [
    note(`Of ${move.legal.toLocaleString('en')} legal moves, the ${candidates.length} with the highest logit + Gumbel noise compete. `,
      'Each round visits those left and keeps the better half, by logit + noise + σ(Q). ',
      `The network valued this position at ${fixed(move.value)}, and the search at ${fixed(move.mean)}.`),
    html('div', { class: 'scroll', tabindex: 0, role: 'region', 'aria-label': 'The candidates' },
      html('table', {},
        html('thead', {}, html('tr', {},
          heading('Move', ''),
          heading('Prior', 'the network'),
          heading('Sampled', 'logit + noise'),
          rounds.map((r) => heading(`Round ${r + 1}`, `${candidates.filter((c) => c.rounds[r]).length} compete`)),
          heading('Policy', 'after search'))),
        html('tbody', {}, candidates.map(row)))),
  ];
}

function standing(round, kept) {
  if (!round) return html('td');
  return html('td', {}, html('div', { class: kept ? 'standing kept' : 'standing' },
    fixed(round.score),
    details(`Q ${fixed(round.q)}`, `${round.visits} visit${round.visits === 1 ? '' : 's'}`)));
}
