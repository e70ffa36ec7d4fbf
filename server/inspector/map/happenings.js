// Noises, blows, speech and the game's own events. They age by the world's clock, so a pause holds them still.

import { agentById, crowd, HAPPENING_S } from '../model/crowd.js';
import { state } from '../model/store.js';
import { COLOURS } from '../ui/colours.js';
import { whole } from '../ui/format.js';
import { camera } from './camera.js';

/** @import { Happening } from '../api/types.js' */
/** @import { Pen } from './pen.js' */

/** @typedef {(pen: Pen, happening: Happening, age: number) => void} Effect Its age goes from 0 to 1. */

const MAX_SHOWN = 120;
const MAX_BUBBLE_LENGTH = 60;

/** @type {Effect} */
function ripple(pen, { at: [x, , z], amount }, age) {
    pen.circle(x, z, amount).paint({ stroke: COLOURS.usable, alpha: 0.5 * (1 - age) });
    pen.circle(x, z, amount * Math.sqrt(age)).paint({ stroke: COLOURS.usable, width: 2, alpha: 0.6 * (1 - age) });
}

/** @type {Effect} */
function blow(pen, { kind, at, actor, subject, amount }, age) {
    const { x, z } = agentById(subject) ?? { x: at[0], z: at[2] };
    const striker = agentById(actor);
    const colour = kind === 'hit' ? COLOURS.bad : COLOURS.quiet;
    if (striker) {
        pen.line([[striker.x, striker.z], [x, z]]).paint({ stroke: colour, width: 2, alpha: 1 - age });
    }
    pen.label(kind === 'hit' ? `−${whole(amount)}` : 'miss', x, z, { colour, rise: 42 + 16 * age, rank: 3 });
}

/** @type {Effect} */
function burst(pen, { kind, at: [x, , z] }, age) {
    const stroke = kind === 'death' ? COLOURS.bad : COLOURS.text;
    pen.circle(x, z, (4 + 18 * age) / camera.scale).paint({ stroke, width: 2, alpha: 1 - age });
}

/** @type {Effect} */
function speech(pen, { actor, line }) {
    const speaker = agentById(actor);
    if (speaker && line) {
        const letters = [...line];
        const text = letters.length > MAX_BUBBLE_LENGTH ? `${letters.slice(0, MAX_BUBBLE_LENGTH).join('')}…` : line;
        pen.label(text, speaker.x, speaker.z, { colour: COLOURS.solid, plate: '#f3ecd9', rise: 45, rank: 4 });
    }
}

/** @type {Effect} */
function gameEvent(pen, happening, age) {
    const [x, , z] = happening.at;
    burst(pen, happening, age);
    pen.label(happening.label ?? '', x, z, { colour: COLOURS.accent, rise: 26 + 16 * age, rank: 3 });
}

/** @type {Record<string, {seconds: number, draw: Effect}>} */
const EFFECTS = {
    noise: { seconds: 0.9, draw: ripple },
    hit: { seconds: 0.9, draw: blow },
    miss: { seconds: 0.9, draw: blow },
    death: { seconds: 1, draw: burst },
    throw: { seconds: 0.6, draw: burst },
    bark: { seconds: HAPPENING_S, draw: speech },
    speech: { seconds: HAPPENING_S, draw: speech },
    game: { seconds: 1.5, draw: gameEvent },
};

/**
 * @param {Pen} pen
 * @param {string[]} kinds
 */
export function drawHappenings(pen, kinds) {
    const latestFirst = crowd.happenings.filter(({ kind }) => kinds.includes(kind)).reverse();
    for (const happening of latestFirst.slice(0, MAX_SHOWN)) {
        const { seconds, draw } = EFFECTS[happening.kind];
        const age = Math.max(crowd.tick - happening.tick, 0) / state.level.tick_rate / seconds;
        if (age < 1) {
            draw(pen, happening, age);
        }
    }
}
