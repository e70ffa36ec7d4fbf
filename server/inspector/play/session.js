// The user's avatar: taking one, sending it what they press, and giving it up.

import { nullIfMissing, post } from '../api/client.js';
import { poll, UNTIL_WOKEN } from '../api/poll.js';
import { camera } from '../map/camera.js';
import { takeTool } from '../map/tools.js';
import { command, controlTime } from '../model/commands.js';
import { isPlaying, state, update } from '../model/store.js';
import { toast } from '../ui/toast.js';

/** @import { Arguments } from '../api/client.js' */

const INPUT_MS = 30;
const MAX_WAITING_DEEDS = 2;
/** The map's shorter side shows this much at the start of play. */
const PLAY_SPAN_M = 48;

/** @type {Arguments[]} */
const deeds = [];
let isJoining = false;

/** @param {Arguments} deed */
export function tryDeed(deed) {
    if (deeds.length < MAX_WAITING_DEEDS) {
        deeds.push(deed);
    }
}

export async function join() {
    if (isJoining) {
        return;
    }
    isJoining = true;
    const answer = await command('play');
    isJoining = false;
    if (!answer) {
        return;
    }
    deeds.length = 0;
    takeTool('select');
    update({ session: answer.session, gait: 'walk', isFollowing: false, tab: 'agent' });
    camera.scale = Math.min(camera.width, camera.height) / PLAY_SPAN_M;
    if (state.control?.paused) {
        await controlTime('resume');
    }
}

export function leave() {
    const { session } = state;
    if (session !== null) {
        update({ session: null, avatar: null });
        // The page may be closing. If this is lost, the avatar leaves by itself for want of input.
        post('play/leave', { session }, { keepalive: true }).catch(() => {});
    }
}

/** @param {() => Arguments} steering */
async function sendInput(steering) {
    const { session } = state;
    if (!isPlaying()) {
        return UNTIL_WOKEN;
    }
    const avatar = await post('play/input', { session, ...steering(), ...deeds.shift() }).catch(nullIfMissing);
    if (session !== state.session) {
        return 0;
    }
    if (avatar) {
        update({ avatar });
    } else {
        update({ session: null, avatar: null });
        toast('Your avatar has left the world. Press Play for another.', 'bad');
    }
    return INPUT_MS;
}

/** @param {() => Arguments} steering Gives the direction, facing and gait that are wanted now. */
export function startSession(steering) {
    poll(() => sendInput(steering), ['session']);
    addEventListener('pagehide', leave);
}
