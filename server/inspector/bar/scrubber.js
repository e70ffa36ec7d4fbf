// A replay's timeline.

import { controlTime } from '../model/commands.js';
import { state, watch } from '../model/store.js';
import { byId, fieldById, h, onClick, render } from '../ui/dom.js';
import { sexagesimal, whole } from '../ui/format.js';

/** @import { Replay } from '../api/types.js' */

/**
 * Where the user has asked to go, while the server is yet to be told.
 * @type {number | null}
 */
let wanted = null;
let isAsking = false;
let isHeld = false;

/**
 * A drag asks for many ticks. Only the latest is sent, once the one before has been answered.
 * @param {number} tick
 */
async function seek(tick) {
    wanted = tick;
    if (isAsking) {
        return;
    }
    isAsking = true;
    while (wanted !== null) {
        const next = wanted;
        wanted = null;
        await controlTime('seek', { tick: next });
    }
    isAsking = false;
}

/** @param {number} ticks */
export function seekBy(ticks) {
    const { replay, tick = 0 } = state.control ?? {};
    if (replay) {
        seek(Math.min(Math.max((replay.seeking ?? tick) + ticks, replay.first_tick), replay.last_tick));
    }
}

/**
 * @param {Replay} replay
 * @param {number} tick
 * @param {string} mood
 * @param {string} title
 */
function mark({ first_tick: first, last_tick: last }, tick, mood, title) {
    const style = `left: ${(100 * (tick - first)) / Math.max(last - first, 1)}%`;
    return h(`button.mark.${mood}`, { style, title: `${title} at tick ${whole(tick)}`, 'data-seek': tick });
}

function showScrubber() {
    const { replay, tick = 0 } = state.control ?? {};
    byId('scrubber').hidden = !replay;
    if (!replay) {
        return;
    }
    const slider = fieldById('seek');
    slider.min = String(replay.first_tick);
    slider.max = String(replay.last_tick);
    if (!isHeld && !isAsking) {
        slider.value = String(replay.seeking ?? tick);
    }
    const time = (/** @type {number} */ at) => sexagesimal((at - replay.first_tick) / state.level.tick_rate / 60);
    const diverged = replay.diverged_at;
    render(byId('replay-time'), replay.seeking === null ? `${time(tick)} / ${time(replay.last_tick)}` : 'Seeking…');
    render(byId('divergence'), diverged !== null && `Diverged at tick ${whole(diverged)}`);
    render(
        byId('marks'),
        replay.reloads.map((at) => mark(replay, at, 'wary', 'A reload')),
        diverged !== null && mark(replay, diverged, 'bad', 'It diverged'),
    );
}

export function startScrubber() {
    const slider = fieldById('seek');
    watch(['control'], showScrubber);
    onClick('seek', (tick) => seek(Number(tick)));
    slider.addEventListener('input', () => seek(Number(slider.value)));
    slider.addEventListener('pointerdown', () => {
        isHeld = true;
    });
    addEventListener('pointerup', () => {
        isHeld = false;
    });
}
