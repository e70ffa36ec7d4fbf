// Asking again and again, with one request of a kind in flight, so that a slow page only ever slows itself.

import { state, watch } from '../model/store.js';
import { toast } from '../ui/toast.js';
import { ApiError } from './client.js';

const RETRY_MS = 1000;

/** What a step returns when it has nothing to ask until it is woken. */
export const UNTIL_WOKEN = 60_000;

/** @param {() => Promise<number>} step */
async function attempt(step) {
    if (document.hidden || state.connection === 'locked') {
        return UNTIL_WOKEN;
    }
    try {
        return await step();
    } catch (error) {
        if (!(error instanceof ApiError)) {
            reportError(error);
        } else if (!error.isPassing) {
            toast(error.message, 'bad');
        }
        return RETRY_MS;
    }
}

/**
 * Runs `step` for as long as the page is open, except while it is hidden or lacks the token.
 * @param {() => Promise<number>} step Gives the milliseconds to wait before the next.
 * @param {import('../model/store.js').Key[]} [keys] A change to any of these ends the wait.
 * @returns {() => void} Ends the wait too.
 */
export function poll(step, keys = []) {
    let isWoken = false;
    let endWait = () => {};

    function wake() {
        isWoken = true;
        endWait();
    }

    async function run() {
        for (;;) {
            isWoken = false;
            const waitMs = await attempt(step);
            await new Promise((resolve) => {
                const timer = setTimeout(resolve, isWoken ? 0 : waitMs);
                endWait = () => {
                    clearTimeout(timer);
                    resolve(undefined);
                };
            });
        }
    }

    watch(['connection', ...keys], wake);
    document.addEventListener('visibilitychange', wake);
    run();
    return wake;
}
