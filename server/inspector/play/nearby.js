// What the avatar could act on from where it stands. The server has the last word on each.

import { isOnStorey } from '../map/places.js';
import { agentById, DEAD, nearestAgent } from '../model/crowd.js';
import { state } from '../model/store.js';
import { COLOURS } from '../ui/colours.js';

/** @import { Arguments } from '../api/client.js' */
/** @import { Point, Shape } from '../api/types.js' */
/** @import { Pen } from '../map/pen.js' */
/** @import { Agent } from '../model/crowd.js' */

/** @typedef {{title: string, at: Point, storey: number, distance: number, deed: Arguments}} Chance */

export function ownAgent() {
    return agentById(state.avatar?.avatar);
}

/**
 * @param {number} range
 * @param {(agent: Agent) => boolean} [isWanted]
 */
export function nearestEnemy(range, isWanted = () => true) {
    const own = ownAgent();
    const isCandidate = (/** @type {Agent} */ agent) => agent.archetype.is_enemy && !(agent.flags & DEAD);
    return own ? nearestAgent(own, range, (agent) => isCandidate(agent) && isWanted(agent)) : null;
}

/** The nearest NPC that has a persona, and is in its range. */
export function nearestListener() {
    const own = ownAgent();
    const range = Math.max(...state.level.archetypes.map((archetype) => archetype.talk_range));
    if (!own || range === 0) {
        return null;
    }
    const listens = (/** @type {Agent} */ { archetype, flags, x, z }) =>
        !(flags & DEAD) && Math.hypot(x - own.x, z - own.z) < archetype.talk_range;
    return nearestAgent(own, range, listens);
}

/**
 * @param {{x: number, z: number}} from
 * @param {Shape} box
 */
function distanceToBox({ x, z }, { at, size, yaw }) {
    const across = (x - at[0]) * Math.cos(yaw) - (z - at[2]) * Math.sin(yaw);
    const along = (x - at[0]) * Math.sin(yaw) + (z - at[2]) * Math.cos(yaw);
    return Math.hypot(Math.max(Math.abs(across) - size[0] / 2, 0), Math.max(Math.abs(along) - size[2] / 2, 0));
}

/**
 * @param {{x: number, z: number}} from
 * @returns {Chance[]}
 */
function chances(from) {
    const { doors, usables } = state.level.places;
    const place = (/** @type {{at: Point, storey: number}} */ { at, storey }) => ({
        at,
        storey,
        distance: Math.hypot(at[0] - from.x, at[2] - from.z),
    });
    return [
        ...doors.map((door, number) => ({
            ...place(door),
            distance: distanceToBox(from, door),
            title: `${state.view?.doors[number] === 'open' ? 'close' : 'open'} ${door.name}`,
            deed: { deed: 'use_door', number },
        })),
        ...usables.map((usable, number) => ({
            ...place(usable),
            title: `use ${usable.name}`,
            deed: { deed: 'use', number },
        })),
        ...(state.view?.items ?? []).map((lying) => ({
            ...place(lying),
            title: `take ${lying.item}`,
            deed: { deed: 'pick_up', item: lying.item },
        })),
    ];
}

/**
 * The nearest door, usable or item in reach.
 * @returns {Chance | undefined}
 */
export function nearestChance() {
    const own = ownAgent();
    if (!own || own.flags & DEAD) {
        return undefined;
    }
    const inReach = chances(own.to).filter((chance) => isOnStorey(chance) && chance.distance <= own.archetype.reach);
    return inReach.sort((a, b) => a.distance - b.distance)[0];
}

/** @param {Pen} pen */
export function drawPrompt(pen) {
    const chance = nearestChance();
    const listener = nearestListener();
    const lettering = { colour: COLOURS.solid, plate: COLOURS.good, rise: -26, rank: 9 };
    if (listener) {
        pen.label('T: talk', listener.x, listener.z, lettering);
    }
    if (chance) {
        pen.label(`E: ${chance.title}`, chance.at[0], chance.at[2], lettering);
    }
}
