// What agents see, know and mean to do.

import { agentById, crowd, DEAD, SEES_TARGET } from '../model/crowd.js';
import { state } from '../model/store.js';
import { COLOURS, FATE_COLOURS, stateColour } from '../ui/colours.js';
import { rounded } from '../ui/format.js';
import { camera } from './camera.js';
import { flat } from './places.js';

/** @import { Agent } from '../model/crowd.js' */
/** @import { Pen } from './pen.js' */

/** More than this would only tint the whole map. */
const MAX_CONES = 60;
const SCORED_SCALE = 20;

/**
 * Centimetres in a row, as points in metres.
 * @param {number[]} numbers
 */
function pairs(numbers) {
    return numbers.flatMap((x, i) => (i % 2 === 0 ? [[x / 100, numbers[i + 1] / 100]] : []));
}

/** @param {Agent} agent */
function coneColour({ flags, meters, archetype }) {
    if (!archetype.is_enemy) {
        return COLOURS.quiet;
    }
    if (flags & SEES_TARGET) {
        return COLOURS.bad;
    }
    return meters[0] > 0 ? COLOURS.warning : '#a9d1ff';
}

/** @param {Agent} agent */
const canSee = ({ archetype, flags }) => Boolean(archetype.sight?.range) && !(flags & DEAD);

/**
 * @param {Pen} pen
 * @param {Agent} agent
 * @param {'range' | 'dark_range'} reach
 */
function traceCone(pen, agent, reach) {
    const { sight } = agent.archetype;
    if (!sight) {
        return;
    }
    const angle = (sight.cone * Math.PI) / 180;
    const rays = state.view?.sights?.find(([id]) => id === agent.id)?.slice(1);
    if (!rays) {
        pen.sector(agent, agent.look, angle, sight[reach]);
        return;
    }
    // The ends stay where the server found them, on the walls, while the agent glides.
    const ends = rays.map((centimetres, i) => {
        const yaw = agent.to.look + angle * (i / (rays.length - 1) - 0.5);
        const length = Math.min(centimetres / 100, sight[reach]);
        return [agent.to.x + length * Math.sin(yaw), agent.to.z + length * Math.cos(yaw)];
    });
    // It must wind as a sector does, or where the two overlap they would cancel.
    pen.line([[agent.x, agent.z], ...ends.reverse()], true);
}

/**
 * A cone is stronger as far as it sees in the dark. Those of one colour are one shape, so a squad's do not add up.
 * @param {Pen} pen
 * @param {Agent[]} seers
 */
function paintCones(pen, seers) {
    for (const colour of new Set(seers.map(coneColour))) {
        const alike = seers.filter((agent) => coneColour(agent) === colour);
        alike.forEach((agent) => traceCone(pen, agent, 'range'));
        pen.paint({ fill: `${colour}18`, stroke: `${colour}48` });
        alike.forEach((agent) => traceCone(pen, agent, 'dark_range'));
        pen.paint({ fill: `${colour}24` });
    }
}

/**
 * @param {Pen} pen
 * @param {boolean} ofEnemies
 */
export function drawCones(pen, ofEnemies) {
    const seers = [...crowd.agents.values()].filter((agent) => agent.archetype.is_enemy === ofEnemies && canSee(agent));
    const fromMiddle = (/** @type {Agent} */ { x, z }) => Math.hypot(x - camera.x, z - camera.z);
    if (seers.length > MAX_CONES) {
        seers.sort((a, b) => fromMiddle(a) - fromMiddle(b));
    }
    paintCones(pen, seers.slice(0, MAX_CONES));
}

/** @param {Pen} pen */
export function drawPaths(pen) {
    for (const [id, ...corners] of state.view?.paths ?? []) {
        const agent = agentById(id);
        if (agent) {
            const ink = id === state.selected ? { width: 2.5 } : { alpha: 0.5 };
            pen.line([[agent.x, agent.z], ...pairs(corners)]).paint({ stroke: stateColour(agent.state), ...ink });
        }
    }
}

/** @param {Pen} pen */
export function drawLastKnown(pen) {
    for (const [id, , , target, ...place] of state.view?.minds ?? []) {
        const agent = agentById(id);
        if (agent && target !== undefined) {
            const [[x, z]] = pairs(place);
            pen.line([[agent.x, agent.z], [x, z]]).paint({ stroke: COLOURS.bad, dash: [2, 4], alpha: 0.7 });
            pen.diamond(x, z, 9).paint({ stroke: COLOURS.bad, width: 1.5 });
        }
    }
}

/** @param {Pen} pen */
export function drawLeashes(pen) {
    for (const [id, homeX, homeZ] of state.view?.minds ?? []) {
        const agent = agentById(id);
        if (agent?.archetype.leash) {
            const [[x, z]] = pairs([homeX, homeZ]);
            pen.circle(x, z, agent.archetype.leash).line([[x, z], [agent.x, agent.z]]);
            pen.paint({ stroke: COLOURS.usable, dash: [6, 5], alpha: id === state.selected ? 1 : 0.35 });
        }
    }
}

/** @param {Pen} pen */
export function drawQuery(pen) {
    for (const { at, score, fate } of state.agent?.query?.candidates ?? []) {
        const [x, z] = flat(at);
        const colour = FATE_COLOURS[fate];
        if (fate !== 'won' && fate !== 'open') {
            pen.cross(x, z, 2.5).paint({ stroke: colour, width: 1.5, alpha: 0.8 });
            continue;
        }
        const alpha = fate === 'won' ? 1 : 0.3 + 0.7 * score;
        pen.circle(x, z, (2 + 4 * score) / camera.scale).paint({ fill: colour, alpha });
        if (fate === 'won' || camera.scale >= SCORED_SCALE) {
            pen.label(rounded(score), x, z, { colour, rank: fate === 'won' ? 2 : score });
        }
    }
}

/**
 * Where the selected agent is going, and the spot that it holds.
 * @param {Pen} pen
 */
export function drawIntent(pen) {
    const agent = agentById(state.selected);
    if (!agent || !state.agent) {
        return;
    }
    const { move, spot } = state.agent;
    if (!state.overlays.has(agent.archetype.is_enemy ? 'cones' : 'other_cones')) {
        paintCones(pen, [agent].filter(canSee));
    }
    if (move.goal && move.status === 'running') {
        const [x, z] = flat(move.goal);
        pen.line([[agent.x, agent.z], [x, z]]).paint({ stroke: COLOURS.accent, dash: [1, 5], width: 1.5 });
        pen.circle(x, z, 4 / camera.scale).paint({ stroke: COLOURS.accent, width: 1.5 });
    }
    if (spot) {
        pen.diamond(spot[0], spot[2], 11).paint({ stroke: COLOURS.accent, width: 1.5 });
    }
}
