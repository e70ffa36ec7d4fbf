// What the user asks of the server. A refusal is shown, and never thrown.

import { ApiError, post } from '../api/client.js';
import { toast } from '../ui/toast.js';
import { state, update } from './store.js';

/** @import { Arguments } from '../api/client.js' */

let answeredCount = 0;

/** How many commands about time have been answered. */
export function commandCount() {
    return answeredCount;
}

/**
 * For `catch`: shows what the server said.
 * @param {unknown} error
 */
export function showRefusal(error) {
    if (!(error instanceof ApiError)) {
        throw error;
    }
    toast(error.message, 'bad');
    return null;
}

/**
 * Gives the answer, or null if it was refused.
 * @param {string} route
 * @param {Arguments} [args]
 */
export function command(route, args) {
    return post(route, args).catch(showRefusal);
}

/**
 * For the routes that answer with the state of time and of the breakpoints.
 * @param {string} route
 * @param {Arguments} [args]
 */
export async function controlTime(route, args) {
    const control = await command(route, args);
    if (control) {
        answeredCount++;
        update({ control });
    }
}

export function togglePause() {
    return controlTime(state.control?.paused ? 'resume' : 'pause');
}

export async function reloadWorld() {
    // A reload that is refused has a report too.
    const report = await post('reload').catch((error) => (error.body?.errors ? error.body : showRefusal(error)));
    if (report) {
        update({ report });
    }
}
