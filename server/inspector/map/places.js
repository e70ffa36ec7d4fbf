// What the designer has put in the level: doors, lights, routes and the rest.

import { isPlaying, state } from '../model/store.js';
import { COLOURS } from '../ui/colours.js';
import { camera } from './camera.js';

/** @import { Point } from '../api/types.js' */
/** @import { Ink, Pen } from './pen.js' */

/** Names appear from this many pixels a metre. */
const NAMED_SCALE = 9;
/** A light is faint discs on top of each other, at these shares of its range. */
const GLOW_RINGS = [1, 0.75, 0.5, 0.25];

/** @type {Record<string, Ink>} */
const DOOR_INKS = {
    open: { stroke: COLOURS.door, dash: [2, 3] },
    closed: { fill: COLOURS.door },
    locked: { fill: '#b5484d', stroke: COLOURS.bad },
};

/** @param {{storey: number}} place */
export const isOnStorey = (place) => place.storey === state.storey;

/**
 * The first point of a route or a link that is on the storey shown, if any is.
 * @param {{storeys: number[]}} place
 * @param {Point[]} points
 */
const pointOnStorey = (place, points) => points[place.storeys.indexOf(state.storey)];

/** @param {{storeys: number[]}} place */
const visitsStorey = (place) => place.storeys.includes(state.storey);

/** @param {Point} point */
export const flat = ([x, , z]) => [x, z];

/**
 * @param {Pen} pen
 * @param {{name: string, at: Point}} place
 * @param {string} [colour]
 */
function name(pen, place, colour) {
    if (camera.scale >= NAMED_SCALE && state.overlays.has('names')) {
        pen.label(place.name, place.at[0], place.at[2], { colour, rise: -15 });
    }
}

/** @param {Pen} pen */
export function drawLights(pen) {
    state.level.places.lights.forEach((light, index) => {
        if (!isOnStorey(light)) {
            return;
        }
        const [x, z] = flat(light.at);
        const isOn = state.view?.lights[index];
        for (const share of isOn ? GLOW_RINGS : []) {
            pen.circle(x, z, share * light.radius).paint({ fill: '#ffd98a0a' });
        }
        pen.circle(x, z, 2.5 / camera.scale).paint(isOn ? { fill: '#ffe9b8' } : { stroke: COLOURS.dead });
    });
}

/** @param {Pen} pen */
export function drawRoutes(pen) {
    const { routes, links } = state.level.places;
    for (const route of routes.filter(visitsStorey)) {
        pen.line(route.points.map(flat), route.loop).paint({ stroke: COLOURS.route, dash: [4, 5], alpha: 0.55 });
        route.points.forEach(([x, , z]) => pen.circle(x, z, 2 / camera.scale));
        pen.paint({ fill: COLOURS.route, alpha: 0.8 });
        name(pen, { name: route.name, at: pointOnStorey(route, route.points) }, COLOURS.route);
    }
    for (const link of links.filter(visitsStorey)) {
        pen.line([flat(link.at), flat(link.to)]).circle(link.at[0], link.at[2], 3 / camera.scale);
        pen.diamond(link.to[0], link.to[2], 4).paint({ stroke: COLOURS.link, width: 1.5 });
        const at = pointOnStorey(link, [link.at, link.to]);
        name(pen, { name: link.name === link.kind ? link.name : `${link.name} (${link.kind})`, at }, COLOURS.link);
    }
}

/** @param {Pen} pen */
export function drawMarkers(pen) {
    const { markers, spawn_points: spawnPoints, triggers } = state.level.places;
    for (const trigger of triggers.filter(isOnStorey)) {
        pen.shape(trigger).paint({ stroke: COLOURS.link, dash: [2, 4], alpha: 0.6 });
        name(pen, trigger, COLOURS.link);
    }
    for (const point of spawnPoints.filter(isOnStorey)) {
        pen.circle(point.at[0], point.at[2], Math.max(point.radius, 4 / camera.scale));
        pen.paint({ stroke: COLOURS.good, dash: [2, 4], alpha: 0.7 });
        name(pen, point, COLOURS.good);
    }
    for (const marker of markers.filter(isOnStorey)) {
        pen.cross(marker.at[0], marker.at[2], 3).paint({ stroke: COLOURS.quiet, width: 1.5 });
        name(pen, marker);
    }
}

/** @param {Pen} pen */
function drawThings(pen) {
    for (const usable of state.level.places.usables.filter(isOnStorey)) {
        pen.diamond(usable.at[0], usable.at[2], 5).paint({ stroke: COLOURS.usable, width: 1.5 });
        name(pen, usable, COLOURS.usable);
    }
    for (const { item, count, at } of state.view?.items.filter(isOnStorey) ?? []) {
        pen.diamond(at[0], at[2], 4).paint({ fill: COLOURS.warning });
        name(pen, { name: count > 1 ? `${item} ×${count}` : item, at }, COLOURS.warning);
    }
}

/**
 * What is in someone's way or within their reach, and so is always shown.
 * @param {Pen} pen
 */
export function drawFixtures(pen) {
    const { areas, doors } = state.level.places;
    for (const area of areas.filter(isOnStorey)) {
        pen.shape(area).paint({ fill: '#a3805230', stroke: '#a3805270' });
        name(pen, { name: isPlaying() ? area.type : `${area.name} (${area.type})`, at: area.at });
    }
    for (const obstacle of state.view?.obstacles.filter(isOnStorey) ?? []) {
        pen.shape(obstacle).paint({ fill: '#3a2f24', stroke: COLOURS.door, width: 1.5 });
    }
    doors.forEach((door, index) => {
        if (isOnStorey(door)) {
            pen.shape(door).paint(DOOR_INKS[state.view?.doors[index] ?? 'open']);
            name(pen, door, COLOURS.door);
        }
    });
    drawThings(pen);
}
