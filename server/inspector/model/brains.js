// The tasks of each archetype's brain, fetched when they are first needed.

import { get } from '../api/client.js';
import { state } from './store.js';

/** @import { Breakpoint, Task } from '../api/types.js' */

/**
 * By archetype, for this edition.
 * @type {Map<string, Task[]>}
 */
const brains = new Map();

export function forgetBrains() {
    brains.clear();
}

/** @param {string} archetype */
export async function brainOf(archetype) {
    const hasBrain = state.level.archetypes.some(({ name, has_brain }) => name === archetype && has_brain);
    if (hasBrain && !brains.has(archetype)) {
        brains.set(archetype, (await get('brain', { archetype })).tasks);
    }
    return brains.get(archetype) ?? [];
}

/**
 * The name of what a breakpoint waits for.
 * @param {Breakpoint | undefined} breakpoint
 */
export function taskNameOf(breakpoint) {
    return breakpoint?.name ?? (breakpoint && brains.get(breakpoint.archetype)?.[breakpoint.task]?.name) ?? 'a task';
}
