// The page's keys. Those of play are in play/controls.js, and win while the user plays.

import { zoom } from '../map/camera.js';
import { chooseStorey, showWholeLevel, ZOOM_STEP } from '../map/legend.js';
import { takeTool } from '../map/tools.js';
import { reloadWorld, togglePause } from '../model/commands.js';
import { isLive, isPlaying, select, state } from '../model/store.js';
import { toggleFollowing } from '../panel/agent.js';
import { leave } from '../play/session.js';
import { byId, isForOthers } from '../ui/dom.js';
import { seekBy } from './scrubber.js';
import { search } from './search.js';
import { step } from './time.js';

/** Backs out of one thing at a time. */
function escape() {
    if (isPlaying()) {
        leave();
    } else if (state.tool !== 'select') {
        takeTool('select');
    } else if (state.search) {
        search('');
    } else {
        select(null);
    }
}

/** @type {Record<string, (() => unknown) | undefined>} */
const ALWAYS = {
    Escape: escape,
    p: togglePause,
    '.': () => step(false),
    '>': () => step(true),
    '+': () => zoom(ZOOM_STEP),
    '=': () => zoom(ZOOM_STEP),
    '-': () => zoom(1 / ZOOM_STEP),
};

/** @type {Record<string, (() => unknown) | undefined>} */
const WHILE_WATCHING = {
    ' ': togglePause,
    ',': () => seekBy(-1),
    '<': () => seekBy(-state.level.tick_rate),
    '/': () => byId('search').focus(),
    0: showWholeLevel,
    f: toggleFollowing,
    r: () => isLive() && reloadWorld(),
    PageUp: () => chooseStorey(state.storey + 1),
    PageDown: () => chooseStorey(state.storey - 1),
};

/** @param {KeyboardEvent} event */
function pressKey(event) {
    const action = ALWAYS[event.key] ?? (isPlaying() ? undefined : WHILE_WATCHING[event.key]);
    const pressesControl = event.key === ' ' && event.target !== document.body;
    if (action && !isForOthers(event) && !pressesControl) {
        event.preventDefault();
        action();
    }
}

/**
 * What was clicked gives up the focus, or the space bar would press it again. What the keyboard reached keeps it.
 * @param {MouseEvent} event
 */
function releaseFocus({ detail: clickCount }) {
    const focused = document.activeElement;
    const pressables = 'button, summary, [type=checkbox], [type=range]';
    if (clickCount > 0 && focused instanceof HTMLElement && focused.matches(pressables)) {
        focused.blur();
    }
}

export function startShortcuts() {
    addEventListener('keydown', pressKey);
    addEventListener('click', releaseFocus);
}
