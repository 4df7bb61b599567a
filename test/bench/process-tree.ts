// What a process and its descendants hold. Linux only.
import { readdirSync, readFileSync } from 'node:fs';
import { isRunning } from '../support/processes.ts';

/** A process may end while it is being looked at. */
function unlessGone(look, otherwise) {
  try {
    return look();
  } catch {
    return otherwise;
  }
}

const read = (pid, name) => unlessGone(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'), '');
const list = (pid, name) => unlessGone(() => readdirSync(`/proc/${pid}/${name}`), []);
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

function treeOf(pid) {
  const children = list(pid, 'task').flatMap((thread) => read(pid, `task/${thread}/children`).split(' '));
  return [pid, ...children.filter(Boolean).flatMap(treeOf)];
}

export function measure({ pid }) {
  const pids = treeOf(pid).filter(isRunning);
  const megabytes = (field) =>
    Math.round(
      total(
        pids.map((each) => Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(read(each, 'smaps_rollup'))?.[1] ?? 0)),
      ) / 1024,
    );
  return {
    residentMb: megabytes('Rss'),
    proportionalMb: megabytes('Pss'),
    anonymousMb: megabytes('Pss_Anon'),
    processes: pids.length,
    handles: total(pids.map((each) => list(each, 'fd').length)),
    // User and system time, of itself and of the children that it has waited for, in hundredths of a second.
    ticks: total(pids.flatMap((each) => read(each, 'stat').split(') ').at(-1).split(' ').slice(11, 15).map(Number))),
  };
}
