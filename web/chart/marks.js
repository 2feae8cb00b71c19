// How each kind of series is drawn, and the lanes along the top of a plot.

/** @import {Description, Highlight, Series} from './description.js' */
/** @import uPlot from 'uplot' */
import { theme } from './theme.js';

export const LANE_HEIGHT = 17;
const FEW_OUTLIERS = 10;
const FEW_POINTS = 60;
const MANY_POINTS = 1500;
const WIDEST_BAR = 56;
const LABEL_GAP = 8;
const SHORTEST_TRAIL = 8;
const ENVELOPE_STEP = 3;

/** @param {Series} series */
const isBound = ({ mark }) => mark === 'dashed-line' || mark === 'rule';

/** @param {uPlot} plot */
const pixelsPerX = ({ bbox, scales: { x } }) => bbox.width / devicePixelRatio / (Number(x.max) - Number(x.min));

/**
 * The series's points in view, in the canvas's pixels, each with its value.
 * @param {uPlot} plot
 * @param {number} index
 * @param {number} first
 * @param {number} last
 */
function pointsOf(plot, index, first, last) {
  const scale = plot.series[index].scale ?? 'y';
  const points = [];
  for (let row = first; row <= last; row++) {
    const value = plot.data[index][row];
    if (value == null) continue;
    points.push([plot.valToPos(plot.data[0][row], 'x', true), plot.valToPos(value, scale, true), value]);
  }
  return points;
}

/**
 * @param {Series} series
 * @returns {uPlot.Series.PathBuilder}
 */
const dotPaths = (series) => (plot, index, first, last) => {
  const points = pointsOf(plot, index, first, last);
  const middle = plot.bbox.top + plot.bbox.height / 2;
  const high = points.filter(([, y]) => y < middle).length;
  const perX = series.lasts ? pixelsPerX(plot) : 0;
  const [path, stroke] = [new Path2D(), new Path2D()];
  for (const [x, y, value] of points) {
    // A few outliers stay large above a crowd.
    const crowd = y < middle && high <= FEW_OUTLIERS ? high : points.length;
    const radius = (crowd <= FEW_POINTS ? 3.2 : crowd <= MANY_POINTS ? 2.2 : 1.4) * devicePixelRatio;
    if (value * perX > SHORTEST_TRAIL) {
      stroke.moveTo(x, y);
      stroke.lineTo(x + value * perX * devicePixelRatio, y);
    }
    if (series.mark === 'crosses') {
      for (const slope of [radius, -radius]) {
        stroke.moveTo(x - radius, y - slope);
        stroke.lineTo(x + radius, y + slope);
      }
    } else if (crowd > MANY_POINTS) {
      // At this size a square looks the same, and is filled many times faster.
      path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    }
  }
  return { fill: path, stroke };
};

/**
 * The highest and lowest of the points in each few pixels.
 * @param {number[][]} points
 */
function envelopeOf(points) {
  /** @type {{x: number, top: number, bottom: number}[]} */
  const columns = [];
  for (const [x, y] of points) {
    const column = columns[columns.length - 1];
    if (!column || x - column.x >= ENVELOPE_STEP * devicePixelRatio) columns.push({ x, top: y, bottom: y });
    else Object.assign(column, { top: Math.min(column.top, y), bottom: Math.max(column.bottom, y) });
  }
  return columns;
}

/**
 * A line of more points than pixels would be a solid block, so it becomes a band between its extremes.
 * @param {Series} series
 * @param {string} colour
 * @returns {uPlot.Series.PathBuilder}
 */
const linePaths = (series, colour) => (plot, index, first, last) => {
  const { length } = plot.data[0];
  let [from, to] = [Math.max(first - 1, 0), Math.min(last + 1, length - 1)];
  while (from > 0 && plot.data[index][from] == null) from--;
  while (to < length - 1 && plot.data[index][to] == null) to++;
  const points = pointsOf(plot, index, from, to);
  if (!points.length) return null;
  const dense = points.length > plot.bbox.width / devicePixelRatio;
  const columns = dense ? envelopeOf(points) : points.map(([x, y]) => ({ x, top: y, bottom: y }));
  const tops = columns.map(({ x, top }) => `${x} ${top}`).join(' ');
  const bottoms = columns.map(({ x, bottom }) => `${x} ${bottom}`).reverse().join(' ');
  const floor = plot.valToPos(0, plot.series[index].scale ?? 'y', true);
  const fill = new Map();
  if (series.mark === 'area') fill.set(`${colour}22`, new Path2D(`M${tops}V${floor}H${columns[0].x}z`));
  if (dense && !isBound(series)) fill.set(`${colour}40`, new Path2D(`M${tops} ${bottoms}z`));
  return { fill, stroke: new Path2D(`M${tops}${dense && series.mark === 'bold-line' ? `M${bottoms}` : ''}`) };
};

/**
 * Wide enough to see, and narrow enough that few bars hide a neighbour; in CSS pixels.
 * @param {Description} chart
 * @param {uPlot} plot
 * @param {number} rows how many are in view
 */
function barWidth(chart, plot, rows) {
  const perX = pixelsPerX(plot);
  const given = chart.barWidth * perX;
  if (chart.x.measure === 'category') return Math.min(given * 0.8, 2 * WIDEST_BAR);
  if (given > 0) return given > 4 ? given - 1 : given + 0.5;
  const room = (plot.bbox.width / devicePixelRatio / rows) * 0.45;
  return Math.max(Math.min(chart.x.measure === 'count' ? Math.max(perX * 0.7, Math.min(room, 3)) : room, 12), 1);
}

/**
 * Each bar rises from the floor to the top of its part of the stack, so stacks are drawn from the top down.
 * @param {Description} chart
 * @param {Series} series
 * @returns {uPlot.Series.PathBuilder}
 */
const barPaths = (chart, series) => (plot, index, first, last) => {
  const widest = series.onSideAxis ? 3 : Infinity;
  const width = Math.min(barWidth(chart, plot, last - first + 1), widest) * devicePixelRatio;
  const floor = plot.valToPos(0, plot.series[index].scale ?? 'y', true);
  const path = new Path2D();
  for (const [x, y] of pointsOf(plot, index, first, last)) {
    const left = Math.round(x - width / 2);
    const length = chart.barWidth ? Math.round(x + width / 2) - left || 1 : Math.round(width);
    path.rect(left, floor, length, Math.min(y - floor, -devicePixelRatio));
  }
  return { fill: path };
};

/**
 * @param {Description} chart
 * @param {Series} series any but spans
 * @returns {uPlot.Series}
 */
export function seriesOptions(chart, series) {
  const colour = theme.pick(series.colour);
  const common = { scale: series.onSideAxis ? 'side' : 'y', stroke: colour, points: { show: false } };
  if (series.mark === 'bars') return { ...common, width: 0, fill: colour, paths: barPaths(chart, series) };
  if (series.mark === 'dots') return { ...common, width: 1.2, fill: `${colour}d8`, paths: dotPaths(series) };
  if (series.mark === 'crosses') return { ...common, width: 1.2, paths: dotPaths(series) };
  return {
    ...common,
    stroke: series.mark === 'rule' ? `${colour}78` : colour,
    fill: colour,
    width: ['bold-line', 'rule'].includes(series.mark) ? 2.2 : 1.25,
    dash: series.mark === 'dashed-line' ? [5 * devicePixelRatio, 3 * devicePixelRatio] : undefined,
    paths: linePaths(series, colour),
    points: {
      show: (plot, index, first, last) => !chart.x.logarithmic
        && pointsOf(plot, index, first, last).length <= (isBound(series) ? 1 : FEW_POINTS),
      size: series.mark === 'bold-line' ? 7 : 5,
      fill: colour,
    },
  };
}

/**
 * @param {uPlot} plot
 * @param {Highlight} highlight
 * @param {number} top of its lane
 * @param {number} lanesEnd
 */
function drawHighlight(plot, { label, colour, from, to, places }, top, lanesEnd) {
  const { ctx } = plot;
  const at = (/** @type {number} */ x) => plot.valToPos(x, 'x');
  const width = plot.bbox.width / devicePixelRatio;
  const xs = places.map(at).filter((x) => x >= 0 && x <= width).sort((a, b) => a - b);
  let left = Math.min(...xs);
  if (from != null && to != null && at(to) >= 0 && at(from) <= width) {
    left = Math.min(left, Math.max(at(from), 0));
    ctx.fillStyle = `${theme.pick(colour)}40`;
    ctx.fillRect(Math.max(at(from), 0), top, Math.max(Math.min(at(to), width) - Math.max(at(from), 0), 2), 14);
  }
  for (const x of xs) {
    ctx.fillStyle = `${theme.pick(colour)}70`;
    ctx.fillRect(Math.round(x - 0.5), lanesEnd, 1, plot.bbox.height);
    ctx.fillStyle = theme.pick(colour);
    ctx.fill(new Path2D(`M${x - 5} ${top + 3}h10l-5 9z`));
  }
  if (left === Infinity) return;
  ctx.font = `600 11px ${theme.shade('sans')}`;
  ctx.fillStyle = theme.shade('text');
  ctx.textBaseline = 'middle';
  ctx.textAlign = 'left';
  const length = ctx.measureText(label).width;
  let start = left + LABEL_GAP;
  for (const x of xs) if (x - LABEL_GAP < start + length) start = x + LABEL_GAP;
  ctx.fillText(label, start + length <= width ? start : Math.max(left - LABEL_GAP - length, 0), top + 7.5);
}

/**
 * A lane for each highlight, then one for each series of spans.
 * @param {uPlot} plot
 * @param {Description} chart
 * @param {Series[]} spans
 */
export function drawLanes(plot, chart, spans) {
  const { ctx, bbox } = plot;
  const width = bbox.width / devicePixelRatio;
  const lanesEnd = chart.highlights.length * LANE_HEIGHT - 3;
  ctx.save();
  ctx.translate(bbox.left, bbox.top);
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.clip(new Path2D(`M0 0h${width}v${bbox.height / devicePixelRatio}H0z`));
  chart.highlights.forEach((highlight, lane) => drawHighlight(plot, highlight, lane * LANE_HEIGHT, lanesEnd));
  spans.forEach(({ values, colour }, i) => {
    ctx.fillStyle = theme.pick(colour);
    values.forEach((length, row) => {
      if (length == null) return;
      const left = Math.max(plot.valToPos(chart.xs[row], 'x'), -1);
      const right = Math.min(plot.valToPos(chart.xs[row] + length, 'x'), width);
      if (right >= left) ctx.fillRect(left, lanesEnd + 6 + i * LANE_HEIGHT, Math.max(right - left, 0.6), 8);
    });
  });
  ctx.restore();
}
