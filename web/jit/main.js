// The JIT report: the verdict, the findings, and the table of functions.
import { element, figureTiles, findingCard, pageData } from '../dom.js';
import { tierMark } from './history.js';
import { FunctionTable } from './table.js';
import { countText, timeText } from './words.js';

const report = pageData();
/** @type {import('./words.js').JitFunction[]} */
const functions = report.functions;
// Those that lost code come in order of rank; the rest follow, hottest first.
functions.sort((a, b) => (a.discarded || b.discarded ? b.discarded - a.discarded : (b.executions ?? 0) - (a.executions ?? 0)));
const table = new FunctionTable(functions, report.tiers);

/** @param {any} finding */
function findingOf(finding) {
  const card = findingCard(finding,
    element('button', { class: 'link', onclick: () => table.reveal(finding.function_id) }, finding.function_id));
  if (finding.code) card.lastElementChild?.before(element('pre', {}, finding.code));
  return card;
}

function totals() {
  return figureTiles([
    { label: 'Functions', value: countText(functions.length) },
    { label: 'Optimized compilations', value: countText(report.optimized) },
    { label: 'Thrown away', value: countText(report.discarded) },
    { label: 'Exits', value: countText(report.exits) },
    { label: 'Time compiling', value: timeText(report.compile_ms) },
    { label: 'Of that, wasted', value: timeText(report.wasted_ms) },
  ].filter(({ value }) => value));
}

function legend() {
  const used = new Set(functions.flatMap(({ compilations }) => compilations.map(({ tier }) => tier)));
  /** @type {string[]} */
  const tiers = report.tiers;
  return element('p', { class: 'legend faint' },
    tiers.map((name, tier) => used.has(name) && element('span', {}, tierMark(tier, false), name)),
    element('span', {}, tierMark(2, true), 'thrown away'));
}

const otherInputs = report.inputs.length > 1 ? ` and ${report.inputs.length - 1} more` : '';
document.body.append(element('main', {},
  element('h1', {}, report.inputs[0] + otherInputs),
  element('p', { class: 'faint' }, `What the JIT of ${report.engine} did`),
  element('section', { class: `verdict ${report.verdict.outcome}` },
    element('h2', {}, report.verdict.headline), element('p', {}, report.verdict.detail)),
  report.findings.map(findingOf),
  [...report.caveats, ...report.warnings].map((text) => element('p', { class: 'caveat faint' }, text)),
  totals(),
  functions.length > 0 && [element('h2', {}, 'Functions'), legend(), table.node]));
