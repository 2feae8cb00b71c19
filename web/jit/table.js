// The table of functions: sorted by any column, filtered by name, each row opening into its history.
import { element } from '../dom.js';
import { historyOf, tierStrip } from './history.js';
import { countText, timeText } from './words.js';

/** @typedef {import('./words.js').JitFunction} JitFunction */

/**
 * @typedef {object} Column
 * @property {string} heading
 * @property {(subject: JitFunction) => string | number | null | undefined} value what it sorts by
 * @property {(value: any) => string} [words] for a figure
 * @property {(subject: JitFunction) => Node} [cell]
 */

const ROWS_AT_A_TIME = 100;

/**
 * Absent values go last, whichever way the rest run.
 * @param {JitFunction[]} functions
 * @param {Column} column
 * @param {boolean} ascending
 */
function sortedBy(functions, { value }, ascending) {
  return [...functions].sort((first, second) => {
    const [a, b] = [value(first), value(second)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const order = typeof a === 'number' ? a - Number(b) : a.localeCompare(String(b));
    return ascending ? order : -order;
  });
}

export class FunctionTable {
  /**
   * @param {JitFunction[]} functions in order of rank
   * @param {string[]} tiers
   */
  constructor(functions, tiers) {
    this.functions = functions;
    /** @type {Set<JitFunction>} */
    this.opened = new Set();
    this.limit = ROWS_AT_A_TIME;
    /** @type {Column[]} */
    const columns = [
      { heading: 'Function', value: (f) => f.id, cell: (f) => this.opener(f) },
      { heading: 'Where', value: (f) => f.position?.replace(/^.*[/\\]/, '') },
      { heading: 'Tiers', value: (f) => f.compilations.length, words: countText, cell: (f) => tierStrip(f, tiers) },
      { heading: 'Runs', value: (f) => f.executions, words: countText },
      { heading: 'Code lost', value: (f) => f.discarded, words: countText },
      { heading: 'Time wasted', value: (f) => f.wasted_ms, words: timeText },
      { heading: 'Exits', value: (f) => f.exits, words: countText },
      { heading: 'Megamorphic', value: (f) => f.megamorphic_sites || null, words: countText },
      { heading: 'Pattern', value: (f) => f.pattern },
      { heading: 'Mostly for', value: (f) => f.reason },
    ];
    this.columns = columns.filter(({ value }) => functions.some((f) => value(f) != null));
    /** @type {{column: Column, ascending: boolean} | null} */
    this.order = null;
    this.filter = element('input', {
      type: 'search', placeholder: 'Filter by name or file', 'aria-label': 'Filter by name or file', oninput: () => this.draw(),
    });
    this.headings = this.columns.map((column) => element('th', { scope: 'col', class: this.classOf(column) },
      element('button', { class: 'link', onclick: () => this.sort(column) }, column.heading)));
    this.body = element('tbody');
    this.more = element('button', { onclick: () => this.showMore() });
    this.node = element('div', { class: 'card' }, element('p', { class: 'screen-only' }, this.filter),
      element('div', { class: 'scroller' }, element('table', { class: 'functions' },
        element('thead', {}, element('tr', {}, this.headings)), this.body)), this.more);
    this.draw();
  }

  /** @param {Column} column */
  classOf({ words, cell }) {
    return words && !cell ? 'number' : null;
  }

  /** @param {JitFunction} subject */
  opener(subject) {
    const toggle = (/** @type {{currentTarget: HTMLElement}} */ { currentTarget: button }) => {
      const row = /** @type {HTMLElement} */ (button.closest('tr'));
      const open = !this.opened.delete(subject);
      button.setAttribute('aria-expanded', String(open));
      if (open) {
        this.opened.add(subject);
        row.after(this.historyRow(subject));
      } else {
        row.nextElementSibling?.remove();
      }
    };
    return element('button', { class: 'link', 'aria-expanded': String(this.opened.has(subject)), onclick: toggle }, subject.id);
  }

  /** @param {JitFunction} subject */
  historyRow(subject) {
    return element('tr', { class: 'opened' }, element('td', { colspan: this.columns.length }, historyOf(subject)));
  }

  /** @param {JitFunction} subject */
  rowsOf(subject) {
    const row = element('tr', { class: 'function' }, this.columns.map((column) => element('td', { class: this.classOf(column) },
      column.cell?.(subject) ?? (column.words ?? String)(column.value(subject) ?? (column.words ? null : '')))));
    return this.opened.has(subject) ? [row, this.historyRow(subject)] : [row];
  }

  draw() {
    const wanted = this.filter.value.toLowerCase();
    const matching = this.functions.filter(({ id, position }) => `${id} ${position ?? ''}`.toLowerCase().includes(wanted));
    const ordered = this.order ? sortedBy(matching, this.order.column, this.order.ascending) : matching;
    this.shown = ordered.slice(0, this.limit);
    this.body.replaceChildren(...this.shown.flatMap((subject) => this.rowsOf(subject)));
    this.more.hidden = ordered.length <= this.limit;
    this.more.textContent = `Show more (${countText(ordered.length - this.limit)} left)`;
    this.headings.forEach((heading, i) => {
      const order = this.order?.column === this.columns[i] ? this.order : null;
      heading.setAttribute('aria-sort', !order ? 'none' : order.ascending ? 'ascending' : 'descending');
    });
  }

  /**
   * Figures start with the largest, and words with A; a second click turns the order round.
   * @param {Column} column
   */
  sort(column) {
    this.order = { column, ascending: this.order?.column === column ? !this.order.ascending : !column.words };
    this.draw();
  }

  showMore() {
    this.limit *= 2;
    this.draw();
  }

  /** @param {string} id */
  reveal(id) {
    const subject = this.functions.find((f) => f.id === id);
    if (!subject) return;
    this.opened.add(subject);
    if (!this.shown?.includes(subject)) this.filter.value = id;
    this.draw();
    const row = this.body.querySelectorAll('tr.function')[this.shown?.indexOf(subject) ?? 0];
    row?.scrollIntoView({ block: 'start' });
    row?.querySelector('button')?.focus();
  }
}
