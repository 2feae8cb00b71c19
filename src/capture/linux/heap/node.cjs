// node.cjs - loaded before the program by `vmscope run --heap`. It does what only JavaScript can: write
// snapshots, and read V8's sampling profiler. node.c decides when, and keeps the samples, so that nothing here
// outlives a call or shows in a snapshot.
'use strict';

/** @typedef {import('inspector').HeapProfiler.SamplingHeapProfileNode & {id: number}} ProfileNode */
/** @typedef {{nodeId: number, size: number, ordinal: number}} Sample */

// Taken now, before the program can wrap them or `require`.
const { writeFileSync } = require('fs');
const { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString, writeHeapSnapshot } = require('v8');
/** @type {typeof import('inspector').Session} */
let Session;

// As in rounds.h and call_tree.h.
const AT_TICK = 0;
const AT_SIGNAL = 3;
const AT_EXIT = 4;
const AT_FINISH = 5;
const ALLOCATED_BYTES = 0;
const LIVE_BYTES = 1;
const RECENT_BYTES = 2;

// The program uses this many times the CPU that reading the profiler took before it is read again.
const REST_FACTOR = 40;
// Fewer samples are too chance a choice to stand for all those that were collected before them.
const FEWEST_TO_GO_BY = 8;
const LAUNCHERS = /\/(npm|npx|npm-cli|npx-cli|yarn|yarnpkg|yarn-[\d.]+|pnpm|pnpx|corepack|nodemon)(\.c?js)?$/;

/** Runs `use` with an inspector session. One that stayed open would make Node keep all that is logged to the
 * console; and closing it ends the tracking of objects that a snapshot begins, which slows every collection.
 * @template T
 * @param {(ask: (method: string, parameters?: object) => any) => T} use */
function withInspector(use) {
  const session = new Session();
  session.connect();
  try {
    return use((method, parameters) => {
      let answer;
      session.post(method, parameters, (_, result) => (answer = result));
      return answer;
    });
  } finally {
    session.disconnect();
  }
}

/** A full collection that V8 logs as the heap profiler's. */
function collect() {
  withInspector((ask) => {
    const { objectId } = ask('Runtime.evaluate', { expression: '({})' }).result;
    ask('Runtime.queryObjects', { prototypeObjectId: objectId });
  });
}

/** @param {any} native */
function makeSampler(native) {
  let accountedFor = 0;

  /** Calls `use` with the samples that V8 holds, oldest first, and a function that weighs one.
   * @param {(samples: Sample[], weigh: (sample: Sample, weight: number, scale: number) => void) => void} use */
  function read(use) {
    const profile = withInspector((ask) => ask('HeapProfiler.getSamplingProfile'))?.profile;
    if (!profile) return;
    /** @type {Map<number, {node: ProfileNode, parent: number, number?: number}>} */
    const places = new Map([[profile.head.id, { node: profile.head, parent: 0, number: 0 }]]);
    for (const { node } of places.values())
      for (const child of /** @type {ProfileNode[]} */ (node.children))
        if (!child.callFrame.url.endsWith(__filename)) places.set(child.id, { node: child, parent: node.id });
    /** @type {(id: number) => number} */
    const numberOf = (id) => {
      const place = /** @type {any} */ (places.get(id));
      const { functionName, url, lineNumber, columnNumber } = place.node.callFrame;
      return (place.number ??= native.child(numberOf(place.parent), functionName, url, lineNumber, columnNumber));
    };
    profile.samples.sort((/** @type {Sample} */ a, /** @type {Sample} */ b) => a.ordinal - b.ordinal);
    use(profile.samples, (sample, weight, scale) => {
      if (places.has(sample.nodeId)) native.add(numberOf(sample.nodeId), weight, sample.size * scale);
    });
  }

  return {
    // V8 drops a sample when its object is collected; told to keep them, it no longer says which are alive. But
    // those since the last collection are all there, numbered without a gap, and stand for the ones before.
    // Gives the size of the largest object, which is sure to have been sampled.
    /** @param {boolean} canWait For a later reading, if this one comes just after a collection. */
    weighAllocated(canWait) {
      /** @type {number | undefined} */
      let largest;
      read((samples, weigh) => {
        largest = samples.reduce((most, { size }) => Math.max(most, size), 0);
        const newest = samples.length ? samples[samples.length - 1].ordinal : 0;
        const recent = samples.filter(
          ({ ordinal }, i) => ordinal > accountedFor && newest - ordinal === samples.length - 1 - i,
        );
        if (canWait && recent.length < Math.min(FEWEST_TO_GO_BY, newest - accountedFor)) return;
        for (const sample of recent) weigh(sample, ALLOCATED_BYTES, (newest - accountedFor) / recent.length);
        accountedFor = Math.max(accountedFor, newest);
      });
      return largest;
    },
    weighLive() {
      const oldSamples = native.countSamples(accountedFor);
      read((samples, weigh) => {
        for (const sample of samples) {
          weigh(sample, LIVE_BYTES, 1);
          if (sample.ordinal > oldSamples) weigh(sample, RECENT_BYTES, 1);
        }
      });
    },
  };
}

/** V8 reports the old and young generations' limits as one, and only the first ends a leak. */
function oldSpaceLimit() {
  const options = `${process.env.NODE_OPTIONS} ${process.execArgv.join(' ')}`;
  const given = [...options.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].pop();
  return Number(given?.[1]) * 2 ** 20 || getHeapStatistics().heap_size_limit;
}

/** The most memory and disk that a snapshot takes. Small objects took up to 9 times their size in memory, and
 * 2.5 times on disk. V8 also keeps a buffer of 1 KB for each index that it names, so an array of 600,000 strings
 * took 39 times.
 * @param {number} heapBytes
 * @param {number | undefined} largestBytes Of one object, if that is known. */
function snapshotNeeds(heapBytes, largestBytes) {
  const BYTES_FOR_INDEX = 1100;
  const SLOT_BYTES = 8;
  const LEAST_ELEMENT_BYTES = 24;
  largestBytes ??= getHeapSpaceStatistics()
    .filter((space) => space.space_name.includes('large'))
    .reduce((sum, space) => sum + space.space_used_size, 0);
  const indexes = Math.min(largestBytes / SLOT_BYTES, heapBytes / LEAST_ELEMENT_BYTES);
  return [10 * heapBytes + BYTES_FOR_INDEX * indexes, 3 * heapBytes];
}

function start() {
  Session = require('inspector').Session;
  const addon = { exports: /** @type {any} */ ({}) };
  process.dlopen(addon, `${__dirname}/vmscope-heap.node`);
  const native = addon.exports;
  const limit = oldSpaceLimit();
  const heapBytes = () => getHeapStatistics().used_heap_size;
  const outsideBytes = () => getHeapStatistics().external_memory ?? 0;
  const sampler = native.sample() ? makeSampler(native) : undefined;
  let nextReading = 0;
  let isOutOfWork = false;

  // Inlined code's allocations are credited to its caller.
  setFlagsFromString('--no-turbo-inlining');
  if (parseInt(process.versions.v8) >= 11) setFlagsFromString('--no-maglev-inlining');

  /** @param {string} path Empty if there is no room for a snapshot. */
  function record(path) {
    try {
      if (!path) return collect();
      writeFileSync(path, '', { mode: 0o600 });
      writeHeapSnapshot(path);
      withInspector(() => {});
    } catch (error) {
      return `Node could not write it (${/** @type {any} */ (error).code ?? error})`;
    }
  }

  /** @param {number} occasion */
  function look(occasion) {
    const isDue = native.begin(occasion, heapBytes(), limit, outsideBytes());
    const cpu = native.cpu();
    let largest;
    if (isDue || occasion >= AT_SIGNAL || (occasion === AT_TICK && cpu >= nextReading)) {
      largest = sampler?.weighAllocated(!isDue && occasion === AT_TICK);
      nextReading = cpu + REST_FACTOR * (native.cpu() - cpu);
    }
    if (!isDue) return occasion >= AT_SIGNAL && native.saveAllocated();
    const failure = record(native.findRoom(...snapshotNeeds(heapBytes(), largest)));
    const left = heapBytes();
    sampler?.weighLive();
    native.end(left, failure ?? '', outsideBytes());
  }

  native.watch(look);
  process.on('worker', () => native.countWorker());
  process.on('beforeExit', () => (isOutOfWork = true));
  process.on('exit', () => native.leave(isOutOfWork ? AT_FINISH : AT_EXIT));
}

delete require.cache[__filename];
try {
  if (require('worker_threads').isMainThread && !LAUNCHERS.test(process.argv[1] ?? '')) start();
} catch {
  // This Node loads no addons, or has no inspector. The program runs, and the verdict says that it left no heap.
}
