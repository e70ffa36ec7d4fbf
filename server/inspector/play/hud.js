// What a player is told: the controls, their health and things, whether they are seen, and why a deed was refused.

import { crowd, DEAD, SEES_TARGET } from '../model/crowd.js';
import { isLive, isPlaying, select, state, watch } from '../model/store.js';
import { COLOURS } from '../ui/colours.js';
import { byId, h, onClick, render } from '../ui/dom.js';
import { whole } from '../ui/format.js';
import { toast } from '../ui/toast.js';
import { gauge, icon } from '../ui/widgets.js';
import { startControls, steering } from './controls.js';
import { nearestEnemy, ownAgent } from './nearby.js';
import { join, leave, startSession } from './session.js';
import { answerLine, startTalk } from './talk.js';

/** @import { Avatar } from '../api/types.js' */
/** @import { Agent } from '../model/crowd.js' */

const WATCHED_RANGE_M = 30;

/** Each is its keys, what they do, and the gait in which it is lit. */
const KEYS = [
    ['W A S D', 'move'],
    ['C', 'crouch', 'crouch'],
    ['Shift', 'run', 'run'],
    ['E', 'use'],
    ['F', 'take down'],
    ['Click', 'attack'],
    ['Right-click', 'throw'],
    ['Space', 'dodge'],
    ['R', 'reload'],
    ['T', 'talk'],
    ['Q', 'inspect'],
];

/** @type {Record<string, string | undefined>} */
const REASONS = {
    dead: 'you are dead',
    busy: 'you are busy',
    too_soon: 'it is too soon',
    unable: 'you lack what it takes, or there is nothing to do',
    no_ammo: 'you have no ammunition ready',
    no_target: 'there is no target',
    too_far: 'it is too far',
    not_facing: 'you are not facing it',
    no_sight: 'something is in the way',
    on_guard: 'they are on their guard',
};

/** @type {number | undefined} */
let toldRefusalTick;
/**
 * The enemy that the page itself put in the panel. It never replaces one whom the user chose.
 * @type {number | null}
 */
let watched = null;

/** @param {Agent} agent */
const isWary = ({ flags, meters }) => Boolean(flags & SEES_TARGET) || meters[0] > 0;

function standing() {
    const own = ownAgent();
    if (!own || own.flags & DEAD) {
        return own ? ['bad', 'You died', 'A new avatar is on its way.'] : ['calm', 'Joining', ''];
    }
    const enemies = [...crowd.agents.values()].filter(({ archetype }) => archetype.is_enemy);
    if (enemies.some(({ flags }) => flags & SEES_TARGET)) {
        return ['bad', 'Seen', 'Get out of sight, or fight.'];
    }
    if (enemies.some(isWary)) {
        return ['wary', 'Suspected', 'Stay hidden until their meters drain.'];
    }
    const hasEnemies = state.level.archetypes.some(({ is_enemy }) => is_enemy);
    const advice = 'Keep out of the cones and the light, and crouch to go quietly.';
    return hasEnemies ? ['calm', 'Unseen', advice] : ['calm', 'Playing', 'Nobody here is your enemy.'];
}

/** @param {Avatar} avatar */
function belongings({ health, max_health: most, items, wielded }) {
    const things = (items ?? []).map(({ item, count }, index) =>
        h(`span.key.${item === wielded ? 'lit' : ''}`, {}, h('kbd', {}, index + 1), item, count > 1 && ` ×${count}`),
    );
    const life = most ? gauge('Health', (health ?? 0) / most, whole(health ?? 0), COLOURS.good) : null;
    return h('div.belongings', {}, life, things);
}

/** @param {string[]} entry */
function keyHint([keys, title, gait]) {
    const caps = keys.split(' ').map((key) => h('kbd', {}, key));
    return h(`span.key.${gait === state.gait ? 'lit' : ''}`, {}, caps, title);
}

function showHud() {
    byId('hud').hidden = !isPlaying();
    if (!isPlaying()) {
        return;
    }
    const [mood, title, advice] = standing();
    render(
        byId('hud-rows'),
        h(
            'div.condition',
            {},
            h(`div.standing.${mood}`, { id: 'standing' }, h('strong', {}, title), advice),
            state.avatar && belongings(state.avatar),
        ),
        answerLine(),
        h('div.keys', {}, KEYS.map(keyHint)),
    );
}

function showButton() {
    const button = byId('play');
    button.hidden = !isLive();
    button.classList.toggle('primary', !isPlaying());
    render(button, isPlaying() ? ['Leave', h('kbd', {}, 'Esc')] : [icon('avatar'), 'Play']);
}

function tellRefusal() {
    const refusal = state.avatar?.refusal;
    if (refusal && refusal.tick !== toldRefusalTick) {
        toast(`Cannot ${refusal.deed.replace('_', ' ')}: ${REASONS[refusal.reason] ?? refusal.reason}.`, 'bad');
    }
    toldRefusalTick = refusal?.tick;
}

function watchNearestEnemy() {
    const enemy = isPlaying() && (nearestEnemy(WATCHED_RANGE_M, isWary) ?? nearestEnemy(WATCHED_RANGE_M));
    if (enemy && (state.selected === null || state.selected === watched || state.isGone)) {
        watched = enemy.id;
        select(watched);
    }
}

export function startPlay() {
    startControls();
    startTalk();
    startSession(steering);
    watch(['session', 'view', 'gait'], showHud);
    watch(['session', 'control'], showButton);
    watch(['avatar'], tellRefusal);
    watch(['status'], watchNearestEnemy);
    onClick('play', () => (isPlaying() ? leave() : join()));
}
