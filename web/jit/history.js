// One function's way through the tiers: as a strip of marks, and in full.
import { dataTable, element } from '../dom.js';
import { countText, timeText } from './words.js';

/** @typedef {import('./words.js').JitFunction} JitFunction */
/** @typedef {import('./words.js').Compilation} Compilation */

const MOST_MARKS = 24;
const MOST_COMPILATIONS = 200;
const MOST_EXITS = 6;

/**
 * @param {number} tier its place among the engine's
 * @param {boolean} lost
 * @param {string} [title]
 */
export const tierMark = (tier, lost, title) => element('span', { class: `mark tier-${tier}${lost ? ' lost' : ''}`, title });

/**
 * A mark for each compilation, taller for a higher tier and hollow if the code was thrown away.
 * @param {JitFunction} subject
 * @param {string[]} tiers
 */
export function tierStrip({ compilations }, tiers) {
  const shown = compilations.slice(-MOST_MARKS);
  const titles = shown.map(({ kind, discarded }) => (discarded ? `${kind}, lost: ${discarded.reason}` : kind));
  const earlier = compilations.length - shown.length;
  return element('span', { class: 'strip', role: 'img', 'aria-label': titles.join('; ') || 'never compiled' },
    earlier > 0 && element('span', { class: 'faint' }, `${countText(earlier)} more, then`),
    shown.map(({ tier, discarded }, i) => tierMark(tiers.indexOf(tier), discarded !== null, titles[i])));
}

/** @param {import('./words.js').Exit} exit */
function exitLine({ reason, count, position, code, inlined, inlined_is_guess: guessed }) {
  const owner = inlined ? ` in inlined ${inlined}${guessed ? ' (probably)' : ''}` : '';
  return element('div', {}, `${countText(count)} × ${reason}${position ? ` at ${position}` : ''}${owner}`,
    code && element('pre', {}, code));
}

/** @param {Compilation} compilation */
function exitLines({ exits }) {
  const commonest = [...exits].sort((a, b) => b.count - a.count).slice(0, MOST_EXITS);
  return element('div', {}, commonest.map(exitLine),
    exits.length > MOST_EXITS && element('div', { class: 'faint' }, `and ${exits.length - MOST_EXITS} more`));
}

/** @param {Compilation} compilation */
function fate({ discarded }) {
  if (!discarded) return 'kept';
  const when = discarded.at_ms === null ? '' : ` at ${timeText(discarded.at_ms)}`;
  return element('span', { class: 'fate', title: discarded.detail }, `lost${when}: ${discarded.reason}`);
}

/** @param {Compilation[]} compilations */
function glossary(compilations) {
  const reasons = compilations.flatMap(({ discarded, exits }) => (discarded ? [discarded, ...exits] : exits));
  const distinct = new Map(reasons.map((reason) => [reason.reason + reason.meaning, reason]));
  return element('ul', {}, [...distinct.values()].map(({ reason, meaning, advice }) =>
    element('li', {}, element('b', {}, reason), `: ${meaning} ${advice ?? ''}`)));
}

/** @param {JitFunction} subject */
export function historyOf({ compilations, position, source }) {
  const shown = compilations.slice(0, MOST_COMPILATIONS);
  const rows = shown.map((compilation) => [String(compilation.number), compilation.kind, timeText(compilation.at_ms),
    timeText(compilation.compile_ms), fate(compilation), exitLines(compilation)]);
  return element('div', { class: 'history' },
    position && element('p', { class: 'faint' }, position),
    source && element('pre', {}, source),
    rows.length ? dataTable('rlrrll', ['#', 'Tier', 'Ready at', 'Took', 'Fate', 'Exits'], rows)
      : element('p', {}, 'It was never compiled by itself.'),
    compilations.length > shown.length &&
      element('p', { class: 'faint' }, `And ${countText(compilations.length - shown.length)} more compilations.`),
    glossary(shown));
}
