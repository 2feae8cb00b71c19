// One chart description, drawn with uPlot: legend, zoom, tooltip and keys. It knows nothing of what is charted.

/** @import {Child} from '../dom.js' */
/** @import {Description, Series} from './description.js' */
import uPlot from 'uplot';
import { element } from '../dom.js';
import { frameOptions } from './axes.js';
import { drawLanes, LANE_HEIGHT, seriesOptions } from './marks.js';
import { countWords, valueWords } from './scales.js';
import { hueStyle, theme } from './theme.js';
import { hideTooltip, showTooltip, tooltipLine } from './tooltip.js';
import { countBelow, View } from './view.js';

/**
 * @typedef {object} ChartOptions
 * @property {number} height of the plot alone
 * @property {View} [view] shared with the charts that it zooms with; without one it does not zoom
 * @property {(source: number) => {above: Child[], below: Child[]}} [describe] tells of a row's source
 * @property {(x: number) => string} [secondLabel]
 */

const NEIGHBOURS = 15;
const REACH = 24; // Pixels either side of the pointer in which the nearest point is sought.

/** @param {Series} series */
const swatch = (series) => element('i', { class: `swatch hued ${series.mark}`, style: hueStyle(series.colour) });

/**
 * @param {Description} chart
 * @param {Child} legend
 * @param {...Child} content
 */
export function chartCard({ name, title, note }, legend, ...content) {
  return element('figure', { class: 'card chart', id: `chart-${name}` },
    element('figcaption', {}, element('h3', {}, title), element('p', { class: 'faint' }, note), legend), content);
}

export class Chart {
  /** @type {Set<Series>} */
  #hidden = new Set();
  /** @type {Map<Series, (number | null)[]>} The heights at which the series in use are drawn. */
  #tops = new Map();
  /** @type {uPlot | undefined} */
  #plot;
  #row = -1;
  #ring = element('div', { class: 'ring', hidden: true });
  #thinning = element('p', { class: 'thinning', hidden: true });
  #redraw = () => this.draw();
  #resizes = new ResizeObserver(() => {
    if (this.holder.clientWidth !== this.#plot?.width) this.draw();
  });

  /**
   * Put `card` in the page, then call draw().
   * @param {Description} chart
   * @param {ChartOptions} options
   */
  constructor(chart, options) {
    this.chart = chart;
    this.options = options;
    this.view = options.view ?? new View(chart.x);
    this.holder = element('div', {
      class: 'plot',
      tabindex: 0,
      role: 'application',
      'aria-label': `${chart.title}. Arrow keys read values${options.view ? '; plus and minus zoom' : ''}.`,
      onkeydown: (event) => this.#onKey(event),
      onblur: () => this.select(-1),
    });
    this.card = chartCard(chart, this.#legend(), this.holder, this.#thinning);
    this.view.listeners.add(() => this.#onView());
    theme.listeners.add(this.#redraw);
    this.#resizes.observe(this.holder);
  }

  destroy() {
    theme.listeners.delete(this.#redraw);
    this.#resizes.disconnect();
    this.#plot?.destroy();
  }

  #legend() {
    const { series: all } = this.chart;
    return element('div', { class: 'legend' }, all.map((series) => element('button', {
      'aria-pressed': 'true',
      title: 'Show or hide',
      onclick: ({ currentTarget }) => {
        if (!this.#hidden.delete(series)) this.#hidden.add(series);
        currentTarget.setAttribute('aria-pressed', String(!this.#hidden.has(series)));
        this.draw();
      },
    }, swatch(series), series.name, series.onSideAxis && element('span', { class: 'faint' }, ' (right)'))));
  }

  /** @param {Series['mark']} mark */
  #shown(mark) {
    return this.chart.series.filter((series) => series.mark === mark && !this.#hidden.has(series));
  }

  /** Bars first, from the top of the stack down, which is the order to draw them in. */
  #stack() {
    const floors = [false, true].map(() => new Float64Array(this.chart.xs.length));
    /** @type {[Series, (number | null)[]][]} */
    const bars = this.#shown('bars').map((series) => {
      const floor = floors[Number(series.onSideAxis)];
      return [series, series.values.map((value, row) => (value ? floor[row] += value : null))];
    });
    this.#tops = new Map(bars.reverse());
    for (const series of this.chart.series) {
      if (!['bars', 'spans'].includes(series.mark) && !this.#hidden.has(series)) this.#tops.set(series, series.values);
    }
  }

  draw() {
    const { chart, view, options } = this;
    const spans = this.#shown('spans');
    this.#stack();
    this.#plot?.destroy();
    const plot = new uPlot({
      ...frameOptions(chart, view, {
        width: this.holder.clientWidth,
        plotHeight: options.height,
        lanesHeight: (chart.highlights.length + spans.length) * LANE_HEIGHT,
        aligned: Boolean(options.view),
        secondLabel: options.secondLabel,
      }),
      series: [{}, ...[...this.#tops.keys()].map((series) => seriesOptions(chart, series))],
      legend: { show: false },
      cursor: {
        y: false,
        points: { show: false },
        drag: { x: Boolean(options.view), y: false, setScale: false, dist: 4 },
        sync: options.view && { key: 'shared', filters: { pub: (type) => type === 'mousemove' } },
        bind: { dblclick: () => () => (view.reset(), null) },
      },
      hooks: {
        drawAxes: [(drawn) => drawLanes(drawn, chart, spans)],
        setSelect: [(dragged) => this.#onDrag(dragged)],
      },
    }, [chart.xs, ...this.#tops.values()], this.holder);
    plot.over.append(this.#ring);
    plot.over.addEventListener('mousemove', (event) => this.#onPointer(plot, event));
    plot.over.addEventListener('mouseleave', () => this.select(-1));
    this.#plot = plot;
    this.#ring.hidden = true;
    this.#tellOfThinning();
  }

  #onView() {
    const [min, max] = this.view.range;
    this.select(-1);
    // A batch is applied at once, so that positions can be asked for straight after.
    this.#plot?.batch(() => this.#plot?.setScale('x', { min, max }));
    this.#tellOfThinning();
  }

  /** @param {uPlot} plot */
  #onDrag(plot) {
    const { left, width } = plot.select;
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (width > 0) this.view.show(plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x'));
  }

  /** Counts whole slices, which is all that is known of the rows left out. */
  #tellOfThinning() {
    const { sliceRows, xs, x } = this.chart;
    if (!sliceRows.length) return;
    const slice = (x.max - x.min) / sliceRows.length || 1;
    const first = Math.max(Math.floor((this.view.range[0] - x.min) / slice), 0);
    const end = Math.min(Math.ceil((this.view.range[1] - x.min) / slice), sliceRows.length);
    const all = sliceRows.slice(first, end).reduce((sum, rows) => sum + rows, 0);
    const kept = (end < sliceRows.length ? countBelow(xs, x.min + end * slice) : xs.length)
      - countBelow(xs, x.min + first * slice);
    const each = x.measure === 'clock' ? valueWords(x, Number(slice.toPrecision(2))) : countWords(slice);
    this.#thinning.hidden = kept >= all;
    this.#thinning.classList.toggle('coarse', (end - first) * 4 < this.holder.clientWidth && this.view.zoomed);
    this.#thinning.textContent = `Thinned: ${countWords(kept)} of ${countWords(all)} events `
      + `${this.view.zoomed ? 'around here ' : ''}are drawn, with the extremes of every ${each}.`;
  }

  /**
   * Where a row is drawn, in CSS pixels from the plot's corner: a point for each series that has it.
   * @param {uPlot} plot
   * @param {number} row
   */
  #pointsAt(plot, row) {
    const x = plot.valToPos(this.chart.xs[row], 'x');
    const points = [...this.#tops].flatMap(([series, tops]) => {
      const top = tops[row];
      return top == null ? [] : [{ x, y: plot.valToPos(top, series.onSideAxis ? 'side' : 'y') }];
    });
    const lane = this.#shown('spans').findIndex((series) => series.values[row] != null);
    return lane < 0 ? points : [{ x: Math.max(x, 0), y: (this.chart.highlights.length + lane + 0.4) * LANE_HEIGHT }];
  }

  /**
   * @param {uPlot} plot
   * @param {MouseEvent} event
   */
  #onPointer(plot, { clientX, clientY }) {
    const { xs, highlights } = this.chart;
    const corner = plot.over.getBoundingClientRect();
    const [left, top] = [clientX - corner.left, clientY - corner.top];
    const x = plot.posToVal(left, 'x');
    const spans = this.#shown('spans')[Math.floor(top / LANE_HEIGHT) - highlights.length];
    let best = spans?.values.findIndex((length, row) => length != null && xs[row] <= x && x <= xs[row] + length) ?? -1;
    let least = best < 0 ? Infinity : 0;
    const end = Math.min(countBelow(xs, plot.posToVal(left + REACH, 'x')) + 1, xs.length);
    for (let row = Math.max(countBelow(xs, plot.posToVal(left - REACH, 'x')) - 1, 0); row < end; row++) {
      for (const point of this.#pointsAt(plot, row)) {
        const distance = Math.hypot(point.x - left, this.chart.barWidth ? 0 : (point.y - top) / 2);
        const inView = this.chart.barWidth || (point.x >= 0 && point.x <= corner.width);
        if (distance < least && inView) [best, least] = [row, distance];
      }
    }
    this.select(best, top);
  }

  /**
   * Rings a row and shows its tooltip.
   * @param {number} row -1 for none
   * @param {number} [nearY] of several points in the row, the one nearest this height is ringed
   */
  select(row, nearY = 0) {
    const plot = this.#plot;
    const points = plot && row >= 0 ? this.#pointsAt(plot, row) : [];
    const [point] = points.sort((a, b) => Math.abs(a.y - nearY) - Math.abs(b.y - nearY));
    if (!point && this.#row >= 0) hideTooltip();
    this.#row = point ? row : -1;
    this.#ring.hidden = !point;
    if (!plot || !point) return;
    const corner = plot.over.getBoundingClientRect();
    const x = Math.min(Math.max(point.x, 0), corner.width);
    this.#ring.style.translate = `${x}px ${point.y}px`;
    showTooltip(corner.left + x, corner.top + point.y, this.#readings(row));
  }

  /** @param {number} row */
  #readings(row) {
    const { x, y, side, xs, sources, series: all } = this.chart;
    const source = sources[row];
    const about = source == null ? undefined : this.options.describe?.(source);
    const lines = all.map((series) => {
      const value = series.values[row];
      const worthSaying = value != null && (value > 0 || series.mark !== 'bars') && !this.#hidden.has(series);
      return worthSaying && tooltipLine(element('span', {}, swatch(series), series.name),
        valueWords(series.onSideAxis ? side : y, value));
    });
    const heading = about?.above ?? [element('strong', {}, valueWords(x, xs[row]))];
    return [...heading, ...lines, ...(about?.below ?? [])];
  }

  /**
   * Selects the first row that is drawn from `row` on, in that direction, and brings it into view.
   * @param {number} row
   * @param {1 | -1} direction
   */
  #goTo(row, direction) {
    const { xs } = this.chart;
    const plot = /** @type {uPlot} */ (this.#plot);
    let found = Math.min(Math.max(row, 0), xs.length - 1);
    while (found in xs && !this.#pointsAt(plot, found).length) found += direction;
    if (!(found in xs)) return;
    const [from, to] = this.view.range;
    if (xs[found] < from || xs[found] > to) this.view.show(xs[found] - (to - from) / 2, xs[found] + (to - from) / 2);
    plot.setCursor({ left: plot.valToPos(xs[found], 'x'), top: 0 });
    this.select(found);
  }

  /**
   * Zooms in on a place and the rows around it, and selects the source's row if it has one.
   * @param {{source: number, x: number}} place
   */
  reveal({ source, x }) {
    const { xs, sources } = this.chart;
    const near = countBelow(xs, x);
    const reach = Math.max(x - xs[Math.max(near - NEIGHBOURS, 0)], xs[Math.min(near + NEIGHBOURS, xs.length - 1)] - x);
    this.view.show(x - reach, x + reach);
    this.bringIntoSight();
    this.select(sources.indexOf(source));
  }

  bringIntoSight() {
    this.card.scrollIntoView({ block: 'center' });
    this.holder.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { xs } = this.chart;
    const row = this.#row;
    const stride = event.shiftKey ? 10 : 1;
    const [first, end] = this.view.range.map((x) => countBelow(xs, x));
    const zoom = (/** @type {number} */ factor) => {
      if (this.options.view) this.view.zoom(factor, xs[row]);
      this.select(row);
    };
    const action = /** @type {Record<string, () => void>} */ ({
      ArrowRight: () => this.#goTo(row < 0 ? first : row + stride, 1),
      ArrowLeft: () => this.#goTo(row < 0 ? end - 1 : row - stride, -1),
      Home: () => this.#goTo(0, 1),
      End: () => this.#goTo(xs.length - 1, -1),
      '+': () => zoom(2),
      '=': () => zoom(2),
      '-': () => zoom(0.5),
      0: () => this.view.reset(),
      Escape: () => this.view.reset(),
    })[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
