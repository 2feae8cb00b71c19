// A pretend order service, for `make demo`. It serves itself for three seconds, with no network.
//
// Nothing leaks, yet much of its time goes to the collector. Each request holds its data while it waits for a slow
// database, which is long enough to be copied twice and promoted, and then drops it. To prove the cure, and see
// what it costs:
//
//   vmscope compare --runs 5 --command 'node server.js' --command 'node --max-semi-space-size=128 server.js'
import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {{ sku: string, quantity: number, cents: number, tags: string[] }} Line */

const RUN_MS = 3000;
const CLIENTS = 100;
const LINES_PER_ORDER = 1500;
const DATABASE_MS = 100;

/**
 * @param {number} id
 * @returns {Line[]}
 */
function parseOrder(id) {
  return Array.from({ length: LINES_PER_ORDER }, (_, n) => JSON.parse(`{"sku":"sku-${id}-${n}","quantity":2,"cents":${n},"tags":["new"]}`));
}

/**
 * @param {number} id
 * @returns {Promise<number>} the order's total, in cents
 */
async function serve(id) {
  const lines = parseOrder(id);
  await sleep(DATABASE_MS);
  return lines.reduce((sum, { quantity, cents }) => sum + quantity * cents, 0);
}

let served = 0;

async function client() {
  while (performance.now() < RUN_MS) await serve(served++);
}

await Promise.all(Array.from({ length: CLIENTS }, client));
console.log(`served ${served} orders`);
