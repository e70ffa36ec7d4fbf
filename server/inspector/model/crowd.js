// The agents on screen and what lately happened to them, moving smoothly between the server's answers.

import { isPlaying, playerName, state } from './store.js';

/** @import { Archetype, Happening, View } from '../api/types.js' */

export const PLAYER = 1;
export const DEAD = 2;
export const CROUCHING = 4;
export const SEES_TARGET = 8;
export const REDUCED = 16;
export const FAR = 32;

/** How long a happening is shown, in the world's time. */
export const HAPPENING_S = 3;

const CENTIMETRE = 0.01;
const MILLIRADIAN = 0.001;
const LONGEST_GLIDE_MS = 1000;
/** Answers come unevenly. Gliding for a little longer than their usual gap avoids a halt before each. */
const GLIDE_SLACK = 1.2;
/** A player on the stairs sees those on the next storey who are within this height. */
const NEARBY_HEIGHT_M = 2.5;

/** @typedef {{x: number, z: number, yaw: number, look: number}} Pose */

/**
 * @typedef {object} Traits
 * @property {number} id
 * @property {Archetype} archetype
 * @property {string} state
 * @property {number} y
 * @property {number} flags
 * @property {number} health
 * @property {number[]} meters
 * @property {number} wakesIn
 * @property {number} calmAt The latest tick at which it was seen not to be due in the next.
 * @property {Pose} from
 * @property {Pose} to
 */

/** @typedef {Pose & Traits} Agent */

export const crowd = {
    agents: /** @type {Map<number, Agent>} */ (new Map()),
    happenings: /** @type {Happening[]} */ ([]),
    /** The tick that is drawn, with a fraction. */
    tick: 0,
};

const glide = { startMs: 0, gapMs: 100, fromTick: 0, toTick: 0 };

/**
 * @param {number[]} row
 * @param {number} tick
 * @param {boolean} isJump
 * @returns {Agent}
 */
function agentOf(row, tick, isJump) {
    const [id, archetype, stateIndex, x, y, z, yaw, look, , flags, health, meter, secondMeter, , wakesIn] = row;
    const to = { x: x * CENTIMETRE, z: z * CENTIMETRE, yaw: yaw * MILLIRADIAN, look: look * MILLIRADIAN };
    const known = isJump ? undefined : crowd.agents.get(id);
    const before = known ?? to;
    return {
        id,
        archetype: state.level.archetypes[archetype],
        state: state.level.states[stateIndex],
        x: before.x,
        y: y * CENTIMETRE,
        z: before.z,
        yaw: before.yaw,
        look: before.look,
        flags,
        health,
        meters: [meter, secondMeter],
        wakesIn,
        calmAt: known && (wakesIn === 0 || wakesIn === 1) ? known.calmAt : tick,
        from: { x: before.x, z: before.z, yaw: before.yaw, look: before.look },
        to,
    };
}

/** @param {number[]} row */
function isShown([, , , , y, , , , storey]) {
    const own = state.avatar?.position;
    return !isPlaying() || !own || storey === state.storey || Math.abs(y * CENTIMETRE - own[1]) < NEARBY_HEIGHT_M;
}

/**
 * @param {View} view
 * @param {number} nowMs
 */
export function receiveView(view, nowMs) {
    const keptTicks = HAPPENING_S * state.level.tick_rate;
    const isJump = view.tick < glide.toTick || view.tick > glide.toTick + keptTicks * view.control.speed;
    crowd.agents = new Map(view.agents.filter(isShown).map((row) => [row[0], agentOf(row, view.tick, isJump)]));
    crowd.happenings = [...crowd.happenings, ...(view.events ?? [])].filter(
        ({ tick }) => tick <= view.tick && tick > view.tick - keptTicks,
    );

    glide.gapMs = (glide.gapMs + Math.min(nowMs - glide.startMs, LONGEST_GLIDE_MS)) / 2;
    glide.startMs = nowMs;
    glide.fromTick = isJump ? view.tick : crowd.tick;
    glide.toTick = view.tick;
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
function turn(from, to, share) {
    const whole = 2 * Math.PI;
    return from + (to - from - whole * Math.round((to - from) / whole)) * share;
}

/**
 * Puts everyone where they are to be drawn at this moment.
 * @param {number} nowMs
 */
export function moveCrowd(nowMs) {
    const elapsed = Math.max(nowMs - glide.startMs, 0) / (glide.gapMs * GLIDE_SLACK);
    const share = state.control?.paused ? 1 : Math.min(elapsed, 1);
    crowd.tick = glide.fromTick + (glide.toTick - glide.fromTick) * share;
    for (const agent of crowd.agents.values()) {
        const { from, to } = agent;
        agent.x = from.x + (to.x - from.x) * share;
        agent.z = from.z + (to.z - from.z) * share;
        agent.yaw = turn(from.yaw, to.yaw, share);
        agent.look = turn(from.look, to.look, share);
    }
}

/** @param {number | null | undefined} id */
export function agentById(id) {
    return crowd.agents.get(id ?? -1);
}

/**
 * @param {{x: number, z: number}} point
 * @param {number} range
 * @param {(agent: Agent) => boolean} [isWanted]
 */
export function nearestAgent(point, range, isWanted = () => true) {
    let nearest = null;
    let least = range;
    for (const agent of crowd.agents.values()) {
        const distance = Math.hypot(agent.x - point.x, agent.z - point.z);
        if (distance < least && isWanted(agent)) {
            nearest = agent;
            least = distance;
        }
    }
    return nearest;
}

/**
 * What to call an entity, which need not be on screen.
 * @param {number} id
 */
export function nameOf(id) {
    return playerName(id) ?? `${agentById(id)?.archetype.name ?? ''} #${id}`.trim();
}
