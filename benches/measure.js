// Timing commands, and reading their memory from /proc.

import { spawn } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";

export const ROUNDS = Number(process.env.ROUNDS ?? 5);

/**
 * Runs a command that must succeed, and gives its wall time in seconds.
 * @param {string[]} command
 * @param {string} folder
 * @param {(pid: number) => void} [sample] Called while it runs.
 * @param {number} [interval] Between those calls, in milliseconds.
 * @returns {Promise<number>}
 */
export function timed([program = "", ...args], folder, sample, interval = 100) {
  const started = performance.now();
  const child = spawn(program, args, { cwd: folder, stdio: ["ignore", "pipe", "pipe"] });
  const sampling = setInterval(() => child.pid && sample?.(child.pid), interval);
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said = (said + text).slice(-4000)));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code) => {
      clearInterval(sampling);
      if (code === 0) resolve((performance.now() - started) / 1000);
      else reject(new Error(`${program} ${args.join(" ")} exited with ${code}:\n${said}`));
    });
  });
}

/** @param {number[]} numbers */
export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? NaN;
}

/**
 * Runs two measurements by turns, so that a change in the machine's load falls on both, and gives their medians.
 * @param {number} rounds
 * @param {() => Promise<number>} ours
 * @param {() => Promise<number>} theirs
 * @returns {Promise<[number, number]>}
 */
export async function byTurns(rounds, ours, theirs) {
  const [mine, peers] = /** @type {[number[], number[]]} */ ([[], []]);
  for (let round = 0; round < rounds; round++) {
    mine.push(await ours());
    peers.push(await theirs());
  }
  return [median(mine), median(peers)];
}

/** @type {(what: string, unit: string, figures: [number, number], peer: string) => void} */
export const compare = (what, unit, [ours, theirs], peer) =>
  console.log(
    `${what}: ${ours.toFixed(2)} ${unit}; ${peer}: ${theirs.toFixed(2)} ${unit}; ratio ${(ours / theirs).toPrecision(3)}`,
  );

/**
 * A line of one of a process's files in /proc, in MB; 0 once the process has gone.
 * @param {number} pid
 * @param {"status" | "smaps_rollup"} file
 * @param {"VmHWM" | "VmRSS" | "Pss"} field
 */
export function megabytes(pid, file, field) {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(procFile(`${pid}/${file}`))?.[1] ?? 0) / 1024;
}

/**
 * @param {number} root
 * @returns {number[]}
 */
export function descendants(root) {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  const parents = new Map(pids.map((pid) => [pid, Number(/^PPid:\s*(\d+)/m.exec(procFile(`${pid}/status`))?.[1])]));
  const found = [root];
  for (const parent of found) found.push(...pids.filter((pid) => parents.get(pid) === parent));
  return found.slice(1);
}

/** @param {string} name */
function procFile(name) {
  try {
    return readFileSync(`/proc/${name}`, "utf8");
  } catch {
    return "";
  }
}
