// Requests to the admin API. Their outcomes also tell the page whether it is connected and let in.

import { state, update } from '../model/store.js';

/** @typedef {Record<string, string | number | boolean | number[] | null | undefined>} Arguments */

const TOKEN_KEY = 'npcd.token';
const READ_TIMEOUT_MS = 20_000;
const NO_ANSWER = 0;
const UNAUTHORISED = 401;
const UNAVAILABLE = 503;
export const NOT_FOUND = 404;

export class ApiError extends Error {
    /**
     * @param {number} status
     * @param {any} body
     */
    constructor(status, body) {
        super(body?.error ?? `the server answered ${status}`);
        this.status = status;
        this.body = body;
    }

    /** Whether the same request may work once the server is back, or the token is right. */
    get isPassing() {
        return [NO_ANSWER, UNAUTHORISED, UNAVAILABLE].includes(this.status);
    }
}

export function hasToken() {
    return sessionStorage.getItem(TOKEN_KEY) !== null;
}

/** @param {string} token */
export function useToken(token) {
    sessionStorage.setItem(TOKEN_KEY, token);
    update({ connection: 'connecting' });
}

/**
 * A header is made of bytes, so a token that is not ASCII goes as its UTF-8.
 * @param {string | null} token
 */
function credentials(token) {
    const headers = new Headers();
    if (token) {
        headers.set('Authorization', `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`);
    }
    return headers;
}

/**
 * It is relative, so that the page also works under a proxy's prefix.
 * @param {string} route
 * @param {Arguments} args
 */
function address(route, args) {
    const query = Object.entries(args)
        .filter(([, value]) => value !== undefined && value !== null)
        .map(([name, value]) => `${name}=${encodeURIComponent(String(value)).replaceAll('%2C', ',')}`);
    return query.length > 0 ? `v1/${route}?${query.join('&')}` : `v1/${route}`;
}

/** @param {number} status */
function noteConnection(status) {
    if (status === UNAUTHORISED) {
        update({ connection: 'locked' });
    } else if (status === UNAVAILABLE) {
        update({ connection: 'loading' });
    } else {
        update({ connection: status === NO_ANSWER ? 'lost' : 'open' });
    }
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function request(url, options) {
    const token = sessionStorage.getItem(TOKEN_KEY);
    const { status, body } = await fetch(url, { ...options, headers: credentials(token), cache: 'no-store' })
        .then(async (response) => ({ status: response.status, body: await response.json() }))
        .catch(() => ({ status: NO_ANSWER, body: { error: 'the server does not answer' } }));
    // Only a new token lifts a lock, and what was said of an earlier token is no news.
    if (state.connection !== 'locked' && token === sessionStorage.getItem(TOKEN_KEY)) {
        noteConnection(status);
    }
    if (status === NO_ANSWER || status >= 400) {
        throw new ApiError(status, body);
    }
    return body;
}

/**
 * @param {string} route
 * @param {Arguments} [args]
 */
export function get(route, args = {}) {
    return request(address(route, args), { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
}

/**
 * @param {string} route
 * @param {Arguments} [args]
 * @param {RequestInit} [options]
 */
export function post(route, args = {}, options = {}) {
    return request(address(route, args), { method: 'POST', ...options });
}

/**
 * For `catch`: what is not there becomes null.
 * @param {unknown} error
 */
export function nullIfMissing(error) {
    if (error instanceof ApiError && error.status === NOT_FOUND) {
        return null;
    }
    throw error;
}
