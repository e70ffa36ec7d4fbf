// The agents: dots from afar, and from near bodies with a facing, meters and names.

import { agentById, CROUCHING, crowd, DEAD, FAR, nameOf, PLAYER, REDUCED } from '../model/crowd.js';
import { isPlaying, playerName, state } from '../model/store.js';
import { COLOURS, METER_COLOURS, stateColour } from '../ui/colours.js';
import { camera } from './camera.js';

/** @import { Agent } from '../model/crowd.js' */
/** @import { Pen } from './pen.js' */

/** With more agents than this, or fewer pixels in a metre, they are dots. */
const MAX_BODIES = 2500;
const BODY_SCALE = 3.5;
const LEAST_BODY_PIXELS = 3.5;
const BAR = { width: 24, height: 3, pitch: 5 };
const UNMATCHED_ALPHA = 0.15;
const BYSTANDER_ALPHA = 0.4;
/** Everyone is due in the next tick now and then. Someone who has always been for this long thinks in every one. */
const RESTLESS_S = 1;
const PLATE = '#0b0e14d9';

/** For the overlay of that name. A brain that never rests is marked too, as it undoes what the levels save. */
export const DETAILS = [
    { name: 'thinks every tick', colour: COLOURS.bad },
    { name: 'full', colour: COLOURS.warning },
    { name: 'reduced', colour: COLOURS.good },
    { name: 'far', colour: '#5b86c9' },
];

/** @param {Agent} agent */
export function detailOf({ flags, wakesIn, calmAt }) {
    if (wakesIn >= 0 && crowd.tick - calmAt > RESTLESS_S * state.level.tick_rate) {
        return DETAILS[0];
    }
    if (flags & FAR) {
        return DETAILS[3];
    }
    return flags & REDUCED ? DETAILS[2] : DETAILS[1];
}

/** @param {Agent} agent */
function radiusOf(agent) {
    const least = agent.flags & PLAYER ? LEAST_BODY_PIXELS + 1.5 : LEAST_BODY_PIXELS;
    return Math.max(agent.archetype.radius, least / camera.scale) * (agent.flags & CROUCHING ? 0.8 : 1);
}

/** @param {Agent} agent */
function matchesSearch(agent) {
    const text = state.search.toLowerCase();
    const names = [agent.archetype.name, agent.state];
    return String(agent.id) === text || names.some((name) => name.toLowerCase().includes(text));
}

/**
 * The others are faint: those that a search leaves out, or those who are no danger to someone who is playing.
 * @returns {(agent: Agent) => boolean}
 */
function whoMatters() {
    if (state.search) {
        return matchesSearch;
    }
    const isInDanger = isPlaying() && state.level.archetypes.some(({ is_enemy }) => is_enemy);
    return ({ id, archetype }) => !isInDanger || archetype.is_enemy || id === state.selected;
}

/**
 * Setting a colour costs more than drawing a dot, so those of one colour are drawn together.
 * @param {Agent[]} agents
 */
function byColour(agents) {
    const isByDetail = state.overlays.has('detail');
    /** @type {Map<string, Agent[]>} */
    const groups = new Map();
    for (const agent of agents) {
        const colour = isByDetail ? detailOf(agent).colour : stateColour(agent.state);
        const group = groups.get(colour) ?? [];
        group.push(agent);
        groups.set(colour, group);
    }
    return groups;
}

/**
 * A drop, whose point is the way that it faces.
 * @param {Pen} pen
 * @param {Agent} agent
 */
function traceBody({ context }, agent) {
    const { x, z, yaw } = agent;
    const radius = radiusOf(agent);
    const facing = Math.PI / 2 - yaw;
    context.moveTo(x + 1.75 * radius * Math.sin(yaw), z + 1.75 * radius * Math.cos(yaw));
    context.arc(x, z, radius, facing + 0.96, facing - 0.96);
    context.closePath();
}

/**
 * @param {Pen} pen
 * @param {Agent[]} agents
 * @param {number} alpha
 */
function drawNpcs(pen, agents, alpha) {
    const { context } = pen;
    const areDots = crowd.agents.size > MAX_BODIES || camera.scale < BODY_SCALE;
    const side = Math.max(0.7, 2 / camera.scale);
    for (const [colour, group] of byColour(agents)) {
        context.fillStyle = colour;
        context.globalAlpha = alpha;
        for (const agent of group) {
            if (areDots) {
                context.fillRect(agent.x - side / 2, agent.z - side / 2, side, side);
            } else {
                traceBody(pen, agent);
                pen.paint({ fill: colour, stroke: agent.archetype.is_enemy ? COLOURS.bad : '', width: 1.5, alpha });
            }
        }
    }
    context.globalAlpha = 1;
}

/**
 * Only what is not at rest: a meter that has risen, and health that has fallen.
 * @param {Pen} pen
 * @param {Agent} agent
 */
function drawMeters({ context }, agent) {
    const bars = agent.meters.map((percent, i) => ({ percent, colour: METER_COLOURS[i] })).filter((b) => b.percent > 0);
    if (agent.health >= 0 && agent.health < 100) {
        bars.unshift({ percent: agent.health, colour: COLOURS.good });
    }
    const pixel = 1 / camera.scale;
    const left = agent.x - (BAR.width / 2) * pixel;
    bars.forEach(({ percent, colour }, row) => {
        const top = agent.z + radiusOf(agent) + (8 + row * BAR.pitch) * pixel;
        context.fillStyle = COLOURS.solid;
        context.fillRect(left - pixel, top - pixel, (BAR.width + 2) * pixel, (BAR.height + 2) * pixel);
        context.fillStyle = colour;
        context.fillRect(left, top, (BAR.width * percent * pixel) / 100, BAR.height * pixel);
    });
}

/**
 * @param {Pen} pen
 * @param {Agent} agent
 * @param {string} text
 * @param {number} rank
 */
function caption(pen, agent, text, rank) {
    const rise = radiusOf(agent) * camera.scale + 17;
    pen.label(text, agent.x, agent.z, { colour: COLOURS.text, plate: PLATE, rise, rank });
}

/**
 * @param {Pen} pen
 * @param {Agent} agent
 */
function drawPlayer(pen, agent) {
    const isOwn = agent.id === state.avatar?.avatar;
    traceBody(pen, agent);
    pen.paint({ fill: COLOURS.player, stroke: isOwn ? COLOURS.good : COLOURS.solid, width: isOwn ? 2.5 : 1 });
    const name = playerName(agent.id);
    if (name !== null) {
        caption(pen, agent, name, 2);
    }
}

/**
 * @param {Pen} pen
 * @param {Agent | undefined} agent
 * @param {string} colour
 * @param {number} rank
 */
function pointOut(pen, agent, colour, rank) {
    if (!agent) {
        return;
    }
    pen.circle(agent.x, agent.z, radiusOf(agent) + 5 / camera.scale).paint({ stroke: colour, width: 2 });
    const doing = agent.flags & DEAD ? 'dead' : agent.state;
    caption(pen, agent, agent.flags & PLAYER ? nameOf(agent.id) : `${nameOf(agent.id)} · ${doing}`, rank);
}

/**
 * @param {Pen} pen
 * @param {number | undefined} hovered
 */
export function drawAgents(pen, hovered) {
    const everyone = [...crowd.agents.values()];
    const living = everyone.filter((agent) => !(agent.flags & DEAD));
    const npcs = living.filter((agent) => !(agent.flags & PLAYER));

    everyone.filter((agent) => agent.flags & DEAD).forEach(({ x, z }) => pen.cross(x, z, 4));
    pen.paint({ stroke: COLOURS.quiet, width: 2.5 });
    const matters = whoMatters();
    drawNpcs(pen, npcs.filter((agent) => !matters(agent)), state.search ? UNMATCHED_ALPHA : BYSTANDER_ALPHA);
    drawNpcs(pen, npcs.filter(matters), 1);
    living.filter((agent) => agent.flags & PLAYER).forEach((agent) => drawPlayer(pen, agent));
    if ((state.overlays.has('meters') || isPlaying()) && living.length <= MAX_BODIES) {
        living.forEach((agent) => drawMeters(pen, agent));
    }
    pointOut(pen, agentById(state.selected), COLOURS.accent, 5);
    if (hovered !== state.selected) {
        pointOut(pen, agentById(hovered), COLOURS.quiet, 6);
    }
}
