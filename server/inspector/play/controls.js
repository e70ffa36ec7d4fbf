// The keys and buttons of play. Keys go by their place on the keyboard, whatever its layout.

import { pointedAgent, pointedPlace } from '../map/pointer.js';
import { groundAt } from '../model/navmesh.js';
import { isPlaying, select, state, update, watch } from '../model/store.js';
import { byId, isForOthers } from '../ui/dom.js';
import { rounded } from '../ui/format.js';
import { toast } from '../ui/toast.js';
import { nearestChance, nearestEnemy, ownAgent } from './nearby.js';
import { tryDeed } from './session.js';
import { beginTalk } from './talk.js';

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = {
    KeyW: [0, -1],
    KeyA: [-1, 0],
    KeyS: [0, 1],
    KeyD: [1, 0],
    ArrowUp: [0, -1],
    ArrowLeft: [-1, 0],
    ArrowDown: [0, 1],
    ArrowRight: [1, 0],
};

const TAKEDOWN_SEARCH_M = 6;

/** @type {Set<string>} */
const held = new Set();
let isCrouching = false;
let yaw = 0;

function direction() {
    const pushes = [...held].map((code) => DIRECTIONS[code] ?? [0, 0]);
    const x = Math.sign(pushes.reduce((sum, push) => sum + push[0], 0));
    const z = Math.sign(pushes.reduce((sum, push) => sum + push[1], 0));
    const length = Math.hypot(x, z) || 1;
    return { x: x / length, z: z / length };
}

/** The avatar faces the pointer, or without one the way that it goes. */
export function steering() {
    const { x, z } = direction();
    const own = ownAgent();
    const place = pointedPlace();
    if (own && place) {
        yaw = Math.atan2(place.x - own.x, place.z - own.z);
    } else if (x !== 0 || z !== 0) {
        yaw = Math.atan2(x, z);
    }
    return { x: rounded(x, 3), z: rounded(z, 3), yaw: rounded(yaw, 3), gait: state.gait };
}

function useNearest() {
    const chance = nearestChance();
    if (chance) {
        tryDeed(chance.deed);
    } else {
        toast('There is no door, switch or item in reach.', 'bad');
    }
}

function takeDown() {
    const victim = nearestEnemy(TAKEDOWN_SEARCH_M);
    if (victim) {
        tryDeed({ deed: 'takedown', target: victim.id });
    } else {
        toast('There is no enemy in reach.', 'bad');
    }
}

function dodge() {
    const { x, z } = direction();
    tryDeed({ deed: 'dodge', at: [x, 0, z].map((value) => rounded(value)).join() });
}

function toggleCrouch() {
    isCrouching = !isCrouching;
}

function inspect() {
    select(pointedAgent()?.id ?? null);
    update({ tab: 'agent' });
}

/** @type {Record<string, (() => void) | undefined>} */
const ACTIONS = {
    KeyC: toggleCrouch,
    KeyE: useNearest,
    KeyF: takeDown,
    KeyQ: inspect,
    KeyR: () => tryDeed({ deed: 'reload' }),
    KeyT: beginTalk,
    Space: dodge,
};

/** @param {string} code */
function act(code) {
    const carried = code.startsWith('Digit') && state.avatar?.items?.[Number(code.at(-1)) - 1];
    if (carried) {
        tryDeed({ deed: 'use_item', item: carried.item });
    }
    ACTIONS[code]?.();
}

function noteGait() {
    const calm = isCrouching ? 'crouch' : 'walk';
    update({ gait: held.has('ShiftLeft') || held.has('ShiftRight') ? 'run' : calm });
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
    if (!isPlaying() || isForOthers(event)) {
        return;
    }
    if (DIRECTIONS[event.code] || ACTIONS[event.code]) {
        event.preventDefault();
    }
    held.add(event.code);
    if (!event.repeat) {
        act(event.code);
    }
    noteGait();
}

/** @param {PointerEvent} event */
function pressButton({ button }) {
    const place = pointedPlace();
    if (!isPlaying() || !place) {
        return;
    }
    if (button === 0) {
        const pointed = pointedAgent();
        tryDeed({ deed: 'attack', target: pointed?.archetype.is_enemy ? pointed.id : null });
    } else if (button === 2) {
        tryDeed({ deed: 'throw', at: groundAt(place).map((value) => rounded(value)).join() });
    }
}

export function startControls() {
    addEventListener('keydown', pressKey);
    addEventListener('keyup', (event) => {
        held.delete(event.code);
        noteGait();
    });
    addEventListener('blur', () => {
        held.clear();
        noteGait();
    });
    byId('map').addEventListener('pointerdown', pressButton);
    watch(['session'], () => {
        held.clear();
        isCrouching = false;
    });
}
